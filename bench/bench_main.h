#pragma once

namespace gpuvet {

/// The main() of gpuvet-bench, which python/workers.cpp also calls.
int bench_main(int argc, char** argv);

}  // namespace gpuvet
