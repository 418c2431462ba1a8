#include "cdscore/core/text.h"
#include "support/support.h"

namespace cdscore {
namespace {

TEST(Text, NumbersLoseTrailingZerosAndTheSignOfZero) {
  EXPECT_EQ(FormatNumber(12.50, 2), "12.5");
  EXPECT_EQ(FormatNumber(100, 0), "100");
  EXPECT_EQ(FormatNumber(-0.001, 2), "0");
  EXPECT_EQ(Readable(-1234567.891, 1), "-1,234,567.9");
}

TEST(Text, OnlyWholeFiniteNumbersParse) {
  EXPECT_EQ(ParseNumber(" +1.5e2 "), 150);
  for (const char* text : {"", "1,5", "nan", "inf", "12px", "+-1"})
    EXPECT_FALSE(ParseNumber(text)) << text;
}

TEST(Text, NameKeysIgnoreSpellingButKeepAMarkersSign) {
  EXPECT_EQ(NameKey(" Cell_Type "), NameKey("cell-type"));
  EXPECT_NE(NameKey("CD3-"), NameKey("CD3"));
  EXPECT_NE(NameKey("CD3- cell"), NameKey("CD3 cell"));
}

}  // namespace
}  // namespace cdscore
