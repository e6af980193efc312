#pragma once

#include <functional>
#include <string>

#include <gtest/gtest.h>

#include "core/os/files.h"
#include "results/verdict/verdict.h"

namespace gpuvet::test {

fs::path build_folder();
fs::path source_folder();

/// The path, quoted for a shell, of a CPU library with one of the traits in tests/CMakeLists.txt.
std::string fake_blas(const std::string& trait);

testing::AssertionResult contains(const std::string& text, const std::string& part);

/// The message of the UsageError that `action` throws; empty if it throws none.
std::string usage_error_of(const std::function<void()>& action);

struct Output {
  int code;
  std::string out;
  std::string err;
};

/// Runs gpuvet's programs as a user does, in a folder of the test's own.
class ProgramTest : public testing::Test {
 protected:
  /// A shell command, with the programs on PATH.
  Output run(const std::string& command) const;

  /// The same on a simulated machine. `fields` are a scenario's, without the braces.
  Output run_on(const std::string& vendor, const std::string& fields,
                const std::string& command) const;

  /// On a simulated machine of the vendor of `call`, with one fault; `more` are further fields of
  /// that fault.
  Output run_with_fault(const std::string& call, const std::string& action,
                        const std::string& command, const std::string& more = "") const;

  fs::path path(const std::string& name) const { return folder_.path() / name; }
  std::string text_of(const std::string& name) const;
  Result result_in(const std::string& name) const;

 private:
  TemporaryFolder folder_;
};

}  // namespace gpuvet::test
