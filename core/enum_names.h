#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/error.h"

namespace gpuvet {

template <class Enum, std::size_t Count>
using EnumNames = std::array<std::pair<Enum, std::string_view>, Count>;

/// An enum with a `names_of` overload, which lists its names in flags and files.
template <class Enum>
concept NamedEnum = requires(Enum value) { names_of(value); };

template <NamedEnum Enum>
constexpr std::string_view name_of(Enum value) {
  for (const auto& [candidate, name] : names_of(value)) {
    if (candidate == value) {
      return name;
    }
  }
  return "?";
}

/// Throws UsageError that lists the valid names. `what` says what is being parsed, such as
/// "layout".
template <NamedEnum Enum>
Enum parse_enum(std::string_view text, std::string_view what) {
  std::string known;
  for (const auto& [value, name] : names_of(Enum{})) {
    if (name == text) {
      return value;
    }
    known.append(known.empty() ? "" : ", ").append(name);
  }
  throw UsageError("unknown " + std::string(what) + " '" + std::string(text) +
                   "'; choose from: " + known);
}

}  // namespace gpuvet
