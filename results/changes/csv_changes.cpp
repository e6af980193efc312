#include <fmt/format.h>

#include "core/text/csv.h"
#include "core/text/text.h"
#include "results/changes/change_report.h"
#include "results/compare/comparison_text.h"
#include "results/sequences.h"

namespace gpuvet {
namespace {

/// Cells by column name. An absent cell is empty.
using ChangeRow = std::map<std::string, std::string>;

std::string six_digits(double value) {
  return fmt::format("{:.6g}", value);
}

ChangeRow merged_cells(ChangeRow row, ChangeRow more) {
  row.merge(more);
  return row;
}

ChangeRow speed_row(const char* kind, const SpeedChange& speed, const std::string& name) {
  ChangeRow row{{"kind", kind},
                {"id", speed.id},
                {"name", name},
                {"outcome", std::string(name_of(speed.verdict))},
                {"message", std::string(name_of(speed.inconclusive_reason))},
                {"ratio", six_digits(speed.time.ratio)}};
  if (speed.times) {
    row["old_microseconds"] = six_digits(speed.times->before / 1000);
    row["new_microseconds"] = six_digits(speed.times->after / 1000);
  }
  if (speed.time.interval) {
    row["ratio_low"] = six_digits(speed.time.interval->low);
    row["ratio_high"] = six_digits(speed.time.interval->high);
  }
  return row;
}

void add_run_rows(const std::string& section, const RunComparison& run,
                  std::vector<ChangeRow>& rows) {
  const ChangeRow shared{{"section", section},
                         {"target", run.label},
                         {"old_software", run.before.software},
                         {"new_software", run.after.software},
                         {"old_date", run.before.date},
                         {"new_date", run.after.date},
                         {"device", run.after.device},
                         {"host", run.after.host}};
  for (const TotalChange& total : run.totals) {
    rows.push_back(merged_cells(speed_row("total", total.speed, total.after.part), shared));
  }
  std::map<std::string, std::string> names = row_names(run);
  for (const SpeedChange& speed : run.speeds) {
    rows.push_back(merged_cells(speed_row("timing", speed, names[speed.id]), shared));
  }
  for (const CheckChange& change : check_changes) {
    for (const CaseResult& check : run.*change.cases) {
      rows.push_back(merged_cells({{"kind", "check"},
                                   {"id", check.id},
                                   {"outcome", change.name},
                                   {"message", std::string(first_line(check.message))}},
                                  shared));
    }
  }
}

/// The old side of a row is the latest earlier version that has the timing.
void add_version_rows(const History& history, std::vector<ChangeRow>& rows) {
  for (std::size_t timing = 0; timing < history.timing_names.size(); ++timing) {
    const Version* before = nullptr;
    for (const Version& version : history.versions) {
      const std::optional<double> time = version.times[timing];
      if (!time) {
        continue;
      }
      ChangeRow row{{"kind", "version"},
                    {"target", history.title},
                    {"id", history.timing_names[timing]},
                    {"new_microseconds", six_digits(*time / 1000)},
                    {"new_software", version.software},
                    {"new_date", version.first_date}};
      if (before != nullptr) {
        row.insert({{"old_microseconds", six_digits(*before->times[timing] / 1000)},
                    {"ratio", six_digits(*time / *before->times[timing])},
                    {"old_software", before->software},
                    {"old_date", before->first_date}});
      }
      rows.push_back(std::move(row));
      before = &version;
    }
  }
}

}  // namespace

std::string csv_changes(const ChangeReport& report) {
  std::vector<ChangeRow> rows;
  if (report.verdict) {
    rows.push_back({{"kind", "verdict"},
                    {"name", report.title},
                    {"outcome", std::string(verdict_word(*report.verdict))},
                    {"message", report.verdict->reason}});
  }
  bool simulated = report.simulated;
  std::string text = std::string(change_columns) + "\r\n";
  const std::vector<std::string> columns = split(change_columns, ',');
  const auto print_rows = [&] {
    for (ChangeRow& row : rows) {
      row["simulated"] = simulated ? "true" : "false";
      // No number here is negative, so text_cell() leaves them all as they are.
      text += join(transformed(columns, [&](auto& name) { return text_cell(row[name]); }), ",") +
              "\r\n";
    }
    rows.clear();
  };
  for (const Defect& defect : report.defects) {
    rows.push_back({{"kind", "failure"},
                    {"name", defect.headline},
                    {"message", std::string(first_line(defect.evidence))}});
  }
  for (const std::string& note : report.notes) {
    rows.push_back({{"kind", "left out"}, {"message", note}});
  }
  print_rows();
  for (const ChangeSection& section : report.sections) {
    if (section.series) {  // A history may have both real and simulated series.
      simulated = section.series->is_simulated;
      add_version_rows(*section.series, rows);
    }
    for (const RunComparison& run : section.runs) {
      add_run_rows(section.title, run, rows);
    }
    print_rows();
  }
  return text;
}

}  // namespace gpuvet
