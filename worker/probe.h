#pragma once

namespace gpuvet {

/// The main() of gpuvet-probe, which python/workers.cpp also calls.
int probe_main(int argc, char** argv);

}  // namespace gpuvet
