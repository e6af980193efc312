#pragma once

#include <string>

namespace gpuvet {

/// '*' stands for any text and '?' for any character; nothing else is special.
bool matches_pattern(const std::string& pattern, const std::string& name);

/// GoogleTest's filter language: patterns with '*' and '?', joined by ':', and after a '-' the
/// patterns to leave out.
bool matches_filter(const std::string& filter, const std::string& name);

}  // namespace gpuvet
