#pragma once

#include <functional>
#include <ostream>
#include <string>

#include <gtest/gtest.h>

#include "conformance/harness/failure.h"
#include "conformance/harness/session.h"
#include "reference/output_check.h"

namespace gpuvet::conformance {

/// Base class of a case's parameters. The name is the last part of the case's id, which baselines
/// and waivers match.
struct Named {
  std::string name;

  friend std::ostream& operator<<(std::ostream& out, const Named& named) {
    return out << named.name;
  }
};

inline constexpr auto case_name = [](const auto& info) { return info.param.name; };

/// Adds the case "SUITE.CHECK/PARAMETER" to GoogleTest. Call it before the cases are selected.
void register_case(const std::string& id, const std::function<void()>& body);

/// Depends only on the run's seed and the case's id, so a replayed case gets the same data.
std::uint64_t case_seed();

/// Records the case's GEMM type and the id of the user's problem that it checks, if any. Call it
/// before the first GEMM.
void label_case(DType dtype, const std::string& requested = "");

/// Tells the supervisor what to record if the worker dies now. `replay` is the id of a case that
/// runs just the call in flight.
void send_in_flight(const std::string& replay = "");

/// Reports the running case's result; of several reports, the most severe wins. A result with a
/// finding is a failure unless a waiver matches it. `problem` is the GEMM that failed.
void report(CaseResult result, const std::optional<GemmProblem>& problem = std::nullopt);

/// Reports an error that a vendor returned from a valid call.
void report_error(const VendorError& error,
                  const std::optional<GemmProblem>& problem = std::nullopt);

/// Use this instead of GTEST_SKIP, which records no SkipReason. The caller must return itself.
void skip(SkipReason reason, const std::string& message);

/// Reports unexpected behaviour that must not fail the run.
void advise(const std::string& message);

/// Fails the case if `action` throws VendorError, and reports a refusal if it throws Unsupported.
void expect_no_error(const std::function<void()>& action);

/// Like expect_no_error(), and also fails the case if `check` returns a defect.
void expect_no_defect(const std::function<Defect()>& check,
                      const char* finding = finding_class::wrong_result);

/// Returns a defect unless `action` throws std::invalid_argument.
Defect check_refused(const std::function<void()>& action);

}  // namespace gpuvet::conformance
