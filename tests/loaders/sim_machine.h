#pragma once

#include <algorithm>

#include <fmt/format.h>

#include "tests/support/programs.h"

namespace gpuvet::test {

/// Runs commands on a simulated machine that a script has changed first.
class SimMachineTest : public ProgramTest {
 protected:
  struct Machine {
    std::string vendor;
    std::string fields;
    std::string setup;  // Shell commands, run in the machine's root, which is $R.
  };

  Output on(const Machine& machine, const std::string& command) const {
    if (command.find("r.json") != std::string::npos) {
      fs::remove(path("r.json"));  // Or a command that fails early would leave the last result.
    }
    write_file_atomically(path("script"),
                          fmt::format("set -e; ulimit -c 0; R=$GPUVET_SIM_ROOT; cd \"$R\"\n{}\n"
                                      "cd \"$OLDPWD\"; {}\n",
                                      machine.setup, command));
    return run_on(machine.vendor, machine.fields, "sh script");
  }

  /// Leaves its result in r.json.
  Output conform(const Machine& machine, const std::string& flags = "") const {
    return on(machine, "gpuvet conform --out r.json --case gemm.exact/f32_col_NN_1x1x1 " + flags);
  }

  /// The exit code of a target's test under CTest.
  int worker(const Machine& machine, const std::string& target,
             const std::string& flags = "--if-available") const {
    return on(machine, fmt::format("gpuvet-conformance --target {} "
                                   "--gtest_filter=gemm.exact/f32_col_NN_1x1x1 {}",
                                   target, flags))
        .code;
  }

  /// The target's status in r.json, such as "usable" or "failed: empty-file".
  std::string status_of(const std::string& target) const {
    const Result result = result_in("r.json");
    for (const UnusableTarget& unusable : result.unusable) {
      if (unusable.target.name == target) {
        const char* const word = unusable.required ? "required"
                                 : unusable.failed ? "failed"
                                                   : "noted";
        return fmt::format("{}: {}", word, unusable.diagnostic.code);
      }
    }
    const auto is_of_target = [&](const gpuvet::Run& one) { return one.target.name == target; };
    return std::ranges::any_of(result.runs, is_of_target) ? "usable" : "not tried";
  }

  static std::string fault(const std::string& call, int status) {
    return fmt::format(R"("faults": [{{"call": "{}", "action": "fail", "status": {}}}])", call,
                       status);
  }
};

}  // namespace gpuvet::test
