#include "conformance/conformance_main.h"

int main(int argc, char** argv) {
  return gpuvet::conformance_main(argc, argv);
}
