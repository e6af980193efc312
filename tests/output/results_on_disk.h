#pragma once

#include <fmt/format.h>

#include "core/json/json_text.h"
#include "results/format/result_file.h"
#include "tests/support/programs.h"
#include "tests/support/sample_results.h"

namespace gpuvet::test {

/// Has made-up results in all/: in new.json, a driver upgrade made the one timing 25% slower.
class ResultsOnDisk : public ProgramTest {
 protected:
  ResultsOnDisk() {
    write_result(path("all/old.json"), result_of("1.0", 2000));
    write_result(path("all/new.json"), result_of("2.0", 2500));
  }

  static Result result_of(const std::string& driver, double nanoseconds) {
    Result result = sample_result({sample_run("cublas", std::vector(5, nanoseconds))});
    result.context.date = fmt::format("2026-0{}-01T00:00:00.000000Z", driver.front());
    result.runs[0].device_stack.stack.kernel_driver = driver;
    return result;
  }

  /// Replaces new.json with a result that has `text` wherever a user or a device can put some.
  void plant_text(const std::string& text) const {
    Result result = result_of("2.0", 2500);
    gpuvet::Run& run = result.runs[0];
    result.context.host_name = text;
    run.device_stack.stack.libraries[0].version = text;
    run.cases[0] = {"gemm.exact/one", Outcome::failed, text, finding_class::wrong_result, text};
    write_result(path("all/new.json"), result);
  }

  const std::string compare_ = "gpuvet compare all/old.json all/new.json ";
};

}  // namespace gpuvet::test
