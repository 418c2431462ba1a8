#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/annotation/class_names.h"
#include "cdscore/io/options.h"

namespace cdscore {

// How to read one data set's labels.
struct LabelSettings {
  ClassMap classes;
  std::optional<std::vector<std::string>> complete;
  std::string cells_column = "cells";
  std::optional<int> mask_value;
  std::string marker;
  MarkerDefinitions own_markers;

  void Declare(Options& options);
  Marker GetMarker() const { return Marker::Named(marker, own_markers); }
  // Throws if `complete` names a class that is not among them.
  PerClass<bool> CompleteClasses(const ClassSet& among) const;
};

struct DatasetEntry {
  std::string name;
  fs::path image;
  std::optional<Mpp> mpp;    // if there is none, the image must state it
  std::string split;         // "train", "val", "test" or empty
  std::string group;         // what a split must not cut through
  std::string stratum;       // an indication or organ, to report by; may be empty
  fs::path cells;            // may be empty
  fs::path regions;          // the annotated fields; empty if that is the whole image
  std::optional<int> count;  // of immune cells
  fs::path mask;             // of lymphocytes; may be empty
  std::optional<bool> has_node;
};

struct Dataset {
  std::string name;
  std::vector<DatasetEntry> entries;
  bool is_zenodo = false;
};

// `path` is a manifest, a folder with a manifest.csv, a folder laid out like Zenodo record 7500843,
// or a single image. `mpp` overrules the manifest.
Dataset ReadDataset(const fs::path& path, const LabelSettings& labels, std::optional<Mpp> mpp,
                    Mpp coarsest = kCoarsestMpp);

}  // namespace cdscore
