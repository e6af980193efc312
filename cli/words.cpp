#include "cli/words.h"

#include <cmath>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#include "cli/commands.h"
#include "core/lists.h"
#include "core/text.h"
#include "results/shapes_file.h"

namespace gpuvet::cli {
namespace {

double positive_number(const std::string& text, std::string_view what) {
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !std::isfinite(number) || number <= 0) {
    throw UsageError(fmt::format("bad {} '{}': give a number above 0", what, text));
  }
  return number;
}

void interpret_conformance(Words& words, Invocation& invocation) {
  ConformRequest& request = invocation.conformance;
  request.tier = parse_enum<Tier>(words.tier, "tier");
  if (invocation.command == run || invocation.command == conform) {
    request.waivers = load_waivers(words.waivers);
  }
  for (const std::string& file : words.waivers.files) {
    request.replay_flags.push_back("--waivers=" + file);
  }
  if (words.waivers.none) {
    request.replay_flags = {"--no-waivers"};
  }
  if (!words.timeout.empty()) {
    request.replay_flags.push_back("--timeout=" + words.timeout);
  }
  if (!is_shape_set(words.shape_set)) {
    request.replay_flags.push_back("--shapes=" + words.shape_set);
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
  invocation.targets.sweep = parse_enum<SweepKind>(words.sweep, "sweep");
  if (invocation.targets.sweep != SweepKind::gemm &&
      !(words.shapes.empty() && words.dtypes.empty())) {
    throw UsageError(fmt::format("the {} sweep takes neither --shape nor --dtype", words.sweep));
  }
  request.shape_set = parse_enum<ShapeSet>(words.shape_set, "shape set");
  for (const std::string& shape : words.shapes) {
    request.shapes.push_back(parse_shape(shape));
  }
  for (const GemmProblem& problem : invocation.conformance.problems) {
    append_new(request.shapes, problem.shape);
  }
  for (const std::string& dtype : words.dtypes) {
    request.dtypes.push_back(parse_classic_dtype(dtype));
  }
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
  if (words.threshold.ends_with('%')) {
    words.threshold.pop_back();
  }
  if (!words.threshold.empty()) {
    invocation.threshold_percent = positive_number(words.threshold, "threshold");
  }
  invocation.out = words.out;
  invocation.baselines = words.baselines;
  invocation.files.assign(words.files.begin(), words.files.end());
  interpret_conformance(words, invocation);
  interpret_sweep(words, invocation);
}

}  // namespace gpuvet::cli
