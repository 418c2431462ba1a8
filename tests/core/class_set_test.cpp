#include "cdscore/core/class_set.h"
#include "cdscore/core/text.h"
#include "support/support.h"

namespace cdscore {
namespace {

ClassSet Of(const std::vector<std::string>& names) { return ClassSet::Of(names); }

TEST(ClassSet, OwnClassesFollowTheBuiltInOnesAndAreFoundInAnySpelling) {
  const ClassSet classes = Of({"Plasma cell", "Tumour", "mast"});
  EXPECT_THAT(classes.Names(), ElementsAre("tumor", "plasma_cell", "mast"));
  EXPECT_EQ(classes.Name(classes.Scored()), "plasma_cell");
  EXPECT_EQ(classes.Find("PLASMA-CELL"), classes.Scored());
  EXPECT_FALSE(classes.Has(CellClass::kImmune));
  EXPECT_EQ(Of({"mast", "immune"}).Scored(), CellClass::kImmune);
  EXPECT_TRUE(Of({"other", "immune", "tumor"}).IsBuiltIn());
}

TEST(ClassSet, NamesThatNoTableCouldHoldAreRefused) {
  for (const auto& [names, cause] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"mast", "Mast"}, "twice"},
           {{"patient"}, "taken"},
           {{"=a"}, "start with a letter"},
           {{"a,b"}, "start with a letter"},
           {{"tumor", "other"}, "give immune"},
           {Split("a b c d e f g h i j", ' '), "at most 9"}}) {
    EXPECT_THAT(ErrorOf([&] { Of(names); }), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace cdscore
