#include <turbojpeg.h>

#include <cstring>

#include "cdscore/image/image_codecs.h"
#include "cdscore/image/mask_file.h"
#include "cdscore/image/tiff_writer.h"
#include "cdscore/io/files.h"
#include "cdscore/io/json.h"
#include "cdscore/nn/model.h"
#include "cdscore/nodes/booster.h"
#include "fuzz/seeds.h"
#include "support/tiffs.h"

namespace cdscore {
namespace {

cv::Mat Pattern(cv::Size size) {
  cv::Mat_<cv::Vec3b> rgb(size);
  for (int i = 0; i < size.area(); ++i)
    rgb(i) = cv::Vec3b(i % size.width / 16 * 40, 90, i / size.width / 16 * 50);
  return rgb;
}

// Its strips end in restart markers.
std::string StripedJpeg() {
  const std::unique_ptr<void, void (*)(tjhandle)> encoder(tj3Init(TJINIT_COMPRESS), tj3Destroy);
  tj3Set(encoder.get(), TJPARAM_QUALITY, 70);
  tj3Set(encoder.get(), TJPARAM_SUBSAMP, TJSAMP_444);
  tj3Set(encoder.get(), TJPARAM_RESTARTBLOCKS, kSeedNdpiStrip.width / 8);
  unsigned char* bytes = nullptr;
  size_t size = 0;
  tj3Compress8(encoder.get(), Pattern(kSeedNdpiSize).data, kSeedNdpiSize.width, 0,
               kSeedNdpiSize.height, TJPF_RGB, &bytes, &size);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, tj3Free);
  return {reinterpret_cast<const char*>(bytes), size};
}

}  // namespace

std::vector<std::string> ConfigSeeds() {
  return {
      "# a recipe\nname: &n x\nterms: *n\nphases:\n  - {steps: 10, quantized: yes}\nthresholds: "
      "[tumor=0.3]\n"
      "dataset:\n  - a.csv\n  - path: \"b/c\"\n    classes: {x: other}\n    complete: "
      "[immune]\nmodel: [ihc, m]\nmpp: 0.25\nmarker: >\n  CD3\n",
      R"({"format_version": 1, "config": {"role": {"a": "host"}, "exclude_piece": [1, 2], "seed": -1e3, "stain": null}})"};
}

std::vector<std::string> GeoJsonSeeds() {
  return {
      R"({"type":"FeatureCollection","level0_origin":[1,2],"features":[{"type":"Feature","geometry":{"type":"Point","coordinates":[3,4]},)"
      R"("properties":{"objectType":"detection","classification":{"name":"Tumor"},"measurements":{"score":0.5,"width":3}}}]})",
      R"([{"type":"Feature","id":"PathAnnotationObject","geometry":{"type":"MultiPolygon","coordinates":[[[[0,0],[90,0],[0,90],[90,90],[0,0]],)"
      R"([[30,5],[50,5],[45,20]]]]},"properties":{"classification":{"names":["Tumor","Positive"]},"childObjects":[]}}])",
      R"({"type":"Feature","geometry":{"type":"LineString","coordinates":[[0,0],[9,0],[9,9],[0,1]]},"properties":{"metadata":{},"metadata":{},"measurements":{"a":NaN,"b":-Infinity}}})",
      R"({"type":"GeometryCollection","geometries":[{"type":"MultiPoint","coordinates":[[1,2]]},{"type":"Polygon","coordinates":[[[0,0],[9,0],[9,9]]]}]})"};
}

std::vector<std::string> XmlSeeds() {
  return {
      R"(<Annotations><Annotation Id="1" Name="Tumor"><Regions><Region Type="0"><Vertices><V X="0" Y="0"/><V X="90,5" Y="0"/><V X="90" Y="90"/></Vertices></Region>)"
      R"(<Region Type="0"><Vertices><V X="90" Y="91"/><V X="0" Y="90"/><V X="0" Y="1"/></Vertices></Region>)"
      R"(<Region Type="2" NegativeROA="1"><Vertices><V X="10" Y="10"/><V X="30" Y="40"/></Vertices></Region></Regions></Annotation></Annotations>)",
      R"(<ASAP_Annotations><Annotations><Annotation Type="Spline" PartOfGroup="other"><Coordinates><C Order="1" X="0" Y="0"/><C Order="0" X="50" Y="9"/>)"
      R"(<C Order="2" X="9" Y="50"/></Coordinates></Annotation></Annotations></ASAP_Annotations>)",
      R"(<annotations><ndpviewstate><title>T</title><annotation type="circle"><x>1</x><y>2</y><radius>9000</radius></annotation></ndpviewstate>)"
      R"(<ndpviewstate><title>clear</title><annotation type="freehand"><pointlist><p><x>0</x><y>0</y></p><p><x>900</x><y>0</y></p><p><x>0</x><y>900</y></p>)"
      R"(</pointlist></annotation></ndpviewstate></annotations>)"};
}

std::vector<std::string> TableSeeds() {
  return {"x,y,width,height,class,score\n1.5,2,3,4,immune,0.5\n\"1,234.5\",2,,,\"Tumor cell\",NA\n",
          "\xEF\xBB\xBFTitle\r\nXMin;YMin;XMax;YMax;Cell Type\r\n1,5;2;3;4;Other\r\n\r\n",
          "Centroid X µm\tCentroid Y µm\tClass\n1\t2\tTumor\n",
          "slide,patient,marker,mpp,exclude_pieces,exclude\na/b.svs,1,CD3,0.25,2;3,no\n",
          "image,cells,mask,count,split,group,has_node\na.png,a.csv,,3,val,g,yes\n",
          "Image\tObject type\tCentroid X px\tCentroid Y px\na.svs\tCell\t1\t2\n",
          "File,Patient ID,stain,scene\na.tif,007,CD3,2\n",
          "distance_um,area_mm2,immune\n-5,0.1,3\n5,0,\n"};
}

const std::pair<std::string, std::string>& SeedModel() {
  static const std::pair<std::string, std::string> kParts = [] {
    Model model{"seed", "likelihood", Stain::kIhc, {0.25}, {3}};
    for (const Layer* layer : ArchitectureNamed(model.architecture).WeightedLayers()) {
      const size_t count =
          size_t{1} * layer->out_channels * layer->in_channels * layer->kernel * layer->kernel;
      model.weights[layer->name + ".weight"] = {layer->WeightShape(), std::vector<float>(count)};
      model.weights[layer->name + ".bias"] = {{layer->out_channels},
                                              std::vector<float>(layer->out_channels)};
      model.weights[layer->name + ".range"] = {{1}, {1}};
    }
    const std::string bytes = model.Serialize();
    uint64_t length = 0;
    std::memcpy(&length, bytes.data(), sizeof(length));
    return std::pair(bytes.substr(sizeof(length), length), bytes.substr(sizeof(length) + length));
  }();
  return kParts;
}

std::string ScorerAround(const std::string& trees) {
  const auto feature = [](const char* name) {
    return Json{{"name", name}, {"mean", 0}, {"deviation", 1}};
  };
  return Dump({{"min_area_mm2", 0.1},
               {"uncertain", {0.2, 0.8}},
               {"features", {feature("geometric_mean"), feature("deviation")}},
               {"xgboost", trees}},
              -1);
}

std::vector<std::string> ScorerSeeds() {
  const cv::Mat_<float> rows({6, 2}, {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5});
  const std::string trees =
      Booster(rows, {0, 0, 1, 1, 0, 0}, {.trees = 2, .min_child_weight = 0}).ToJson();
  return {trees, ScorerAround(trees)};
}

std::vector<std::string> TiffSeeds() {
  std::vector<std::string> seeds;
  for (const TiffCompression compression : {TiffCompression::kJpeg, TiffCompression::kLossless}) {
    WriteTiff("seed.tif", Pattern({270, 40}), {0.5}, compression);
    seeds.push_back(ReadBytes("seed.tif"));
  }
  const cv::Mat rgb = Pattern({40, 20});
  cv::Mat deep;
  rgb.convertTo(deep, CV_16U, 16);
  const cv::Mat grey = cv::Mat::eye(rgb.size(), CV_8U);
  const std::string label =
      OmeImageXml("label", rgb.size(), "", "<Channel SamplesPerPixel='3'/><TiffData IFD='3'/>");
  const std::string channels = OmeImageXml("", rgb.size(), "PhysicalSizeX='1' PhysicalSizeY='1'",
                                           "<Channel Name='B'/><TiffData IFD='0' PlaneCount='3'/>");
  for (const std::vector<TiffPage>& pages : std::vector<std::vector<TiffPage>>{
           {{grey, OmeXml(label + channels), 16}, {grey, "", 16}, {grey, "", 16}, {rgb, "", 0}},
           {{deep, "ImageJ=1\nslices=2\n", 0, true}, {deep, "", 0, true}},
           {{.pixels = rgb, .description = "Aperio|MPP = 1", .tile = 16, .empty_tiles = {1}},
            {Pattern({20, 10}), "", 16}}})
    seeds.push_back(ReadBytes(PutTiff("seed.tif", pages)));
  return seeds;
}

std::vector<std::string> NdpiSeeds() {
  constexpr uint32_t kJpegStart = 8;
  const std::string jpeg = StripedJpeg();
  std::string file = std::string("II*\0....", kJpegStart) + jpeg;
  const auto append = [&](auto value) {
    file.append(reinterpret_cast<const char*>(&value), sizeof(value));
  };
  const auto list = static_cast<uint32_t>(file.size());
  append(static_cast<uint32_t>(jpeg.find("\xFF\xDA") + 14));
  for (uint32_t at = 0; at + 1 < jpeg.size(); ++at) {
    if (jpeg[at] == '\xFF' && (jpeg[at + 1] & 0xF8) == 0xD0) append(at + 2);
  }
  const auto directory = static_cast<uint32_t>(file.size());
  std::memcpy(&file[4], &directory, sizeof(directory));
  const std::map<uint16_t, uint32_t> tags = {{256, kSeedNdpiSize.width},
                                             {257, kSeedNdpiSize.height},
                                             {258, 8},
                                             {259, 7},
                                             {262, 6},
                                             {273, kJpegStart},
                                             {277, 3},
                                             {279, jpeg.size()},
                                             {65426, list}};
  append(static_cast<uint16_t>(tags.size()));
  for (const auto& [tag, value] : tags) {
    append(tag);
    append(uint16_t{4});
    append(value == list ? (directory - list) / 4 : 1);
    append(value);
  }
  append(uint32_t{0});
  return {file};
}

std::vector<std::string> ImageSeeds() {
  MaskWriter mask("seed.tif", {300, 40}, {0.5});
  mask.Add(0, {0, 0, 256, 256}, cv::Mat::eye(256, 256, CV_8U));
  mask.Close();
  return {EncodePng(Pattern({20, 20})), EncodePng(cv::Mat::eye(9, 9, CV_8U)),
          EncodeJpeg(Pattern({20, 20}), 50), ReadBytes("seed.tif")};
}

}  // namespace cdscore
