#include "cdscore/cli/catalogue.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "support/slides.h"

namespace cdscore {
namespace {

using CommandLine = InFolder;

TEST_F(CommandLine, EveryCommandHasHelpWithAnExample) {
  for (const CatalogueEntry& entry : Catalogue()) {
    const std::string name = entry.name;
    const size_t space = name.find(' ');
    const Arguments call = space == std::string::npos
                               ? Arguments{name, "--help"}
                               : Arguments{name.substr(0, space), name.substr(space + 1), "--help"};
    EXPECT_THAT(Succeeds(call), HasSubstr("Example: cdscore " + name));
  }
  EXPECT_THAT(Succeeds({"--version"}), AllOf(HasSubstr("libtorch 2."), HasSubstr("openslide 4."),
                                             HasSubstr("libjpeg-turbo")));
}

TEST_F(CommandLine, AWrongCallExitsWithTwo) {
  EXPECT_THAT(Fails({"detcet"}, 2), HasSubstr("did you mean 'detect'"));
  EXPECT_THAT(Fails({"detect", "a.tif", "--config", Put("a.yaml", "margn_um: 3")}, 2),
              HasSubstr("did you mean 'margin_um'"));
  for (const Arguments& call : {Arguments{"detect"},
                                {"detect", "a.tif", "--nonsense"},
                                {"detect", "a.tif", "--threads", "0"},
                                {"cohort"},
                                {"score"},
                                {"export", "a"}})
    Fails(call, 2);
}

TEST_F(CommandLine, FlagsOverrideTheConfig) {
  PutSlide("sub/a.tif", 300);
  Succeeds({"detect", "--config",
            Put("sub/a.yaml", "slides: [a.tif]\nmarker: CD3\nartefacts: no\ntile_px: 512"),
            "--marker", "CD8", "--artefacts"});
  const Json config = ReadRecord("cdscore-out/a/summary.json").at("config");
  EXPECT_EQ((Json{config.at("marker"), config.at("artefacts"), config.at("tile_px")}),
            (Json{"CD8", true, 512}));
}

TEST_F(CommandLine, EveryShippedConfigLoads) {
  for (const fs::path& path : ListFiles(SourceFile("configs"))) {
    const std::string name = path.stem() == "retinanet-paper" ? "train" : path.stem();
    const auto entry = std::ranges::find_if(Catalogue(), [&](const CatalogueEntry& one) {
      return one.make != nullptr && name.starts_with(ReplaceAll(one.name, " ", "-"));
    });
    ASSERT_NE(entry, Catalogue().end()) << name << " is not named after its command";
    const std::unique_ptr<Command> command = entry->make();
    EXPECT_EQ(ErrorOf([&] { Options(*command).Apply(ConfigFile::Read(path)); }), "");
  }
}

}  // namespace
}  // namespace cdscore
