#include "results/changes/change_file.h"

#include "core/text/text.h"

namespace gpuvet {
namespace {

/// A comment in HTML, XML and Markdown alike. CSV has no comments, so its heading row serves.
constexpr std::string_view last_line = "<!-- A change report by gpuvet -->\n";

using ChangeFormat = std::string (*)(const ChangeReport&);

ChangeFormat change_format_for(const fs::path& file) {
  static const std::map<std::string, ChangeFormat> formats{{".html", html_changes},
                                                           {".htm", html_changes},
                                                           {".md", markdown_changes},
                                                           {".csv", csv_changes},
                                                           {".xml", junit_changes}};
  const auto format = formats.find(to_lower(file.extension().string()));
  return format == formats.end() ? nullptr : format->second;
}

}  // namespace

bool has_change_format(const fs::path& file) {
  return change_format_for(file) != nullptr;
}

void write_change_report(const fs::path& file, const ChangeReport& report) {
  const ChangeFormat format = change_format_for(file);
  write_file_atomically(file, format(report).append(format == csv_changes ? "" : last_line));
}

bool is_change_report(const fs::path& file) {
  try {
    const std::uintmax_t size = fs::file_size(file);
    return size >= last_line.size() &&
           (read_part(file, size - last_line.size(), last_line.size()) == last_line ||
            read_part(file, 0, change_columns.size()) == change_columns);
  } catch (const std::system_error&) {
    return false;  // It is absent, unreadable or not a regular file.
  }
}

}  // namespace gpuvet
