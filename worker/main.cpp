#include "worker/probe.h"

int main(int argc, char** argv) {
  return gpuvet::probe_main(argc, argv);
}
