#include "cdscore/io/result_folder.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/table.h"
#include "support/support.h"

namespace cdscore {
namespace {

void Store(const Json& inputs, const std::map<std::string, std::string>& files,
           bool force = false) {
  ResultFolder result({"out/slide", force ? Replace::kEditedFiles : Replace::kSameInputs},
                      "record.json", inputs);
  for (const auto& [name, text] : files) result.Write(name, text);
  result.Commit(Json::object());
}

using Results = InFolder;

TEST_F(Results, NothingAppearsWithoutACommit) {
  ResultFolder({"out/slide"}, "record.json", 1).Write("cells.csv", "x");
  EXPECT_THAT(Tree("out"), testing::IsEmpty());
}

TEST_F(Results, OtherInputsNeedForceAndKeepTheUsersFiles) {
  Store(1, {{"a.csv", "1"}, {"b.csv", "1"}});
  Store(1, {{"a.csv", "1"}, {"b.csv", "1"}});
  Put("out/slide/notes.txt", "mine");
  EXPECT_THAT(ErrorOf([] { Store(2, {{"a.csv", "2"}}); }), HasSubstr("--force"));
  EXPECT_EQ(ReadText("out/slide/a.csv"), "1");
  Store(2, {{"a.csv", "2"}}, true);
  EXPECT_THAT(Tree("out/slide"), ElementsAre("a.csv", "notes.txt", "record.json"));
}

TEST_F(Results, AnEditedFileIsNotOverwritten) {
  Store(1, {{"outline.geojson", "proposed"}});
  Put("out/slide/outline.geojson", "corrected");
  EXPECT_THAT(ErrorOf([] { Store(1, {{"outline.geojson", "proposed"}}); }), HasSubstr("edited"));
  EXPECT_EQ(ReadText("out/slide/outline.geojson"), "corrected");
}

TEST_F(Results, GzipPartsJoinUpAndACutOrOversizedFileIsRefused) {
  const auto pack = [](const char* name, const std::string& part, int times) {
    GzipFile file(name);
    const DeflatedPart packed = Deflate(part);
    for (int i = 0; i < times; ++i) file.Write(packed);
    file.Close();
  };
  pack("a.gz", "ab", 3);
  EXPECT_EQ(ReadText("a.gz"), "ababab");
  Put("cut.gz", ReadStart("a.gz", 20));
  EXPECT_THAT(ErrorOf([] { ReadText("cut.gz"); }), HasSubstr("cut short"));
  EXPECT_THAT(ErrorOf([] { ReadText("a.gz", 4); }), HasSubstr("limit"));
}

TEST(Csv, TextIsNeverAFormula) {
  EXPECT_EQ(ToCsv({{"a"},
                   {{"=1+1"}, {"@x"}, {" -cmd"}, {"-5"}, {"007"}, {"a,\"b\""}, {nullptr}, {-1.5}}}),
            "a\n'=1+1\n'@x\n' -cmd\n-5\n007\n\"a,\"\"b\"\"\"\n\n-1.5\n");
}

}  // namespace
}  // namespace cdscore
