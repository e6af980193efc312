#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "core/json/json_mapping.h"
#include "model/shapes_file/shapes_file.h"
#include "model/workload/models/model_config.h"
#include "model/workload/models/model_options.h"
#include "model/workload/workload_size.h"
#include "results/sequences.h"

namespace gpuvet::cli {

std::string summarize(const RunConfig& config, const UserWorkload& workload) {
  std::string text = summarize_workload(workload);
  if (config.verbose) {
    for (const WorkloadRow& row : workload.rows) {
      text +=
          fmt::format("  {:>8} x {}\n", row.count, comma_list({row.problem, row.name, row.part}));
    }
    for (const UncoveredCalls& calls : workload.uncovered) {
      text += fmt::format("  {:>8} x not covered: {}\n", calls.count,
                          comma_list({calls.reason, calls.example}));
    }
    text += format_each("  note: {}\n", workload.notes);
  }
  return text;
}

ExitCode shapes(const RunConfig& config) {
  const fs::path input = config.arguments.front();
  const UserWorkload workload = read_workload(input, model_options_of(config));
  CommandOutput output{.json = [&] { return Json{{"workload", to_json_value(workload)}}; }};
  if (config.out.empty()) {
    output.text = output.quiet_text = format_shapes_file(workload);
  } else if (is_same_file(config.out, fs::is_directory(input) ? find_model_file(input) : input)) {
    throw UsageError(fmt::format("{} is the input; give another file for --out", config.out));
  } else {
    write_file_atomically(config.out, format_shapes_file(workload));
  }
  const ExitCode code = conclude(config, output);
  print_remark(config, summarize(config, workload));
  return code;
}

}  // namespace gpuvet::cli
