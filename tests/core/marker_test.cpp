#include "cdscore/core/marker.h"
#include "support/support.h"

namespace cdscore {
namespace {

TEST(Markers, TheTableHasTheUsualOnesInAnySpelling) {
  for (const char* name : {"CD3", "cd4", "CD8+", "CD 20", "CD45", "CD45RO", "CD56", "CD68", "CD163",
                           "FOXP3", "GzmB", "PD1"})
    EXPECT_TRUE(Marker::Named(name).immune) << name;
  EXPECT_EQ(Marker::Named("MIB-1").Definition(), "nuclear,other");
  EXPECT_EQ(Marker::Named("PDL1").Definition(), "membrane,other");
  EXPECT_EQ(Marker::Named("cd68").Definition(), "cytoplasmic,macrophage");
  EXPECT_EQ(Marker::Named("FoxP3").validated_on, "");
  EXPECT_NE(MarkerKey("CK7"), MarkerKey("CK20"));
}

TEST(Markers, AnUnknownOneIsAnErrorUntilItIsDefined) {
  EXPECT_THAT(ErrorOf([] { Marker::Named("CD21"); }), HasSubstr("--define-marker CD21="));
  EXPECT_EQ(Marker::Named("cd21", {{"CD21", "Nuclear, immune"}}).pattern, StainPattern::kNuclear);
  EXPECT_THAT(ErrorOf([] { Marker::Named("a", {{"a", "nuclear"}}); }), HasSubstr("a comma"));
}

}  // namespace
}  // namespace cdscore
