#pragma once

// The loader cases build a machine from files and simulated libraries, and read what gpuvet says.

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "model/result/result.h"

namespace gpuvet::test {

using Phrases = std::vector<std::string>;

struct SimMachine {
  std::string vendor = "nvidia";
  std::string fields;  // A scenario's, without the braces.

  /// Shell commands, run in the machine's root, which is $R. $SIM holds the simulated libraries,
  /// $FIXTURES the others, and $BIN the programs. They may call:
  ///   put FOLDER FILE...     copies files of $SIM there
  ///   move FOLDER FILE...    moves files of usr/lib there
  ///   driver FOLDER RELEASE  installs NVIDIA's driver libraries there
  ///   prefer FOLDER          puts it first on LD_LIBRARY_PATH
  std::string setup;
};

/// A scenario's field for one fault. `more` are further fields of that fault.
std::string fault_field(const std::string& call, const std::string& action,
                        const std::string& more = "");

/// What a command printed, on both streams. Paths are given from the machine's root.
struct Transcript {
  int exit_code = 0;
  std::string text;

  void expect(int code, const Phrases& phrases) const;
};

/// Also fails the case if the simulated libraries saw a leak or a misuse.
Transcript run_on(const SimMachine& machine, const std::string& command);

/// What `gpuvet doctor --json` found. A name is an API's, or else "target NAME".
class Diagnosis {
 public:
  explicit Diagnosis(const SimMachine& machine, const std::string& flags = "");

  int exit_code() const { return exit_code_; }
  const Result& result() const { return result_; }
  const ApiReport& api(const std::string& name) const;

  /// Each phrase must be in the cause, the attempts, the details or the fix.
  void expect_problem(const std::string& name, const std::string& code,
                      const Phrases& phrases = {}) const;
  void expect_loaded(const std::string& name, const std::string& path,
                     const std::string& origin = "") const;
  /// The run with this label has done a GEMM, on these libraries among others.
  void expect_usable(const std::string& label, const Phrases& paths = {}) const;

 private:
  int exit_code_ = 0;
  Result result_;
};

}  // namespace gpuvet::test
