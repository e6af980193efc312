#pragma once

#include <cstdint>
#include <string>

namespace gpuvet {

/// One of the algorithms that a library suggests for a GEMM.
struct AlgorithmRecord {
  std::string name;  // The library's own identifier for it.
  int rank = 1;      // 1 is the library's first choice.
  std::int64_t workspace_bytes = 0;

  bool operator==(const AlgorithmRecord&) const = default;
};

}  // namespace gpuvet
