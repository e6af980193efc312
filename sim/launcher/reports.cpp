#include "sim/launcher/reports.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/text/text.h"
#include "sim/scenario/root_layout.h"

namespace gpuvet::sim {
namespace {

using TaggedLines = std::map<std::string, std::vector<std::string>>;

/// Detects a CUDA ordinal used as an NVML index. The engine cannot check this at exit, because some
/// programs, such as Go's, run no exit handlers.
void add_mixed_indices(TaggedLines& lines, std::vector<std::string>& misuses) {
  const auto has = [&](const char* tag, const std::string& text) {
    return std::ranges::count(lines[tag], text) != 0;
  };
  for (const std::string& pair : lines[root_layout::renumbered_tag]) {
    const std::vector<std::string> numbers = split(pair, ' ');
    if (has(root_layout::indexed_tag, numbers.front()) &&
        !lines[root_layout::queried_tag].empty() &&
        !has(root_layout::queried_tag, numbers.back())) {
      misuses.push_back(
          fmt::format("nvmlDeviceGetHandleByIndex_v2: NVML's device {0} is another GPU "
                      "than CUDA's device {0}; match them by UUID or PCI bus id",
                      numbers.front()));
    }
  }
}

ProcessReport parse_report(std::string_view contents) {
  ProcessReport report;
  TaggedLines lines;
  for (const std::string& line : split(contents, '\n')) {
    const std::string tag = line.substr(0, line.find(' '));
    const std::string text(trim(std::string_view(line).substr(tag.size())));
    if (tag == root_layout::process_tag) {
      report.process = text;
    } else if (tag == root_layout::call_tag || tag == root_layout::error_tag) {
      report.trace.push_back({tag == root_layout::call_tag, text});
    } else {
      lines[tag].push_back(text);
    }
  }
  report.counted = lines.contains(root_layout::counted_tag);
  report.misuses = lines[root_layout::misuse_tag];
  report.leaks = lines[root_layout::leak_tag];
  report.unsimulated_calls = lines[root_layout::unsimulated_tag];
  add_mixed_indices(lines, report.misuses);
  return report;
}

}  // namespace

std::vector<ProcessReport> read_reports(const fs::path& folder) {
  std::vector<ProcessReport> reports;
  for (const fs::path& path : list_folder(folder)) {
    reports.push_back(parse_report(read_file(path, SIZE_MAX)));
  }
  return reports;
}

}  // namespace gpuvet::sim
