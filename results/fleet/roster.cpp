#include <algorithm>

#include <fmt/format.h>

#include "core/error.h"
#include "core/text/text.h"
#include "model/shapes_file/table_text.h"
#include "results/fleet/fleet.h"

namespace gpuvet::fleet {
namespace {

constexpr std::size_t max_roster_bytes = 4 << 20;

std::string without_domain(const std::string& name) {
  return name.substr(0, name.find('.'));
}

std::set<std::string> parse_roster(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == ',' || c == ';'; }, ' ');
  std::set<std::string> names;
  for (const auto& [line, cells] : split_table(text, ' ')) {
    for (const std::string& name : cells) {
      if (name.starts_with('#')) {
        break;
      }
      if (name.find_first_of("[]") != std::string::npos) {
        throw UsageError(fmt::format(
            "line {}: '{}' is a range; expand it with `scontrol show hostnames`", line, name));
      }
      names.insert(name);
    }
  }
  names.erase("");
  if (names.empty()) {
    throw UsageError("it names no node");
  }
  return names;
}

}  // namespace

std::set<std::string> read_roster(const fs::path& path) {
  const std::string bytes = read_file(path, max_roster_bytes);
  try {
    return parse_roster(decode_text(bytes));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

std::vector<std::string> missing_nodes(const std::set<std::string>& roster,
                                       const std::set<std::string>& reporting) {
  std::set<std::string> whole;
  std::set<std::string> shortened;
  for (const std::string& node : reporting) {
    whole.insert(to_lower(node));
    shortened.insert(without_domain(to_lower(node)));
  }
  std::vector<std::string> absent;
  std::ranges::copy_if(roster, std::back_inserter(absent), [&](const std::string& expected) {
    const std::string name = to_lower(expected);
    return !whole.contains(name) && !shortened.contains(name) &&
           !whole.contains(without_domain(name));
  });
  return absent;
}

}  // namespace gpuvet::fleet
