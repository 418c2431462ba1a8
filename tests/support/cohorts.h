#pragma once

#include "cdscore/core/error.h"
#include "cdscore/io/files.h"
#include "support/slides.h"

namespace cdscore {

class Cohorts : public InFolder {
 protected:
  static void PutCohort(int slides, double width_um = 900) {
    std::string manifest = "Slide;Patient;Marker;Regions;batch\n";
    for (int i = 0; i < slides; ++i) {
      const std::string name = "s" + std::to_string(i);
      PutRegions(name + ".geojson", {{"Tumor", PutSlide(name + ".tif", width_um, i).tumor}});
      manifest.append(name)
          .append(".tif;00")
          .append(std::to_string(i / 2))
          .append(i % 2 == 0 ? ";CD3;" : ";cd8;")
          .append(name)
          .append(".geojson;=A1\n");
    }
    Put("m.csv", manifest);
  }
  static Arguments Call(const std::string& step, const std::string& out,
                        const Arguments& more = {}) {
    Arguments call = {"cohort", step, "m.csv", "--out", out};
    if (step == "run") call.insert(call.end(), {"--margin-um", "50"});
    if (step == "merge") call.insert(call.end(), {"--min-area-mm2", "0.01"});
    call.insert(call.end(), more.begin(), more.end());
    return call;
  }
  static std::string Tables(const std::string& out) {
    Succeeds(Call("merge", out));
    return ReadText(out + "/slides.csv") + ReadText(out + "/patients.csv");
  }
  // For each slide, "d" if running again detects it, "s" if it only scores it, and "-" if neither.
  static std::string Redone(const Arguments& call) {
    const auto times = [] {
      std::vector<fs::file_time_type> all;
      for (const char* file : {"s0/cells.csv", "s0/regions.csv", "s1/cells.csv", "s1/regions.csv"})
        all.push_back(fs::last_write_time(fs::path("out") / file));
      return all;
    };
    const auto before = times();
    Succeeds(call);
    const auto after = times();
    std::string redone;
    for (const size_t i : {0, 2})
      redone += before[i] != after[i] ? "d" : before[i + 1] != after[i + 1] ? "s" : "-";
    return redone;
  }
};

}  // namespace cdscore
