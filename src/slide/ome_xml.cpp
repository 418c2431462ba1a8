#include "cdscore/slide/ome_xml.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <pugixml.hpp>

#include "cdscore/core/cell.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/slide/decoder.h"
#include "cdscore/slide/tiff_file.h"

namespace cdscore {
namespace {

constexpr int kMaxPlanes = 5000;

// Some writers give each element a namespace prefix.
std::vector<pugi::xml_node> ChildrenNamed(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> children;
  for (const pugi::xml_node child : parent) {
    const std::string_view full = child.name();
    if (full.substr(full.find(':') + 1) == name) children.push_back(child);
  }
  return children;
}

pugi::xml_node ChildNamed(pugi::xml_node parent, std::string_view name) {
  const std::vector<pugi::xml_node> children = ChildrenNamed(parent, name);
  return children.empty() ? pugi::xml_node() : children[0];
}

std::optional<cv::Size2d> PhysicalSize(pugi::xml_node pixels) {
  const auto side = [&](const std::string& name) {
    return ParseNumber(pixels.attribute(name).value()).value_or(0) *
           MicronsIn(pixels.attribute(name + "Unit").as_string("µm")).value_or(0);
  };
  const cv::Size2d size(side("PhysicalSizeX"), side("PhysicalSizeY"));
  return size.empty() ? std::nullopt : std::optional(size);
}

// 0 for red, 1 for green and 2 for blue.
std::optional<int> PrimaryOf(pugi::xml_node channel) {
  static const std::map<std::string, int> kNames = {{"red", 0}, {"r", 0},    {"green", 1},
                                                    {"g", 1},   {"blue", 2}, {"b", 2}};
  if (const auto named = kNames.find(NameKey(channel.attribute("Name").value()));
      named != kNames.end())
    return named->second;
  const uint32_t rgb = static_cast<uint32_t>(channel.attribute("Color").as_llong()) >> 8;
  for (int primary = 0; primary < 3; ++primary) {
    if (rgb == 0xff0000U >> (8 * primary)) return primary;
  }
  return std::nullopt;
}

// Where each channel belongs: by its name or colour if the three are all there, and else as stored.
std::vector<int> ChannelOrder(const std::vector<pugi::xml_node>& channels, int count) {
  std::vector<int> stored(count);
  std::iota(stored.begin(), stored.end(), 0);
  std::vector<int> stated;
  for (const pugi::xml_node channel : channels) stated.push_back(PrimaryOf(channel).value_or(-1));
  return count == 3 && std::ranges::is_permutation(stated, stored) ? stated : stored;
}

// The planes of one Pixels element, which counts them along its three axes in any order.
class PlaneGrid {
 public:
  PlaneGrid(const fs::path& path, pugi::xml_node pixels)
      : channels_(ChildrenNamed(pixels, "Channel")) {
    const int samples =
        channels_.empty() ? 1 : std::max(channels_[0].attribute("SamplesPerPixel").as_int(1), 1);
    const std::string order = pixels.attribute("DimensionOrder").as_string("XYCZT");
    if (!std::ranges::is_permutation(order, std::string_view("XYCZT")))
      throw CutShort(path, "its OME-XML has no order of planes");
    for (const char axis : order) {
      if (axis == 'X' || axis == 'Y') continue;
      const int size = std::max(
          pixels.attribute(Format("Size{}", axis)).as_int(1) / (axis == 'C' ? samples : 1), 1);
      if (size > kMaxPlanes / count_)
        throw Error(path, "holds more than the limit of 5,000 planes; export one scan");
      axes_[axis] = {size, count_};
      count_ *= size;
    }
  }

  int Count() const { return count_; }
  int Size(char axis) const { return axes_.at(axis).size; }
  int64_t Index(int channel, int z, int time) const {
    return int64_t{channel} * axes_.at('C').stride + int64_t{z} * axes_.at('Z').stride +
           int64_t{time} * axes_.at('T').stride;
  }

  // The planes of focus at that time which have all their channels.
  std::vector<std::vector<OmePlane>> Stack(const std::map<int64_t, OmePlane>& places,
                                           int time) const {
    const std::vector<int> order = ChannelOrder(channels_, Size('C'));
    std::vector<std::vector<OmePlane>> stack;
    for (int z = 0; z < Size('Z'); ++z) {
      std::vector<OmePlane> colours(order.size());
      int found = 0;
      for (; found < Size('C') && places.contains(Index(found, z, time)); ++found)
        colours[order[found]] = places.at(Index(found, z, time));
      if (found == Size('C')) stack.push_back(colours);
    }
    return stack;
  }

 private:
  struct Axis {
    int size = 1;
    int stride = 1;
  };

  std::vector<pugi::xml_node> channels_;
  std::map<char, Axis> axes_;
  int count_ = 1;
};

class OmeReader {
 public:
  OmeReader(const fs::path& path, std::string own_uuid)
      : path_(path), own_uuid_(std::move(own_uuid)) {}

  std::vector<OmeImage> Read(pugi::xml_node root) {
    std::vector<OmeImage> images;
    for (const pugi::xml_node node : ChildrenNamed(root, "Image")) {
      const pugi::xml_node pixels = ChildNamed(node, "Pixels");
      const PlaneGrid grid(path_, pixels);
      const std::map<int64_t, OmePlane> places = PlacesOf(pixels, grid);
      planes_before_ += grid.Count();
      if (planes_before_ > kMaxPlanes)
        throw Error(path_, "holds more than the limit of 5,000 planes; export one scan");
      for (int time = 0; time < grid.Size('T'); ++time) {
        OmeImage image{
            .name = node.attribute("Name").value(),
            .size = {pixels.attribute("SizeX").as_int(), pixels.attribute("SizeY").as_int()},
            .pixel_size = PhysicalSize(pixels),
            .significant_bits = pixels.attribute("SignificantBits").as_int(),
            .planes = grid.Stack(places, time)};
        if (!image.planes.empty()) images.push_back(std::move(image));
      }
    }
    return images;
  }

 private:
  // A file that was renamed still knows itself by its UUID.
  std::string FileOf(pugi::xml_node data) const {
    const pugi::xml_node uuid = ChildNamed(data, "UUID");
    const fs::path name = fs::path(uuid.attribute("FileName").value()).filename();
    const bool is_own = own_uuid_.empty() ? !fs::exists(path_.parent_path() / name)
                                          : own_uuid_ == Trim(uuid.child_value());
    return is_own || name == path_.filename() ? "" : name.string();
  }

  std::map<int64_t, OmePlane> PlacesOf(pugi::xml_node pixels, const PlaneGrid& grid) const {
    std::map<int64_t, OmePlane> places;
    const std::vector<pugi::xml_node> blocks = ChildrenNamed(pixels, "TiffData");
    for (int i = 0; blocks.empty() && i < grid.Count(); ++i) places[i] = {"", planes_before_ + i};
    for (const pugi::xml_node data : blocks) {
      const int64_t first =
          grid.Index(data.attribute("FirstC").as_int(), data.attribute("FirstZ").as_int(),
                     data.attribute("FirstT").as_int());
      const int count =
          data.attribute("PlaneCount").as_int(data.attribute("IFD").empty() ? grid.Count() : 1);
      const std::string file = FileOf(data);
      for (int i = 0; i < std::min(count, grid.Count()); ++i)
        places[first + i] = {file, size_t{data.attribute("IFD").as_uint()} + i};
    }
    return places;
  }

  const fs::path& path_;
  std::string own_uuid_;
  size_t planes_before_ = 0;
};

}  // namespace

std::vector<OmeImage> ReadOmeImages(const fs::path& path, const std::string& description) {
  if (description.find("openmicroscopy.org/Schemas/OME") == std::string::npos &&
      description.find("<OME") == std::string::npos)
    return {};
  pugi::xml_document document;
  const auto parse = [&](const std::string& xml) {
    if (const auto parsed = document.load_string(xml.c_str()); !parsed)
      throw CutShort(path, Format("its OME-XML: {}", parsed.description()));
    return ChildNamed(document, "OME");
  };
  pugi::xml_node root = parse(description);
  OmeReader reader(path, root.attribute("UUID").value());
  if (const pugi::xml_node link = ChildNamed(root, "BinaryOnly")) {
    const fs::path metadata =
        path.parent_path() / fs::path(link.attribute("MetadataFile").value()).filename();
    if (!fs::is_regular_file(metadata))
      throw Error(path, Format("keeps its description in {}; put that beside it",
                               Quoted(metadata.filename().string())));
    root = parse(TiffFile::IsTiff(metadata) ? TiffFile(metadata).Images()[0].description
                                            : ReadText(metadata, 256 << 20));
  }
  return reader.Read(root);
}

}  // namespace cdscore
