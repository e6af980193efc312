#pragma once

#include <string>

namespace gpuvet {

/// In `pattern`, '*' matches any text and '?' any character. No other character is special.
bool matches_pattern(const std::string& pattern, const std::string& name);

/// `filter` has GoogleTest's syntax: patterns joined by ':', optionally followed by '-' and the
/// patterns to exclude.
bool matches_filter(const std::string& filter, const std::string& name);

}  // namespace gpuvet
