#pragma once

#include <string>
#include <vector>

#include "loaders/errors.h"

namespace gpuvet::conformance {

/// Counts which of a case's problems ran and which were refused.
class ProblemTally {
 public:
  void add_run() { has_run_ = true; }
  void add_refusal(const Unsupported& refusal);

  /// Skips the case if no problem ran. Otherwise passes it with `message`, and says what was left
  /// out. Fails it if the library refuses a type that the device must support. A graver report of
  /// the case stands.
  void report(const std::string& message = "") const;

 private:
  std::vector<Unsupported> refusals_;  // The first of each reason.
  std::int64_t left_out_ = 0;          // Problems that cannot apply are not counted.
  bool has_run_ = false;
};

/// For a case that is refused as a whole.
void report_refusal(const Unsupported& refusal);

}  // namespace gpuvet::conformance
