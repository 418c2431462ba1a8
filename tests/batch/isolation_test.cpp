#include "cdscore/batch/isolation.h"
#include <csignal>
#include "support/support.h"

namespace cdscore {
namespace {

TEST(Isolation, AnItemThatCrashesFailsAlone) {
  const std::vector<ItemReport> reports =
      RunIsolated(5, [](const std::vector<size_t>& items, const Attempt& attempt) {
        const auto finish = [](size_t item) {
          if (item == 3) raise(SIGABRT);
          return ItemReport{item == 4 ? "refused" : "", 1};
        };
        // Two at a time, as threads would have them.
        for (size_t i = 0; i < items.size(); i += 2) {
          attempt(items[i], [&] {
            if (i + 1 < items.size()) attempt(items[i + 1], [&] { return finish(items[i + 1]); });
            return finish(items[i]);
          });
        }
      });
  for (size_t item = 0; item < reports.size(); ++item) {
    EXPECT_EQ(reports[item].crashed, item == 3);
    EXPECT_EQ(reports[item].amount, item == 3 ? 0 : 1);
  }
  EXPECT_EQ(reports.at(4).error, "refused");
}

}  // namespace
}  // namespace cdscore
