#include "sim/programs/commands.h"

int main(int argc, char** argv) {
  return gpuvet::run_main("gpuvet exercise",
                          [&] { return gpuvet::sim::exercise_command({argv + 1, argv + argc}); });
}
