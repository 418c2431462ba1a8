#include "cdscore/io/options.h"
#include "support/support.h"

namespace cdscore {
namespace {

struct Inner {
  fs::path path;
  int weight = 1;
  void Declare(Options& options) {
    options.Add("path", path, "").Positional();
    options.Add("weight", weight, "").Within(1, 9);
  }
};

struct Outer {
  std::string name;
  std::optional<Mpp> mpp;
  std::vector<Inner> sets;
  std::map<std::string, std::string> roles;
  void Declare(Options& options) {
    options.Add("name", name, "");
    options.Add("mpp", mpp, "");
    options.Add("data_sets", sets, "");
    options.Add("role", roles, "").OneOf({"tumor", "host"});
  }
};

Outer FromFile(const std::string& name, const std::string& text) {
  Outer outer;
  Options(outer).Apply(ConfigFile::Read(Put(name, text)));
  return outer;
}

using Config = InFolder;

TEST_F(Config, ReadsYamlWithPathsRelativeToTheFile) {
  const Outer outer = FromFile("sub/a.yaml",
                               "\xEF\xBB\xBFname: 007\r\nMPP: 0.25\r\ndata-sets: [a.csv, {path: "
                               "b.csv, weight: 3}]\r\nrole: {X: Tumor}\r\n");
  EXPECT_EQ(outer.name, "007");
  EXPECT_EQ(outer.mpp, Mpp{0.25});
  EXPECT_EQ(outer.sets.at(0).path, fs::current_path() / "sub/a.csv");
  EXPECT_EQ(outer.sets.at(1).weight, 3);
  EXPECT_EQ(outer.roles.at("X"), "tumor");
  EXPECT_EQ(RecordOf(FromFile("again.json", Dump(RecordOf(outer)))), RecordOf(outer));
}

TEST_F(Config, MistakesAreNamed) {
  const std::string bomb =
      "a: &a [1,1,1,1,1,1,1,1,1]\nb: &b [*a,*a,*a,*a,*a,*a,*a,*a,*a]\nc: &c "
      "[*b,*b,*b,*b,*b,*b,*b,*b,*b]\n"
      "d: &d [*c,*c,*c,*c,*c,*c,*c,*c,*c]\ne: &e [*d,*d,*d,*d,*d,*d,*d,*d,*d]\nf: "
      "[*e,*e,*e,*e,*e,*e,*e,*e,*e]";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"nmae: x", "unknown key 'nmae'; did you mean 'name'?"},
           {"data_sets: [{path: a, wieght: 2}]", "did you mean 'weight'?"},
           {"data_sets: [{weight: 10}]", "weight: 10 is not between 1 and 9"},
           {"mpp: 0,25", "write a decimal point"},
           {"mpp: 352", "outside 0.1 to 1"},
           {"role: {a: stroma}", "not one of tumor, host"},
           {"name: a\nname: b", "line 2"},
           {"name: [a", "not valid YAML"},
           {bomb, "aliases"}}) {
    EXPECT_THAT(ErrorOf([&] { FromFile("a.yaml", text); }), HasSubstr(message));
  }
  EXPECT_THAT(ErrorOf([] { FromFile("a.json", std::string(1'000'000, '[')); }),
              HasSubstr("nested"));
}

}  // namespace
}  // namespace cdscore
