#pragma once

#include <functional>
#include <ostream>
#include <string>

#include <gtest/gtest.h>

#include "conformance/harness/subject.h"
#include "reference/output_check.h"

namespace gpuvet::conformance {

/// Base of a case's parameters. The name ends the case's id, by which baselines know it.
struct Named {
  std::string name;

  friend std::ostream& operator<<(std::ostream& out, const Named& named) {
    return out << named.name;
  }
};

inline constexpr auto case_name = [](const auto& info) { return info.param.name; };

inline const GemmContext& engine() {
  return *subject.engine;
}

/// From the run's seed and the case's id alone, so that a case gets the same data when replayed.
std::uint64_t case_seed();

/// Says that the case asks the library for products of this type, and for which of the user's
/// problems, if any. Call it before the first product.
void label_case(DType dtype, const std::string& requested = "");

/// Tells the supervisor what to record if the worker dies now. `replay` is the id of a case that
/// runs just the call in flight.
void send_in_flight(const std::string& replay = "");

/// Tells more of the case than GoogleTest can hold. With a finding it is a failure, which a
/// waiver may make known. `problem` is the one that failed. The gravest report of a case stands.
void report(CaseResult result, const std::optional<GemmProblem>& problem = std::nullopt);

/// Use this and not GTEST_SKIP, which gives no reason. It does not leave the calling function.
void skip(SkipReason reason, const std::string& message);

/// Not as documented, by a check that may not fail a run.
void advise(const std::string& message);

/// Fails the case with the defect or a vendor's error, or skips it if the target lacks the feature.
void expect_no_defect(const std::function<Defect()>& check,
                      const char* finding = finding_class::wrong_result);

/// Nothing if `action` throws std::invalid_argument.
Defect check_refused(const std::function<void()>& action);

}  // namespace gpuvet::conformance
