#pragma once

namespace gpuvet {

/// The main() of gpuvet-conformance, which python/workers.cpp also calls.
int conformance_main(int argc, char** argv);

}  // namespace gpuvet
