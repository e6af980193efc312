#include "sim/programs/commands.h"

int main(int argc, char** argv) {
  return gpuvet::run_main("gpuvet sim",
                          [&] { return gpuvet::sim::sim_command({argv + 1, argv + argc}); });
}
