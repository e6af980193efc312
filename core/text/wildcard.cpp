#include "core/text/wildcard.h"

#include <algorithm>

#include <fnmatch.h>

#include "core/text/text.h"

namespace gpuvet {
namespace {

bool matches_any(const std::string& patterns, const std::string& name) {
  return std::ranges::any_of(split(patterns, ':'), [&](const std::string& pattern) {
    return matches_pattern(pattern, name);
  });
}

}  // namespace

bool matches_pattern(const std::string& pattern, const std::string& name) {
  const std::string escaped = replace_all(replace_all(pattern, R"(\)", R"(\\)"), "[", R"(\[)");
  return ::fnmatch(escaped.c_str(), name.c_str(), 0) == 0;
}

bool matches_filter(const std::string& filter, const std::string& name) {
  const auto dash = filter.find('-');
  if (dash == std::string::npos) {
    return matches_any(filter, name);
  }
  return (dash == 0 || matches_any(filter.substr(0, dash), name)) &&
         !matches_any(filter.substr(dash + 1), name);
}

}  // namespace gpuvet
