#include "results/terminal/tables.h"

#include "core/lists.h"
#include "model/result/id_parsing.h"
#include "model/result/metrics.h"
#include "model/result/modelled_peak.h"
#include "model/result/timing.h"
#include "results/sequences.h"
#include "results/workload/labels.h"

namespace gpuvet {
namespace {

using Cells = std::vector<std::string>;

constexpr const char* layers_table = "layers";

std::string integer_cell(const std::optional<std::int64_t>& value) {
  return value ? std::to_string(*value) : "";
}

/// A table with only its heading: the run's name, `before`, the metrics' labels, and `after`.
TextTable start_table(const Run& run, Cells before, const std::vector<Metric>& metrics,
                      const Cells& after) {
  before.insert(before.begin(), run.label + (run.stack().simulated ? " (simulated)" : ""));
  for (const Metric& metric : metrics) {
    before.emplace_back(metric.label);
  }
  append_all(before, after);
  return {before};
}

TextTable finish_table(TextTable table) {
  for (Cells& row : table) {
    row.resize(table.front().size());
  }
  return table.size() > 1 ? without_empty_columns(std::move(table)) : TextTable{};
}

void append_metrics(Cells& row, const std::vector<Metric>& metrics, const MetricSource& source) {
  for (const Metric& metric : metrics) {
    const std::optional<double> value = metric.value(source);
    row.push_back(value ? metric.format(*value) : "");
  }
}

bool has_throughput(const Measurement& measurement) {
  return measurement.flops > 0 && measurement.is_plain_gemm() && measurement.check.is_applicable();
}

/// Such as "794500 (74%)".
std::string throughput_cell(const Measurement& gemm, const Run& run) {
  const std::optional<double> percent = percent_of_peak(gemm, run);
  return format_rate(throughput_of(gemm).median) +
         (percent ? " (" + format_percent(*percent) + "%)" : "");
}

/// Decoding is limited by memory, and a prompt by arithmetic. Such as "412 (116)".
std::string layer_cell(const Measurement& layer) {
  return fmt::format("{} ({})", format_rate(throughput_of(layer).median),
                     format_rate(layer.bytes_moved() / median_time(layer)));
}

/// The name of the table that has this timing: its type, or "layers".
std::string table_of(const Measurement& gemm) {
  return is_layer(gemm) ? layers_table : gemm.dtype;
}

/// Each row is a shape's label, followed by a cell for each run.
TextTable throughput_rows(const std::vector<const Run*>& runs, const std::string& name) {
  TextTable rows;
  std::map<std::string, std::size_t> row_of_id;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    for (const Measurement& gemm : runs[i]->measurements) {
      if (has_throughput(gemm) && table_of(gemm) == name) {
        const auto [place, is_new] = row_of_id.try_emplace(gemm.check.id, rows.size());
        Cells& row = is_new ? rows.emplace_back(runs.size() + 1, "-") : rows[place->second];
        row[0] = (is_layer(gemm) ? fmt::format("{:<6}", gemm.dtype) : "") + shape_label(gemm);
        row[i + 1] = gemm.samples.empty() ? std::string(name_of(gemm.check.outcome))
                     : is_layer(gemm)     ? layer_cell(gemm)
                                          : throughput_cell(gemm, *runs[i]);
      }
    }
  }
  return rows;
}

std::string throughput_table(const Result& result, const std::string& name) {
  const bool of_layers = name == layers_table;
  std::vector<const Run*> runs = transformed(result.runs, [](const Run& run) { return &run; });
  std::erase_if(runs, [&](const Run* run) { return has_layers(*run) != of_layers; });
  TextTable table = throughput_rows(runs, name);
  if (std::ranges::all_of(table, [&](const Cells& row) {
        return std::count(row.begin() + 1, row.end(), "skipped") == std::ssize(runs);
      })) {
    return fmt::format("\n{}: every shape was skipped\n", name);
  }
  table.insert(table.begin(), {fmt::format("{} GFLOP/s{}{}", name, of_layers ? " (GB/s)" : "",
                                           result.simulated ? " (simulated)" : "")});
  append_all(table[0], transformed(runs, [](const Run* run) { return run->label; }));
  const std::string note = shorten_for_terminal(table, result);
  std::vector<std::size_t> widths(table[0].size(), 8);
  for (const Cells& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], row[i].size());
    }
  }
  std::string text;
  for (const Cells& row : table) {
    text += fmt::format("\n{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) {
      text += fmt::format("{:>{}}", row[i], widths[i] + 2);
    }
  }
  return text + '\n' + note;
}

}  // namespace

std::string shorten_for_terminal(TextTable& table, const Result& result) {
  constexpr std::size_t max_rows = 40;
  const std::size_t hidden = result.settings.workload.empty() ? 0 : keep_first(table, 1 + max_rows);
  return hidden > 0 ? fmt::format("... and {}, which are in the reports of this result\n",
                                  count_of(hidden, "more row"))
                    : "";
}

bool is_layer(const Measurement& gemm) {
  return std::ranges::any_of(weight_formats, [&](const WeightFormat& format) {
    return name_of(format.dtype) == gemm.dtype;
  });
}

bool has_layers(const Run& run) {
  return std::ranges::any_of(run.measurements, [](const Measurement& gemm) {
    return is_layer(gemm) && gemm.check.is_applicable();
  });
}

std::string describe_algorithms(const Measurement& gemm) {
  return join(transformed(gemm.algorithms,
                          [](const AlgorithmRecord& algorithm) {
                            const auto& [name, rank, workspace] = algorithm;
                            return name + (rank > 1 ? fmt::format(" (choice {})", rank) : "") +
                                   (workspace > 0 ? ", workspace " +
                                                        format_bytes(static_cast<double>(workspace))
                                                  : "");
                          }),
              " or ");
}

TextTable tabulate_timings(const Run& run, const std::vector<Run>& runs) {
  const std::vector<Metric> metrics = metrics_for(metric_output::gemm_table);
  TextTable table =
      start_table(run, {"cache"}, metrics, {has_layers(run) ? "weights in" : "algorithm"});
  for (const Measurement& gemm : run.measurements) {
    if (gemm.is_plain_gemm() && !gemm.samples.empty()) {
      table.push_back({short_id(gemm.check.id.substr(gemm_prefix.size())), gemm.cache_mode});
      append_metrics(table.back(), metrics, {gemm, run, runs});
      table.back().push_back(describe_algorithms(gemm));
    }
  }
  return finish_table(std::move(table));
}

TextTable tabulate_probes(const Run& run, const std::vector<Run>& runs) {
  const std::vector<Metric> metrics = metrics_for(metric_output::probe_table);
  TextTable table = start_table(
      run, {}, metrics,
      {"threads", "regs", "shared", "SMs", "model blocks", "driver blocks", "limited by"});
  for (const Measurement& probe : run.measurements) {
    if (probe.is_plain_gemm()) {
      continue;
    }
    Cells& row = table.emplace_back(Cells{probe.check.id});
    append_metrics(row, metrics, {probe, run, runs});
    if (probe.samples.empty()) {
      row[1] = name_of(probe.check.outcome);
    }
    if (const std::optional<OccupancyRecord>& launch = probe.occupancy) {
      // The number of multiprocessors is useful only beside the number of blocks on each.
      const bool has_blocks = launch->predicted_blocks || launch->reported_blocks;
      append_all(row, {std::to_string(launch->threads), integer_cell(launch->registers),
                       std::to_string(launch->shared_bytes),
                       has_blocks ? integer_cell(launch->multiprocessors) : "",
                       integer_cell(launch->predicted_blocks),
                       integer_cell(launch->reported_blocks), join(launch->limited_by, ", ")});
    }
  }
  return finish_table(std::move(table));
}

TextTable tabulate_kernels(const Run& run) {
  TextTable table = start_table(
      run, {}, {}, {"built for", "from", "compiler", "registers", "shared bytes", "spill bytes"});
  for (const KernelRecord& kernel : run.kernels) {
    table.push_back({kernel.name, kernel.architecture, kernel.origin, kernel.compiler,
                     integer_cell(kernel.registers), integer_cell(kernel.shared_bytes),
                     integer_cell(kernel.spill_bytes)});
  }
  return finish_table(std::move(table));
}

std::string describe_throughput(const Result& result) {
  std::vector<std::string> tables;
  bool has_peak = false;
  for (const Run& run : result.runs) {
    for (const Measurement& gemm : run.measurements) {
      if (has_throughput(gemm)) {
        append_new(tables, table_of(gemm));
        has_peak = has_peak || percent_of_peak(gemm, run).has_value();
      }
    }
  }
  return join(transformed(tables, [&](auto& name) { return throughput_table(result, name); }), "") +
         (has_peak ? "\nEach percentage is a share of the GPU's modelled peak.\n" : "");
}

}  // namespace gpuvet
