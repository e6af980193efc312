#include "cli/parser.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/run_folder.h"
#include "cli/words.h"

namespace gpuvet::cli {
namespace {

/// An unset shell variable in `--baselines "$STORE"` must not switch the gate off.
std::string not_empty(const std::string& value) {
  return value.empty() ? "the value is empty" : "";
}

class Parser {
 public:
  Parser() {
    app_.set_version_flag("--version", "gpuvet " + gpuvet_version());
    app_.require_subcommand(0, 1);
    app_.footer("Exit codes: 0 PASS, 1 FAIL, 2 bad usage or input, 3 UNAVAILABLE, 4 INCOMPLETE.");
    add_measuring_commands();
    add_live_commands();
    add_result_commands();
    // main() hands these over.
    app_.add_subcommand("occupancy", "Work out a kernel's occupancy, with no device");
    app_.add_subcommand("sim", "Run a program on a simulated GPU stack");
    app_.add_subcommand("exercise", "Run a program under each fault of a simulated GPU stack");
  }

  std::optional<Invocation> parse(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return std::nullopt;
    } catch (const CLI::ParseError& error) {
      clear_run_folder();
      throw UsageError(fmt::format("{}; see --help", error.what()));
    }
    if (invocation_.command == nullptr) {
      throw UsageError("give a command, such as `gpuvet run`; see --help");
    }
    clear_run_folder();
    interpret(words_, invocation_);
    return invocation_;
  }

 private:
  /// Before anything can fail, so that no error leaves an earlier run's PASS in place.
  void clear_run_folder() const {
    const CLI::App* const command = app_.get_subcommand("run");
    if (command->parsed()) {
      const CLI::Option* const out = command->get_option("--out");
      RunFolder(out->empty() ? value_of(current_environment(), out->get_envname())
                             : out->results().back())
          .clear();
    }
  }

  CLI::App& add_command(CLI::App& parent, const char* name, const char* description,
                        ExitCode (*command)(const Invocation&)) {
    CLI::App* const added = commands_.emplace_back(parent.add_subcommand(name, description));
    added->preparse_callback([this, added](std::size_t) { drop_variables_of_all_but(added); });
    return *added->callback([this, command] { invocation_.command = command; });
  }

  /// CLI11 reads every command's variables, and those of the others would overwrite this one's
  /// flags.
  void drop_variables_of_all_but(const CLI::App* chosen) {
    for (CLI::App* command : commands_) {
      for (CLI::Option* option : command->get_options()) {
        option->envname(command == chosen ? option->get_envname() : "");
      }
    }
  }

  static CLI::Option* add(CLI::App& command, const char* name, std::string& word,
                          const char* value_name, const char* description) {
    return command.add_option(name, word, description)->type_name(value_name)->check(not_empty);
  }

  static CLI::Option* add_repeatable(CLI::App& command, const char* name,
                                     std::vector<std::string>& words, const char* value_name,
                                     const char* description) {
    return command.add_option(name, words, description)
        ->type_name(value_name)
        ->allow_extra_args(false)
        ->check(not_empty);
  }

  void add_measuring_commands() {
    CLI::App& whole =
        add_command(app_, "run", "Check, time, compare with the baselines, and report", run);
    add(whole, "--out", words_.out, "DIR", "Where the result and reports go (gpuvet-out)")
        ->envname("GPUVET_OUT");
    CLI::App& doctor_command =
        add_command(app_, "doctor", "Show every library and device, or why not", doctor);
    doctor_command.add_flag("--json", invocation_.json, "Print a result document with no cases");
    CLI::App& conform_command =
        add_command(app_, "conform", "Check GEMM against the reference", conform);
    CLI::App& bench_command =
        add_command(app_, "bench", "Time a sweep: of GEMM shapes, occupancy or the driver", bench);

    for (CLI::App* command : {&whole, &doctor_command, &conform_command, &bench_command}) {
      add_target_flags(*command);
    }
    for (CLI::App* command : {&doctor_command, &conform_command}) {
      add(*command, "--call-log", words_.call_log, "DIR", "Log what each vendor call returned");
    }
    for (CLI::App* command : {&conform_command, &bench_command}) {
      add(*command, "--out", words_.out, "FILE", "Write the result here");
    }
    for (CLI::App* command : {&whole, &conform_command, &bench_command}) {
      add_input_flags(*command);
      add(*command, "--time-limit", words_.time_limit, "SECONDS",
          "Stop then; exit 4 unless everything has run once")
          ->envname("GPUVET_TIME_LIMIT");
      add(*command, "--jobs", words_.jobs, "N", "The most GPUs in use at once (all)")
          ->envname("GPUVET_JOBS");
    }
    add_conformance_flags(whole);
    add_conformance_flags(conform_command);
    words_.waivers.add_flags(bench_command);
    for (CLI::App* command : {&whole, &bench_command}) {
      add_sweep_flags(*command, "The most time for each case, once it has five rounds (2)");
      add(*command, "--precision", words_.precision, "PCT",
          "Stop when each time is known this well (0.5)")
          ->envname("GPUVET_PRECISION");
    }
    add_baselines_flag(whole);
    add_threshold_flag(whole);
    add_strict_flag(whole);
  }

  void add_live_commands() {
    CLI::App& ab_command =
        add_command(app_, "ab", "Time two targets in turns, and judge B against A", ab);
    ab_command.add_option("A_B", words_.targets, "Two targets, each NAME[@PATH]")
        ->required()
        ->expected(2);
    CLI::App& bisect_command = add_command(
        app_, "bisect", "Find the install at which speed or conformance changed", bisect);
    bisect_command
        .add_option("TARGET", words_.targets, "Two or more, each NAME@PATH, the oldest first")
        ->required()
        ->expected(2, -1);
    for (CLI::App* command : {&ab_command, &bisect_command}) {
      add_stack_flags(*command);
      add_input_flags(*command);
      add_sweep_flags(*command, "The most time for each case, once it has eight pairs (3)");
      add_threshold_flag(*command);
    }
    add(ab_command, "--cuda-lib-a", words_.cuda_libs[0], "DIR", "--cuda-lib for A alone");
    add(ab_command, "--cuda-lib-b", words_.cuda_libs[1], "DIR", "--cuda-lib for B alone");
    add(ab_command, "--rocm-lib-a", words_.rocm_libs[0], "DIR", "--rocm-lib for A alone");
    add(ab_command, "--rocm-lib-b", words_.rocm_libs[1], "DIR", "--rocm-lib for B alone");
    add(ab_command, "--out", words_.out, "FILE", "Write the result here");
    add_strict_flag(ab_command);
    add(bisect_command, "--for", words_.bisect_for, "speed|conformance|both",
        "What to follow (both)");
    add_case_flags(bisect_command);
  }

  void add_result_commands() {
    CLI::App& baseline = *app_.add_subcommand("baseline", "Save and list baselines");
    baseline.require_subcommand(1);
    CLI::App& save =
        add_command(baseline, "save", "Make a result's runs the baselines", save_baseline);
    save.add_option("FILE", words_.files, "A result, or the folder of a run")
        ->required()
        ->expected(1);
    add_baselines_flag(save);
    save.add_flag("--force", invocation_.force,
                  "Save a run that failed or was cut short, as after an accepted slowdown");
    add_baselines_flag(add_command(baseline, "list", "Show the saved baselines", list_baselines));

    CLI::App& compare_command =
        add_command(app_, "compare", "Say what changed between two results", compare);
    compare_command
        .add_option(
            "OLD_NEW", words_.files,
            "Two results: files, folders of runs, baseline stores, or Google Benchmark files")
        ->required()
        ->expected(2);
    add_threshold_flag(compare_command);
    add_strict_flag(compare_command);

    CLI::App& history_command =
        add_command(app_, "history", "Name the version at which each step happened", history);
    history_command
        .add_option("DIR", words_.files,
                    "A folder with results at any depth, such as a baseline store")
        ->required()
        ->expected(1);
    add_threshold_flag(history_command);

    CLI::App& fleet_command =
        add_command(app_, "fleet", "Name the odd nodes among many", survey_fleet);
    fleet_command.add_option("DIR", words_.files, "A folder with each node's result, at any depth")
        ->required()
        ->expected(1);
    add(fleet_command, "--expect", invocation_.roster, "FILE",
        "The nodes that must have sent one (DIR/expected.txt)");
    fleet_command.add_flag("--json", invocation_.json, "Print JSON");
    add_threshold_flag(fleet_command);

    CLI::App& report_command =
        add_command(app_, "report", "Compare any number of results in one report", report);
    report_command.add_option("FILE", words_.files, "Results, or folders that hold some")
        ->required();
    add(report_command, "-o,--out", words_.out, "OUT",
        "The report: .html, .md, .csv, or .xml for JUnit")
        ->required();
    add(report_command, "--against", invocation_.against, "TARGET",
        "The one that speed-ups are measured by (the first)");
  }

  void add_target_flags(CLI::App& command) {
    add_repeatable(command, "--target", words_.targets, "NAME[@PATH]",
                   "A library to vet, such as cublas or openblas (Env:GPUVET_TARGET)");
    add_repeatable(command, "--require", words_.require, "cuda|rocm|opencl[:COUNT]",
                   "Exit 3 unless this is usable")
        ->envname("GPUVET_REQUIRE");
    add_stack_flags(command);
  }

  void add_stack_flags(CLI::App& command) {
    add(command, "--device", words_.device, "INDEX|UUID|all", "The devices to use (all)")
        ->envname("GPUVET_DEVICE");
    words_.drivers.add_flags(command);
    add(command, "--timeout", words_.timeout, "SECONDS", "The deadline for each step of a worker")
        ->envname("GPUVET_TIMEOUT");
  }

  void add_input_flags(CLI::App& command) {
    add(command, "--seed", words_.seed, "N", "Seed of the random inputs (1)")
        ->envname("GPUVET_SEED");
    add(command, "--shapes", words_.shape_set, "SETS|FILE",
        "To time, with commas: smoke, cpu, gpu, square, llm, llm-decode, llm-prefill, skinny, "
        "batched, tile-edges. Or a CSV or JSON file, to check and time")
        ->envname("GPUVET_SHAPES");
  }

  void add_case_flags(CLI::App& command) {
    add(command, "--tier", words_.tier, "quick|full", "How much to check (quick)")
        ->envname("GPUVET_TIER");
    CLI::Option* filter = add(command, "--filter", words_.filter, "PATTERN",
                              "Only cases whose id contains this, or matches its * and ?");
    add(command, "--case", words_.case_id, "ID", "Only this case")->excludes(filter);
  }

  void add_conformance_flags(CLI::App& command) {
    add_case_flags(command);
    command.add_flag("--fail-fast", invocation_.conformance.fail_fast, "Stop at the first failure");
    words_.waivers.add_flags(command);
  }

  void add_sweep_flags(CLI::App& command, const char* about_budget) {
    add(command, "--sweep", words_.sweep, "gemm|occupancy|driver", "What to time (gemm)");
    words_.gemms.add_flags(command);
    add(command, "--budget", words_.budget, "SECONDS", about_budget)->envname("GPUVET_BUDGET");
  }

  void add_strict_flag(CLI::App& command) {
    command.add_flag("--strict", invocation_.strict, "An inconclusive timing exits 1 too")
        ->envname("GPUVET_STRICT");
  }

  void add_baselines_flag(CLI::App& command) {
    add(command, "--baselines", words_.baselines, "DIR", "The baseline store (gpuvet-baselines)")
        ->envname("GPUVET_BASELINES");
  }

  void add_threshold_flag(CLI::App& command) {
    add(command, "--threshold", words_.threshold, "PCT", "The slowdown that counts (5)")
        ->envname("GPUVET_THRESHOLD");
  }

  CLI::App app_{"Vets a GPU compute stack: does it load, is it right, and did it change?",
                "gpuvet"};
  std::vector<CLI::App*> commands_;
  Words words_;
  Invocation invocation_;
};

}  // namespace

std::optional<Invocation> parse(int argc, char** argv) {
  return Parser().parse(argc, argv);
}

}  // namespace gpuvet::cli
