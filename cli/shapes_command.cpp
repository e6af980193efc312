#include <iostream>

#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "model/shapes_file/shapes_file.h"
#include "model/workload/models/model_config.h"
#include "model/workload/models/model_options.h"
#include "model/workload/workload_size.h"

namespace gpuvet::cli {

ExitCode shapes(const RunConfig& config) {
  const fs::path input = config.arguments.front();
  const UserWorkload workload = read_workload(input, model_options_of(config));
  if (config.out.empty()) {
    print(format_shapes_file(workload));
  } else if (is_same_file(config.out, fs::is_directory(input) ? find_model_file(input) : input)) {
    throw UsageError(fmt::format("{} is the input; give another file for --out", config.out));
  } else {
    write_file_atomically(config.out, format_shapes_file(workload));
  }
  std::cerr << summarize_workload(workload);
  return ExitCode::ok;
}

}  // namespace gpuvet::cli
