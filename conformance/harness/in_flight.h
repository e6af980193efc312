#pragma once

#include <functional>
#include <string>

#include "core/immovable.h"

namespace gpuvet::conformance {

/// While it lives, a crash is blamed on the case whose id `replay` returns.
class InFlightTest : Immovable {
 public:
  /// The crash handler does not run on a hang or SIGFPE. `is_announced` covers those too, at the
  /// cost of two messages to the supervisor.
  InFlightTest(std::function<std::string()> replay, bool is_announced);
  ~InFlightTest();

 private:
  std::function<std::string()> replay_;
  bool is_announced_;
};

/// For the crash handler: returns and clears the id of the test in flight, or "" if there is none.
std::string take_test_in_flight();

}  // namespace gpuvet::conformance
