#include "model/config/flags.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/os/files.h"
#include "core/text/text.h"
#include "model/config/flag_parsers.h"

namespace gpuvet {
namespace {

using namespace command_sets;

template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;

template <NamedEnum Enum>
std::string names_in(std::string_view separator) {
  std::vector<std::string> names;
  for (const auto& entry : names_of(Enum{})) {
    names.emplace_back(entry.second);
  }
  return join(names, separator);
}

/// Returns "cuda|rocm|opencl".
std::string gpu_platform_names() {
  std::vector<std::string> names = split(names_in<Platform>("|"), '|');
  std::erase(names, name_of(Platform::cpu));
  return join(names, "|");
}

template <class T>
T parse_in_range(const Flag& flag, std::string text) {
  if (flag.value == "PCT" && text.ends_with('%')) {
    text.pop_back();
  }
  std::optional<T> number;
  if constexpr (std::is_integral_v<T>) {
    number = parse_integer(trim(text));
  } else {
    number = parse_number(text);
  }
  // Larger integers are inexact in tools that read JSON numbers as doubles.
  constexpr std::int64_t max_exact = std::int64_t{1} << 53;
  const bool is_inexact = std::is_integral_v<T> && number > static_cast<T>(max_exact);
  const auto [min, max] = flag.range;
  if (number && !is_inexact && static_cast<double>(*number) >= min &&
      static_cast<double>(*number) <= max) {
    return *number;
  }
  std::string range = min == FlagRange{}.min ? "above 0" : fmt::format("of {} or more", min);
  if (is_inexact || max != FlagRange{}.max) {
    range = fmt::format("from {:.0f} to {:.0f}", min, std::min<double>(max, max_exact));
  }
  throw UsageError(fmt::format("bad value '{}': give a {}number {}", text,
                               std::is_integral_v<T> ? "whole " : "", range));
}

template <class T>
void parse_value(const Flag& flag, const std::string& text, T& member) {
  if constexpr (Optional<T>) {
    parse_value(flag, text, member.emplace());
    if (flag.omit_default && parse_number(text) == parse_number(flag.default_value)) {
      member.reset();
    }
  } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
    parse_value(flag, text, member.emplace_back());
  } else if constexpr (std::is_same_v<T, std::string>) {
    member = flag.is_path ? fs::absolute(text).string() : text;
  } else if constexpr (std::is_same_v<T, bool>) {
    member = true;
  } else if constexpr (NamedEnum<T>) {
    member = parse_enum<T>(text, "value");
  } else {
    member = parse_in_range<T>(flag, text);
  }
}

template <class T>
std::vector<std::string> format_values(const T& member) {
  if constexpr (Optional<T>) {
    return member ? format_values(*member) : std::vector<std::string>{};
  } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
    return member;
  } else if constexpr (NamedEnum<T>) {
    return {std::string(name_of(member))};
  } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, bool>) {
    return std::vector<std::string>(member == T{} ? 0 : 1, fmt::to_string(member));
  } else {
    return {fmt::to_string(member)};
  }
}

class FlagTable {
 public:
  FlagTable() {
#define GROUP(title) group_ = title;
#define FLAG(member, ...) \
  __VA_OPT__(add([](auto& config) -> auto& { return config.member; }, {__VA_ARGS__});)
#define SETTING(Type, member, ...) FLAG(member, __VA_ARGS__)
#define OPTION(Type, member, ...) FLAG(member, __VA_ARGS__)
#include "model/config/flags.def"
    group_ = "Drivers and kernels";
    for (const Platform platform : pinnable_platforms()) {
      add_pin_flags(platform);
    }
  }

  std::vector<Flag> flags;

 private:
  /// `member` returns a reference to the flag's member of a RunConfig.
  void add(auto member, Flag flag) {
    flag.group = group_;
    flag.is_repeatable &=
        std::is_same_v<decltype(member(std::declval<RunConfig&>())), std::vector<std::string>&>;
    if (!flag.parse) {
      flag.parse = [member, flag](const std::string& text, RunConfig& config) {
        parse_value(flag, text, member(config));
      };
    }
    if (!flag.format) {
      flag.format = [member](const RunConfig& config) { return format_values(member(config)); };
    }
    flags.push_back(std::move(flag));
  }

  void add_pin_flags(Platform platform) {
    const bool takes_file = traits_of(platform).has_driver_manifests;
    const std::string help =
        takes_file ? "Use only the driver that this JSON manifest names"
                   : fmt::format("Load the {} from this folder", traits_of(platform).vendor_driver);
    const char* const value = takes_file ? "FILE" : "DIR";
    add([platform](auto& config) -> auto& { return config.drivers.pins[platform]; },
        {.name = pin_flag(platform),
         .value = value,
         .variable = "GPUVET_" + to_upper(replace_all(pin_flag(platform).substr(2), "-", "_")),
         .help = help,
         .commands = loads_targets,
         .is_path = true,
         .replay = Replay::always});
    for (const int side : {0, 1}) {
      add([platform, side](auto& config) -> auto& { return config.side_pins[side][platform]; },
          {.name = pin_flag(platform) + (side == 0 ? "-a" : "-b"),
           .value = value,
           .help = fmt::format("{}, for {} only", help, side == 0 ? 'A' : 'B'),
           .commands = Cmd::ab,
           .is_path = true});
    }
  }

  std::string group_;
};

}  // namespace

const std::vector<Flag>& all_flags() {
  static const FlagTable table;
  return table.flags;
}

std::string describe(const Flag& flag) {
  std::string help = flag.help + '.';
  if (!flag.default_value.empty() && flag.default_value != "default") {
    help += fmt::format(" Default: {}.", flag.default_value);
  }
  help += flag.is_repeatable ? " Repeatable." : "";
  return flag.variable.empty() ? help : fmt::format("{} [{}]", help, flag.variable);
}

std::vector<std::string> to_arguments(const RunConfig& config, Replay replay) {
  std::vector<std::string> arguments;
  for (const Flag& flag : all_flags()) {
    if (flag.replay != replay) {
      continue;
    }
    for (const std::string& value : flag.format(config)) {
      arguments.push_back(flag.name);
      if (!flag.value.empty()) {
        arguments.push_back(value);
      }
    }
  }
  return arguments;
}

}  // namespace gpuvet
