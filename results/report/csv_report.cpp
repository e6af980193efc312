#include <unordered_map>

#include "core/lists.h"
#include "core/text/csv.h"
#include "model/result/id_parsing.h"
#include "model/result/metrics.h"
#include "results/report/prices.h"
#include "results/report/report.h"
#include "results/sequences.h"
#include "results/terminal/health_text.h"
#include "results/terminal/tables.h"
#include "results/workload/sentences.h"

namespace gpuvet {
namespace {

/// Users' scripts depend on the names and order of these columns. New metrics follow them.
constexpr std::string_view fixed_csv_columns =
    "target,device,kind,simulated,libraries,kernel_driver,host,date,id,dtype,outcome,disqualified,"
    "message,shape,math_mode,cache_mode,algorithm,rounds,microseconds,gflops,gflops_low,"
    "gflops_high,picojoules_per_flop,in_summary,against,speedup,speedup_low,speedup_high,method,"
    "inputs,checked_share,peak_percent";

/// These come next, and are fixed too. They are empty unless a row belongs to a workload.
constexpr std::string_view workload_csv_columns =
    "workload,part,name,count,time_share,microseconds_low,microseconds_high,covered_share";

/// Cells by column name. An absent cell is empty.
using CsvRow = std::map<std::string, std::string>;

std::string number_cell(double value) {
  return fmt::format("{:.6g}", value);
}

/// The speed-up cells of each timing that is in a comparison group.
std::unordered_map<const Measurement*, CsvRow> speedup_cells(const Report& report) {
  std::unordered_map<const Measurement*, CsvRow> all;
  for (const ComparisonGroup& group : report.groups) {
    for (const ComparisonGroup::Row& row : group.rows) {
      const auto& reference = row.timings[group.reference];
      for (const auto& timing : row.timings) {
        if (!timing) {
          continue;
        }
        CsvRow& cells =
            all[timing->measurement] = {{"in_summary", fmt::to_string(row.is_common())}};
        if (reference) {
          const Speedup speedup =
              &timing == &reference ? Speedup{} : Speedup::of(timing->rate, reference->rate);
          cells.insert({{"against", text_cell(report.entry_of(group, group.reference).name())},
                        {"speedup", number_cell(speedup.ratio)},
                        {"speedup_low", number_cell(speedup.low)},
                        {"speedup_high", number_cell(speedup.high)}});
        }
      }
    }
  }
  return all;
}

CsvRow check_cells(const ReportEntry& entry, const CaseResult& check) {
  const auto& [device, stack] = entry.run.device_stack;
  const std::string dtype = dtype_in_id(check.id);
  return {{"target", text_cell(entry.name())},
          {"device", text_cell(device.name)},
          {"kind", text_cell(name_of(device.kind))},
          {"simulated", fmt::to_string(entry.is_simulated())},
          {"libraries", text_cell(describe_versions(stack))},
          {"kernel_driver", text_cell(stack.kernel_driver)},
          {"host", text_cell(entry.result().context.host_name)},
          {"date", text_cell(entry.result().context.date)},
          {"id", text_cell(check.id)},
          {"dtype", dtype},
          {"outcome", text_cell(name_of(check.outcome))},
          {"disqualified", fmt::to_string(entry.disqualifying_finding(dtype) != nullptr)},
          {"message", text_cell(first_line(check.message))}};
}

CsvRow timing_cells(const ReportEntry& entry, const Measurement& timing) {
  CsvRow cells = check_cells(entry, timing.check);
  cells.insert({{"shape", text_cell(timing.shape)},
                {"math_mode", text_cell(timing.math_mode)},
                {"cache_mode", text_cell(timing.cache_mode)},
                {"algorithm", text_cell(describe_algorithms(timing))},
                {"in_summary", "false"},
                {"method", text_cell(timing.method)},
                {"inputs", text_cell(timing.inputs)}});
  for (const Metric& metric : metrics_for(metric_output::csv)) {
    if (const std::optional<double> value = entry.value_of(metric, timing)) {
      cells[metric.key] = number_cell(*value);
    }
  }
  if (entry.price && !timing.samples.empty() && timing.flops > 0) {
    cells["price_per_hour"] = number_cell(*entry.price);
    cells["petaflop_per_cost"] =
        number_cell(petaflop_per_cost(entry, throughput_of(timing).median).value());
  }
  return cells;
}

/// The lines of an entry's totals, and the cells that they add to the line of each timing.
struct WorkloadCells {
  std::vector<CsvRow> totals;
  std::map<std::string, std::vector<CsvRow>> of_timing;  // By id. An element for each part.

  void add(const ReportEntry& entry, const RunConfig& settings, const EntryTotal& one) {
    const Total& total = one.total;
    const CsvRow place{{"workload", text_cell(settings.shapes_file)},
                       {"part", text_cell(total.part)}};
    const auto [time, interval] = total.time();
    CsvRow& cells = totals.emplace_back(place);
    cells.insert({{"dtype", ""},
                  {"message", text_cell(describe_total(total))},
                  {"in_summary", fmt::to_string(one.why_unranked.empty())},
                  {"rounds", fmt::to_string(total.timing.samples.size())},
                  {"microseconds", number_cell(time / 1e3)},
                  {"microseconds_low", interval ? number_cell(interval->low / 1e3) : ""},
                  {"microseconds_high", interval ? number_cell(interval->high / 1e3) : ""},
                  {"count", fmt::format("{:.0f}", total.coverage.calls)},
                  {"covered_share", number_cell(total.coverage.flops_share())}});
    cells.merge(check_cells(entry, total.timing.check));
    for (const TimedRow& row : total.rows) {
      add_row(place, row.gemm)["time_share"] = number_cell(row.share);
    }
    for (const Gap& gap : total.coverage.gaps) {
      for (const CountedGemm& gemm : gap.rows) {
        add_row(place, gemm);
      }
    }
  }

  CsvRow& add_row(const CsvRow& place, const CountedGemm& gemm) {
    CsvRow& cells = of_timing[timing_id_of(gemm)].emplace_back(place);
    cells.insert({{"name", text_cell(gemm.name)}, {"count", fmt::format("{:.0f}", gemm.calls)}});
    return cells;
  }
};

WorkloadCells workload_cells(const Report& report, const ReportEntry& entry) {
  WorkloadCells cells;
  for (const ReportedWorkload& workload : report.workloads) {
    for (const TotalRanking& ranking : workload.rankings) {
      for (const EntryTotal& one : ranking) {
        if (&report.entries[one.entry] == &entry) {
          cells.add(entry, workload.result->settings, one);
        }
      }
    }
  }
  return cells;
}

/// The health checks that did not simply pass. Each has the date of its own result.
std::vector<CsvRow> health_rows(const ReportEntry& entry) {
  std::vector<CsvRow> rows;
  for (const auto& [result, run] : entry.sources) {
    for (const CaseResult& check : run->health.checks) {
      const bool is_pass = check.outcome == Outcome::passed;
      if (!check.is_applicable() || (is_pass && check.left_out.empty())) {
        continue;
      }
      CsvRow& cells = rows.emplace_back(check_cells(entry, check));
      cells["date"] = text_cell(result->context.date);
      if (is_pass || check.skip_reason == SkipReason::unknown) {
        cells["message"] =
            text_cell(fmt::format("{}: {}", health_outcome_name(check),
                                  first_line(is_pass ? check.left_out : check.message)));
      }
    }
  }
  return rows;
}

}  // namespace

std::string csv_report(const Report& report) {
  std::vector<std::string> columns = split(fixed_csv_columns, ',');
  append_all(columns, split(workload_csv_columns, ','));
  for (const Metric& metric : metrics_for(metric_output::csv)) {
    append_new(columns, std::string(metric.key));
  }
  if (std::ranges::any_of(report.entries, [](auto& entry) { return entry.price.has_value(); })) {
    append_all(columns, {"price_per_hour", "petaflop_per_cost"});
  }
  const auto line = [&](CsvRow cells) {
    return join(transformed(columns, [&](auto& name) { return cells[name]; }), ",") + "\r\n";
  };
  auto speedups = speedup_cells(report);
  std::string text = join(columns, ",") + "\r\n";
  for (const ReportEntry& entry : report.entries) {
    WorkloadCells workload = workload_cells(report, entry);
    text += join(transformed(workload.totals, line), "");
    for (const Measurement& timing : entry.run.measurements) {
      CsvRow cells = std::move(speedups[&timing]);
      cells.merge(timing_cells(entry, timing));  // The cells that are already there win.
      std::vector<CsvRow>& parts = workload.of_timing[timing.check.id];
      parts.resize(std::max<std::size_t>(parts.size(), 1));
      for (CsvRow& part : parts) {
        part.insert(cells.begin(), cells.end());
        text += line(std::move(part));
      }
    }
    for (const CaseResult& check : entry.run.cases) {
      text += has_failed(check) ? line(check_cells(entry, check)) : "";
    }
    text += join(transformed(health_rows(entry), line), "");
  }
  return text;
}

}  // namespace gpuvet
