#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/core/units.h"
#include "cdscore/io/json.h"

namespace cdscore {

struct CohortRow {
  std::string slide_text;  // as the manifest has it
  fs::path slide;
  std::string name;        // of its result folder; no other row has it
  std::string other_name;  // the one that it would have with a namesake, or without
  std::string patient;
  std::string marker;
  std::optional<fs::path> regions;
  std::optional<Mpp> mpp;
  std::optional<int> scene;
  std::vector<int> excluded_pieces;
  std::string exclude;  // the reason to leave it out, if there is one
  bool accept = false;  // it is pooled even if it is held
  std::vector<std::string> extras;

  bool IsMarkedHe() const;
};

struct Manifest {
  std::vector<CohortRow> rows;
  std::vector<std::string> extra_columns;  // passed through to slides.csv
  // What is wrong with the table itself, a line each. Nothing may be computed from it then.
  std::vector<std::string> problems;

  std::vector<std::pair<std::string, std::string>> meanings;  // of its headers

  // How it was understood, for a dry run.
  std::string Describe() const;

  // A row's further columns, by name.
  Json ExtrasOf(const CohortRow& row) const;

  // A CSV file, or a folder of slides with any outlines beside them under the same name.
  static Manifest Read(const fs::path& path, const std::string& default_marker,
                       Mpp coarsest = kCoarsestMpp);
};

}  // namespace cdscore
