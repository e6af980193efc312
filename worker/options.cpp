#include "worker/options.h"

#include <iostream>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "model/problem_id.h"
#include "model/shapes_file/shapes_file.h"
#include "worker/registry.h"

namespace gpuvet {
namespace {

/// The flags that need more parsing than CLI11's, as they were typed.
struct Words {
  std::string target;
  std::string device = "all";
  std::vector<std::string> require;
  DriverWords drivers;
  std::string seed = "1";
  std::string tier = "quick";
  std::string sweep = "gemm";
  std::string shape_set = "default";
  GemmWords gemms;
  std::vector<std::string> problems;
  WaiverChoice waivers;
  std::vector<std::string> known;  // Each is the text of a waiver file.
};

void add_common_flags(CLI::App& app, Words& words, WorkerOptions& options) {
  app.add_option("--target", words.target,
                 "NAME[@PATH]; by default GPUVET_TARGET, the GPU's library, or eigen");
  app.add_option("--device", words.device, "INDEX, UUID or all")->envname("GPUVET_DEVICE");
  app.add_option("--require", words.require, "PLATFORM[:COUNT] that must be usable")
      ->envname("GPUVET_REQUIRE");
  words.drivers.add_flags(app);
  app.add_option("--seed", words.seed, "Seed of the random inputs")->envname("GPUVET_SEED");
  app.add_flag("--if-available", options.if_available,
               "Exit 77, not 3, if the target is unusable, not required, and has no GPU here");
  app.add_option("--channel", options.channel)->group("");
  app.add_option("--resume-after", options.resume_after)->group("");
  app.add_option("--skip", options.skip)->group("");
}

/// Never for a sweep, whose times it would spoil.
void add_call_log_flag(CLI::App& app, WorkerOptions& options) {
  app.add_option("--call-log", options.call_log, "A folder for a log of the vendor's calls");
}

/// Returns the beginning of the flags that belong to the role's framework.
std::string add_role_flags(Role role, CLI::App& app, Words& words, WorkerOptions& options) {
  switch (role) {
    case Role::probe:
      app.description("Loads one target and opens its devices. `gpuvet doctor` runs it.");
      app.add_flag("--catalog", options.list)->group("");
      app.add_flag("--list-gpus", options.list_gpus)->group("");
      app.add_option("--api", options.api)->group("");
      app.add_flag("--trial-gemm", options.trial_gemm)->group("");
      app.add_flag("--read-setup", options.read_setup)->group("");
      add_call_log_flag(app, options);
      return "";
    case Role::conformance:
      app.description("gpuvet's conformance suites. Takes GoogleTest's --gtest_* flags too.");
      app.add_option("--tier", words.tier, "quick or full")->envname("GPUVET_TIER");
      app.add_option("--suite", options.suite, "Run only this suite");
      app.add_option("--shapes", words.shape_set, "A CSV or JSON file of further shapes to check")
          ->envname("GPUVET_SHAPES");
      words.waivers.add_flags(app);
      app.add_option("--problem", words.problems)->group("");
      app.add_option("--jobs", options.jobs)->group("");
      app.add_option("--known", words.known)->group("");
      app.add_option("--first-problem", options.resumption.first_problem)->group("");
      app.add_option("--restarts", options.resumption.restarts)->group("");
      app.add_flag("--out-of-time", options.resumption.is_out_of_time)->group("");
      app.add_flag("--list-suites", options.list, "Print each target and suite that CTest runs");
      add_call_log_flag(app, options);
      return "--gtest_";
    case Role::bench:
      app.description(
          "gpuvet's sweeps, on the first device that matches. Takes Google Benchmark's "
          "--benchmark_* flags too.");
      app.add_option("--sweep", words.sweep, "gemm (the default), occupancy or driver");
      app.add_option("--shapes", words.shape_set, "Sets such as llm,square; or a CSV or JSON file")
          ->envname("GPUVET_SHAPES");
      words.gemms.add_flags(app);
      app.add_flag("--serve", options.serve)->group("");
      app.add_flag("--energy", options.energy)->group("");
      app.add_flag("--short-sweeps", options.short_sweeps)->group("");
      app.add_option("--peers", options.peers)->group("");
      return "--benchmark_";
  }
  return "";
}

std::string default_target(const WorkerOptions& options) {
  const bool needs_own_kernels = options.sweep != SweepKind::gemm;
  const std::vector<Requirement> requirements = with_pins(options.requirements, options.drivers);
  const std::vector<std::string> named = targets_in_environment();
  if (named.size() > 1) {
    throw UsageError("GPUVET_TARGET names several targets: choose one with --target");
  }
  if (named.size() == 1) {
    return named.front();
  }
  const LoadContext context{current_environment()};
  const auto wanted = std::ranges::find_if(all_targets(), [&](const Target& target) {
    return target.own_kernels == needs_own_kernels &&
           (requirements.empty() ? has_gpu_nodes(target, context)
                                 : required_devices(requirements, target.platform) > 0);
  });
  return wanted != all_targets().end() ? wanted->name : needs_own_kernels ? "tile-opencl" : "eigen";
}

std::vector<Waiver> waivers_of(const Words& words, bool is_supervised) {
  std::vector<Waiver> waivers = is_supervised ? std::vector<Waiver>{} : load_waivers(words.waivers);
  for (const std::string& known : words.known) {
    append_all(waivers, parse_waivers(known));
  }
  return waivers;
}

std::vector<std::string> replay_flags_of(const Words& words) {
  std::vector<std::string> flags;
  if (words.waivers.none) {
    flags.emplace_back("--no-waivers");
  } else {
    for (const std::string& file : words.waivers.files) {
      flags.push_back("--waivers=" + fs::absolute(file).string());
    }
  }
  if (!names_shape_sets(words.shape_set)) {
    flags.push_back("--shapes=" + fs::absolute(words.shape_set).string());
  }
  return flags;
}

/// For tile-cuda and tile-hip, @PATH does what --cuda-lib and --rocm-lib do, and overrules them.
void pin_driver_of_own_kernels(WorkerOptions& options) {
  const Target& target = target_named(options.target.name);
  const fs::path pin = options.target.pin;
  if (target.own_kernels && target.platform != Platform::opencl && !pin.empty()) {
    std::error_code ignored;
    (target.platform == Platform::cuda ? options.drivers.cuda_lib : options.drivers.rocm_lib) =
        fs::is_regular_file(pin, ignored) ? pin.parent_path() : pin;
  }
}

void interpret(const Words& words, WorkerOptions& options) {
  options.sweep = parse_enum<SweepKind>(words.sweep, "sweep");
  options.requirements = parse_requirements(join(words.require, ","));
  options.drivers = words.drivers.interpret(current_environment());
  options.target = parse_target(!words.target.empty() ? words.target
                                : options.list        ? "eigen"
                                                      : default_target(options),
                                target_names());
  options.device = DeviceSelector(words.device);
  pin_driver_of_own_kernels(options);

  // A list needs no driver, and each test that it names checks the pins itself.
  if (options.list) {
    options.drivers = {};
  }
  options.seed = parse_seed(words.seed);
  options.tier = parse_enum<Tier>(words.tier, "tier");
  const bool names_sets = names_shape_sets(words.shape_set);
  if (!names_sets) {
    options.problems = read_shapes_file(words.shape_set);
  }
  options.gemms = words.gemms.interpret(names_sets ? words.shape_set : "default", options.problems);
  std::ranges::transform(words.problems, std::back_inserter(options.problems), parse_problem);
}

}  // namespace

std::optional<WorkerOptions> parse_worker_options(Role role, int argc, char** argv) {
  CLI::App app;
  app.allow_extras();
  Words words;
  WorkerOptions options;
  add_common_flags(app, words, options);
  const std::string framework_prefix = add_role_flags(role, app, words, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success&) {
    std::cout << app.help();
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  options.framework_arguments = {argv[0]};
  for (const std::string& extra : app.remaining()) {
    if (framework_prefix.empty() || !extra.starts_with(framework_prefix)) {
      throw UsageError(fmt::format("unknown argument '{}'; see --help", extra));
    }
    options.framework_arguments.push_back(extra);
  }
  interpret(words, options);
  if (role == Role::conformance) {
    options.waivers = waivers_of(words, options.channel.has_value());
    options.replay_flags = replay_flags_of(words);
  }
  return options;
}

std::vector<char*> to_argv(std::vector<std::string>& arguments) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) {
    argv.push_back(argument.data());
  }
  argv.push_back(nullptr);
  return argv;
}

}  // namespace gpuvet
