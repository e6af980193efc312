#include "cli/words.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "cli/commands.h"
#include "core/text/text.h"
#include "model/shapes_file/shapes_file.h"

namespace gpuvet::cli {
namespace {

double positive_number(const std::string& text, std::string_view what) {
  const double number = parse_number(text).value_or(0);
  if (number <= 0) {
    throw UsageError(fmt::format("bad {} '{}': give a number above 0", what, text));
  }
  return number;
}

double percentage(const std::string& text, std::string_view what) {
  return positive_number(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)), what);
}

void interpret_conformance(Words& words, Invocation& invocation) {
  ConformRequest& request = invocation.conformance;
  request.tier = parse_enum<Tier>(words.tier, "tier");
  if (invocation.command == run || invocation.command == conform || invocation.command == bench ||
      invocation.command == bisect) {
    request.waivers = load_waivers(words.waivers);
  }
  for (const std::string& file : words.waivers.files) {
    request.replay_flags.push_back("--waivers=" + fs::absolute(file).string());
  }
  if (words.waivers.none) {
    request.replay_flags = {"--no-waivers"};
  }
  if (!words.timeout.empty()) {
    request.replay_flags.push_back("--timeout=" + words.timeout);
  }
  if (!names_shape_sets(words.shape_set)) {
    request.replay_flags.push_back("--shapes=" + fs::absolute(words.shape_set).string());
    request.problems = read_shapes_file(std::exchange(words.shape_set, "default"));
  }
  if (!words.case_id.empty()) {
    request.tier = Tier::full;  // Which has every case.
    request.filter = words.case_id;
  } else if (!words.filter.empty()) {
    const bool is_pattern = words.filter.find_first_of("*?") != std::string::npos;
    request.filter = is_pattern ? words.filter : fmt::format("*{}*", words.filter);
  }
}

void interpret_sweep(const Words& words, Invocation& invocation) {
  SweepRequest& request = invocation.sweep;
  invocation.targets.sweep =
      words.sweep.empty() ? SweepKind::gemm : parse_enum<SweepKind>(words.sweep, "sweep");
  invocation.targets.will_time = invocation.command != doctor && invocation.command != conform;
  if (invocation.targets.sweep != SweepKind::gemm && !words.gemms.empty()) {
    throw UsageError(
        fmt::format("the {} sweep takes neither --shape nor --dtype nor --layout", words.sweep));
  }
  request.gemms = words.gemms.interpret(words.shape_set, invocation.conformance.problems);
  request.all_layouts = std::ranges::any_of(
      words.gemms.layouts, [](const std::string& word) { return to_lower(word) == "all"; });
  for (const std::string& word : words.gemms.dtypes) {
    if (word == "all") {
      request.all_types = true;
      continue;
    }
    const GemmChoice alone = GemmWords{.dtypes = {word}}.interpret("default", {});
    for (const DType type : alone.dtypes) {
      request.named_types[std::string(name_of(type))] = word;
    }
  }
  if (!words.precision.empty()) {
    request.precision_percent = percentage(words.precision, "precision");
  }
  if (!words.budget.empty()) {
    request.budget = Seconds(parse_number(words.budget).value_or(-1));
    if (request.budget < Seconds(0)) {
      throw UsageError(
          fmt::format("bad budget '{}': give a number of seconds, or 0", words.budget));
    }
  }
  request.waivers = invocation.conformance.waivers;
  const bool is_default_run = invocation.command == run && words.gemms.empty() &&
                              words.shape_set == "default" && request.gemms.problems.empty();
  request.short_sweeps = is_default_run && words.sweep.empty();
  request.aims_for_default_time =
      is_default_run && !request.budget && words.precision.empty() && !invocation.time_limit;
}

DriverSettings drivers_of_side(const Words& words, std::size_t side) {
  DriverWords own = words.drivers;
  if (!words.cuda_libs[side].empty()) {
    own.cuda_lib = words.cuda_libs[side];
  }
  if (!words.rocm_libs[side].empty()) {
    own.rocm_lib = words.rocm_libs[side];
  }
  return own.interpret(current_environment());
}

}  // namespace

void interpret(Words words, Invocation& invocation) {
  invocation.targets = {words.targets.empty() ? targets_in_environment() : words.targets,
                        DeviceSelector(words.device), parse_requirements(join(words.require, ",")),
                        words.drivers.interpret(current_environment()), words.call_log};
  invocation.conformance.call_log = words.call_log;
  invocation.seed = parse_seed(words.seed);
  if (!words.timeout.empty()) {
    invocation.timeout = Seconds(positive_number(words.timeout, "timeout"));
  }
  if (!words.time_limit.empty()) {
    invocation.time_limit = Seconds(positive_number(words.time_limit, "time limit"));
  }
  if (!words.jobs.empty()) {
    invocation.targets.jobs = parse_integer(words.jobs).value_or(0);
    if (invocation.targets.jobs < 1) {
      throw UsageError(
          fmt::format("bad number of jobs '{}': give a whole number above 0", words.jobs));
    }
  }
  if (!words.threshold.empty()) {
    invocation.threshold_percent = percentage(words.threshold, "threshold");
  }
  invocation.sides = {drivers_of_side(words, 0), drivers_of_side(words, 1)};
  invocation.bisect_for = parse_enum<BisectFor>(words.bisect_for, "--for");
  invocation.out = words.out;
  invocation.baselines = words.baselines;
  invocation.files.assign(words.files.begin(), words.files.end());
  interpret_conformance(words, invocation);
  interpret_sweep(words, invocation);
}

}  // namespace gpuvet::cli
