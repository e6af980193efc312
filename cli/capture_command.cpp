#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "core/json/json_mapping.h"
#include "core/os/interrupt.h"
#include "core/os/terminal.h"
#include "core/text/text.h"
#include "model/shapes_file/shapes_file.h"
#include "runner/capture.h"

namespace gpuvet::cli {
namespace {

std::string explain_no_gemm(const Capture& captured) {
  if (captured.status.shell_code() != 0) {
    return fmt::format("the program {} before it logged one", captured.status.describe());
  }
  if (!captured.libraries.empty()) {
    return fmt::format(
        "{} logged only other calls. Check that the program got as far as multiplying matrices",
        fmt::join(captured.libraries, " and "));
  }
  return "none of cuBLAS, cuBLASLt, rocBLAS, hipBLASLt and MKL logged a call.\n"
         "OpenBLAS, oneDNN, Triton and CUTLASS kernels cannot be captured. If the program runs in "
         "a container or on another node, run gpuvet capture there.\n"
         "For a language model, you can give its config.json to --shapes instead";
}

/// Returns why the workload may be only a part of the program's, or "" if it is whole.
std::string explain_partial_capture(const Capture& captured) {
  if (captured.status.shell_code() != 0) {
    return "the program " + captured.status.describe();
  }
  return caught_interrupt().empty() ? "" : fmt::format("gpuvet got {}", caught_interrupt());
}

/// The program normally owns stdout, but --json needs that for its document.
Capture run_program(const RunConfig& config) {
  std::optional<StdoutToStderr> redirection;
  if (config.json) {
    redirection.emplace();
  }
  return capture_gemms(config.arguments);
}

}  // namespace

ExitCode capture(const RunConfig& config) {
  check_writable(config.out);
  const Capture captured = run_program(config);
  if (captured.workload.empty()) {
    throw Error(ExitCode::unavailable, fmt::format("saw no GEMM, so {} was not written: {}",
                                                   config.out, explain_no_gemm(captured)));
  }
  UserWorkload workload = captured.workload;
  const std::string cut_short = explain_partial_capture(captured);
  if (!cut_short.empty()) {
    workload.notes.push_back(fmt::format("The capture may be partial, because {}.", cut_short));
  }
  write_file_atomically(config.out, format_shapes_file(workload));
  print_remark(config,
               fmt::format("gpuvet: wrote {}: {}", config.out, summarize(config, workload)));
  const std::string error = workload.rows.empty() ? "gpuvet can make none of the program's calls"
                            : cut_short.empty()
                                ? ""
                                : "the file has only the calls made before " + cut_short;
  return conclude(config, {.json = [&] { return Json{{"workload", to_json_value(workload)}}; },
                           .exit_code = error.empty() ? ExitCode::ok : ExitCode::incomplete,
                           .error = error});
}

}  // namespace gpuvet::cli
