#pragma once

// Deliberate mistakes, one for each way in which clang-tidy finds them. See ci/lint.

namespace gpuvet::canary {

int defined_in_a_header = 0;  // planted: misc-definitions-in-headers

inline int* in_a_header() {
  return 0;  // planted: modernize-use-nullptr
}

}  // namespace gpuvet::canary
