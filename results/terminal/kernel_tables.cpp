#include "results/terminal/kernel_tables.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "results/compare/rounds.h"
#include "results/terminal/throughput.h"

namespace gpuvet {
namespace {

std::string text_of(const std::optional<std::int64_t>& figure) {
  return figure ? std::to_string(*figure) : "";
}

std::string title_of(const Run& run) {
  return run.label + (run.device_stack.stack.simulated ? " (simulated)" : "");
}

std::vector<std::string> probe_row(const Measurement& measurement) {
  std::vector<std::string> row{measurement.check.id,
                               std::string(name_of(measurement.check.outcome)), "", ""};
  if (!measurement.samples.empty()) {
    const double nanoseconds = median(round_times(measurement));
    const auto rate = [&](double work) { return work > 0 ? format_rate(work / nanoseconds) : ""; };
    row = {row[0], format_rate(nanoseconds / 1000), rate(measurement.flops),
           rate(static_cast<double>(measurement.bytes.value_or(0)))};
  }
  if (const std::optional<OccupancyRecord>& launch = measurement.occupancy) {
    // The count of multiprocessors says something only beside a count of blocks on each.
    const bool has_blocks = launch->predicted_blocks || launch->reported_blocks;
    append_all(
        row, {std::to_string(launch->threads), text_of(launch->registers),
              std::to_string(launch->shared_bytes),
              has_blocks ? text_of(launch->multiprocessors) : "", text_of(launch->predicted_blocks),
              text_of(launch->reported_blocks), join(launch->limited_by, ", ")});
  }
  return row;
}

std::optional<TextTable> finish_table(TextTable table) {
  for (std::vector<std::string>& row : table) {
    row.resize(table.front().size());
  }
  return table.size() > 1 ? std::optional(without_empty_columns(std::move(table))) : std::nullopt;
}

}  // namespace

std::optional<TextTable> tabulate_probes(const Run& run) {
  TextTable table{{title_of(run), "us", "GFLOP/s", "GB/s", "threads", "regs", "shared", "SMs",
                   "model blocks", "driver blocks", "limited by"}};
  for (const Measurement& measurement : run.measurements) {
    if (!measurement.is_plain_gemm()) {
      table.push_back(probe_row(measurement));
    }
  }
  return finish_table(table);
}

std::optional<TextTable> tabulate_kernels(const Run& run) {
  TextTable table{
      {title_of(run), "built for", "from", "compiler", "registers", "shared bytes", "spilt bytes"}};
  for (const KernelRecord& kernel : run.kernels) {
    table.push_back({kernel.name, kernel.architecture, kernel.origin, kernel.compiler,
                     text_of(kernel.registers), text_of(kernel.shared_bytes),
                     text_of(kernel.spill_bytes)});
  }
  return finish_table(table);
}

std::string summarise_kernels(const Run& run) {
  if (run.kernels.empty()) {
    return "";
  }
  std::vector<std::string> origins;
  for (const KernelRecord& kernel : run.kernels) {
    append_new(origins,
               kernel.origin + (kernel.compiler.empty() ? "" : " (" + kernel.compiler + ")"));
  }
  const std::size_t others = run.kernels.size() - 1;
  return fmt::format("{}{}, from {}", run.kernels.front().name,
                     others > 0 ? fmt::format(" and {} more", others) : "", join(origins, " and "));
}

std::vector<std::string> kernel_warnings(const Result& result) {
  std::vector<std::string> warnings;
  for (const Run& run : result.runs) {
    for (const KernelRecord& kernel : run.kernels) {
      for (const std::string& warning : kernel.warnings) {
        append_new(warnings, warning);
      }
    }
  }
  return warnings;
}

std::vector<std::string> kernel_changes(const Run& before, const Run& after) {
  std::vector<std::string> changes;
  for (const KernelRecord& now : after.kernels) {
    const auto was = std::ranges::find_if(before.kernels, [&](const KernelRecord& kernel) {
      return kernel.name == now.name && kernel.architecture.starts_with("compute_") ==
                                            now.architecture.starts_with("compute_");
    });
    if (was == before.kernels.end()) {
      continue;
    }
    if (was->compiler != now.compiler) {
      append_new(changes,
                 fmt::format("the kernels' compiler: {} -> {}", was->compiler, now.compiler));
    }
    std::vector<std::string> parts;
    for (const auto& [what, figure] : {std::pair{"registers", &KernelRecord::registers},
                                       {"shared bytes", &KernelRecord::shared_bytes},
                                       {"spilt bytes", &KernelRecord::spill_bytes}}) {
      if ((*was).*figure && now.*figure && (*was).*figure != now.*figure) {
        parts.push_back(
            fmt::format("{} {} -> {}", what, text_of((*was).*figure), text_of(now.*figure)));
      }
    }
    if (!parts.empty()) {
      changes.push_back(fmt::format("{}: {}", now.name, join(parts, ", ")));
    }
  }
  return changes;
}

}  // namespace gpuvet
