#include <sys/stat.h>

#include "cdscore/core/error.h"
#include "cdscore/io/files.h"
#include "support/slides.h"

namespace cdscore {
namespace {

using OrdinaryInput = InFolder;

TEST_F(OrdinaryInput, ResultsDependOnNeitherTheLocaleNorThePath) {
  const fs::path folder = "Färbung 2, été";
  PutRegions(folder / "Schnitt é.geojson",
             {{"Tumor", PutSlide(folder / "Schnitt é.tif", 900).tumor}});
  PutRegions("plain.geojson", {{"Tumor", PutSlide("plain.tif", 900).tumor}});
  const std::vector<std::string> before = Tree(folder);
  // Root may write anyway, so the test also looks for what was written.
  chmod(folder.c_str(), 0555);
  const Arguments german = {"LC_ALL=de_DE.UTF-8", "LANG=de_DE.UTF-8",
                            "LOCPATH=" + fs::absolute("locales").string()};
  fs::create_directory("locales");
  if (Process({"/usr/bin/localedef", "-i", "de_DE", "-f", "UTF-8", "locales/de_DE.UTF-8"})
          .Wait()
          .status != 0) {
    Skip("localedef cannot make a German locale");
    return;
  }
  for (const std::string command : {"detect", "stain"}) {
    Succeeds({command, "plain.tif", "--regions", "plain.geojson", "--out", command}, {"LC_ALL=C"});
    Succeeds({command, folder / "Schnitt é.tif", "--regions", folder, "--out", command + " ü"},
             german);
    for (const char* file :
         {"regions.csv", "curve.csv", "curve.svg", command == "detect" ? "cells.csv" : "mask.tif"})
      EXPECT_TRUE(ReadBytes(fs::path(command) / "plain" / file) ==
                  ReadBytes(fs::path(command + " ü") / "Schnitt é" / file))
          << file;
  }
  EXPECT_EQ(Tree(folder), before);
  chmod(folder.c_str(), 0755);
}

}  // namespace

}  // namespace cdscore
