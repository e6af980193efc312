#include "bench/bench_main.h"

int main(int argc, char** argv) {
  return gpuvet::bench_main(argc, argv);
}
