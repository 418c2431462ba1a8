#include "cdscore/cohort/slurm.h"
#include "cdscore/io/files.h"
#include "support/support.h"

namespace cdscore {
namespace {

class SlurmScripts : public InFolder {
 protected:
  static int Write(const SlurmSettings& settings, size_t slides = 1, bool needs_gpu = false) {
    return WriteScripts({".", std::vector(slides, 4.0 / 60), needs_gpu, {"task"}, {"merge"}},
                        settings, 1000);
  }
};

TEST_F(SlurmScripts, TheUsersOptionsWinAndMemoryCanBeLeftOut) {
  Write({.extra = {"--mem-per-cpu=2G", "--time=3:00:00", "--constraint=zen4|zen5"}});
  for (const char* script : {"array.sbatch", "merge.sbatch"}) {
    const std::string text = ReadText(script);
    EXPECT_THAT(text, AllOf(HasSubstr("--mem-per-cpu=2G"), HasSubstr("--time=3:00:00"),
                            Not(HasSubstr("--mem="))));
    EXPECT_EQ(text.find("--time"), text.rfind("--time"));
  }
  Write({.memory = "none"});
  EXPECT_THAT(ReadText("array.sbatch"), Not(HasSubstr("--mem")));
}

TEST_F(SlurmScripts, OnlyTheArrayAsksForAGpu) {
  Write({}, 1, /*needs_gpu=*/true);
  EXPECT_THAT(ReadText("array.sbatch"), HasSubstr("--gres=gpu:1"));
  EXPECT_THAT(ReadText("merge.sbatch"), Not(HasSubstr("gpu")));
  Write({.extra = {"--gpus=a100:1"}}, 1, /*needs_gpu=*/true);
  EXPECT_THAT(ReadText("array.sbatch"),
              AllOf(HasSubstr("--gpus=a100:1"), Not(HasSubstr("--gres"))));
  EXPECT_THAT(ReadText("merge.sbatch"), Not(HasSubstr("gpu")));
}

TEST_F(SlurmScripts, TasksAreSizedByTime) {
  EXPECT_EQ(Write({}, 100), 1);
  EXPECT_EQ(Write({}, 1000), 7);
  EXPECT_EQ(Write({.time = "0:06:00"}, 1000), 34);
  EXPECT_EQ(Write({.task_minutes = 0}, 5), 5);
}

}  // namespace
}  // namespace cdscore
