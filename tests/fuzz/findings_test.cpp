#include "cdscore/core/random.h"
#include "cdscore/core/text.h"
#include "cdscore/io/codecs.h"
#include "fuzz/targets.h"
#include "support/slides.h"

namespace cdscore {
namespace {

using BadInput = InFolder;

TEST_F(BadInput, EachFuzzTargetAcceptsItsSeedsAndSurvivesThemCutShort) {
  for (const auto& [name, target] : FuzzTargets()) {
    for (const std::string& seed : target.seeds()) {
      EXPECT_EQ(ErrorOf([&] { target.read(Put("input", seed)); }), "") << name;
      for (size_t size = 0; size < seed.size(); size += 1 + seed.size() / 25)
        EXPECT_NO_THROW(Accepts(target, Put("input", seed.substr(0, size)))) << name;
    }
  }
}

// Each is named <target>-<fault>.
TEST_F(BadInput, WhatFuzzingFoundIsRefused) {
  for (const fs::path& file : ListFiles(SourceFile("tests/fuzz/findings"))) {
    const std::string name = file.filename();
    EXPECT_FALSE(Accepts(FuzzTargets().at(name.substr(0, name.find('-'))), file)) << name;
  }
}

TEST_F(BadInput, BombsAreRefusedWithTheirLimit) {
  const auto regions = [](const std::string& file) {
    return Fails(
        {"score", "--cells", Put("c.csv", "x,y,class\n"), "--mpp", "1", "--regions", file});
  };
  EXPECT_THAT(regions(Put("deep.json", std::string(1'000'000, '[') + std::string(1'000'000, ']'))),
              HasSubstr("nested over 100"));
  EXPECT_THAT(
      regions(Put(
          "laughs.xml",
          R"(<!DOCTYPE a [<!ENTITY e "ha">]><Annotations><Annotation Name="&e;"/></Annotations>)")),
      HasSubstr("entities"));
  GzipFile bomb("bomb.gz");
  const DeflatedPart spaces = Deflate(std::string(1 << 20, ' '));
  for (int i = 0; i < 1000; ++i) bomb.Write(spaces);
  bomb.Close();
  EXPECT_THAT(regions("bomb.gz"), HasSubstr("limit"));
  Random random{0};
  const Ring scribble = Centres(RandomCells(50'000, 1000, random));
  EXPECT_THAT(regions(PutRegions("scribble.geojson", {{"Tumor", {{scribble}}}})),
              HasSubstr("tangled"));

  const auto config = [](const std::string& text) {
    return Fails({"detect", "--config", Put("a.yaml", text)}, 2);
  };
  const auto repeated = [](const std::string& part, int times) {
    std::string text;
    for (int i = 0; i < times; ++i) text += ReplaceAll(part, "#", std::to_string(i));
    return text;
  };
  EXPECT_THAT(config("a: &a [" + repeated("1,", 99) + "]\nb: &b [" + repeated("*a,", 99) +
                     "]\nc: [" + repeated("*b,", 99) + "]"),
              HasSubstr("aliases"));
  EXPECT_THAT(
      config("a: &a " + std::string(500'000, 'x') + "\nb: [" + repeated("*a,", 50'000) + "]"),
      HasSubstr("aliases"));
  EXPECT_THAT(config(repeated("k#: 1\n", 50'000)), HasSubstr("10,000"));
  EXPECT_THAT(config(std::string(500'000, '[')), HasSubstr("YAML"));
}

}  // namespace

}  // namespace cdscore
