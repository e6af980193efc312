#include "sim/exercise/fault_run.h"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <future>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/os/terminal.h"
#include "core/text/text.h"
#include "sim/hooks/hooks.h"
#include "sim/launcher/staged_machine.h"

namespace gpuvet::sim {
namespace {

constexpr std::size_t kept_output_bytes = 2000;

std::atomic<bool> is_interrupted = false;

void prepend(Environment& environment, const char* variable, const std::string& entry) {
  const std::string earlier = value_of(environment, variable);
  environment[variable] = earlier.empty() ? entry : entry + ':' + earlier;
}

/// Uses a symlink, because LD_PRELOAD cannot hold a space and the install path may contain one.
fs::path stage_hook(const StagedMachine& machine, const char* library) {
  fs::path link = machine.folder() / library;
  if (link.string().find(' ') != std::string::npos) {
    throw UsageError("set TMPDIR to a folder with no space in its path");
  }
  fs::create_symlink(install_prefix() / "lib/gpuvet/sim" / library, link);
  return link;
}

Command watched_command(const StagedMachine& machine, const RunSettings& settings) {
  Command command = machine.command();
  prepend(command.environment, "LD_PRELOAD", stage_hook(machine, hooks::crash_library));
  prepend(command.environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
  if (settings.logs_linker) {
    prepend(command.environment, "LD_AUDIT", stage_hook(machine, hooks::audit_library));
  }
  return command;
}

void run_to_end(const Command& command, Seconds timeout, Observation& observed) {
  std::optional<ChildProcess> child;
  try {
    child.emplace(command, ChildProcess::Kind::foreign);
  } catch (const Error& error) {
    throw UsageError(error.what());  // The user named a program that cannot be started.
  }
  const Stopwatch running;
  while (!observed.status && running.elapsed() < timeout) {
    if (child->wait(Seconds(0.05)) == ChildProcess::Event::ended) {
      observed.status = child->status();
    }
    if (is_interrupted) {
      throw Error(ExitCode::unavailable, "interrupted");
    }
  }
  observed.time = running.elapsed();
  observed.output = child->output();
}

/// Go and AddressSanitizer catch a crash, print one of these lines, and exit with an error code.
std::string crash_in_output(const std::string& output) {
  for (const std::string& line : split(output, '\n')) {
    if (line.starts_with("panic: runtime error:") || line.starts_with("SIGSEGV: segmentation") ||
        line.starts_with("SIGABRT: abort") || line.starts_with("SUMMARY: AddressSanitizer: ")) {
      return line.find("leaked in") == std::string::npos ? line : "";
    }
  }
  return "";
}

Strings find_crashes(const StagedMachine& machine, const Observation& observed,
                     const std::string& program) {
  Strings crashes;
  for (const std::string& line :
       split(try_read_file(machine.folder() / hooks::crash_log).value_or(""), '\n')) {
    if (!line.empty()) {
      append_new(crashes, line.substr(1) + ' ' + ExitStatus{.signal = line[0] - 'A'}.describe());
    }
  }
  if (!crashes.empty() || !observed.status) {
    return crashes;
  }
  const std::string name = fs::path(program).filename();
  if (observed.status->signal != 0) {
    return {name + ' ' + observed.status->describe()};
  }
  if (const ExitStatus inner{.signal = observed.status->code - 128}; inner.crashed()) {
    return {fmt::format("{} {}, as a shell does for a program that {}", name,
                        observed.status->describe(), inner.describe())};
  }
  const std::string line = crash_in_output(observed.output);
  return line.empty() ? Strings{} : Strings{name + " printed: " + line};
}

Observation observe(const FaultRun& run, const RunSettings& settings) {
  // Parses the replay command's own arguments, so that the run and its replay cannot differ.
  LaunchOptions options = parse_launch_options(sim_arguments(run, settings.program));
  options.trace = true;
  const StagedMachine machine(options);
  Observation observed;
  run_to_end(watched_command(machine, settings), settings.timeout, observed);
  observed.crashes = find_crashes(machine, observed, settings.program.front());
  observed.reports = machine.reports();
  observed.linker = read_linker_log(machine.folder());
  if (run.failing_call.empty() && run.id != healthy_run_id) {
    observed.output = observed.output_tail();  // Saves memory: this output is never compared.
  }
  return observed;
}

void show_progress(const RunSettings& settings, const std::string& line) {
  if (const auto size = terminal_size(StandardStream::error); size && !settings.quiet) {
    std::fputs(("\r\x1b[K" + line.substr(0, size->columns - 1)).c_str(), stderr);
  }
}

}  // namespace

std::map<std::string, int> Observation::calls() const {
  std::map<std::string, int> most;
  for (const ProcessReport& report : reports) {
    std::map<std::string, int> counts;
    for (const TraceLine& line : report.trace) {
      if (line.is_call) {
        most[line.text] = std::max(most[line.text], ++counts[line.text]);
      }
    }
  }
  return most;
}

Strings Observation::unsimulated_calls() const {
  Strings names;
  for (const ProcessReport& report : reports) {
    for (const std::string& name : report.unsimulated_calls) {
      append_new(names, name);
    }
  }
  return names;
}

std::string Observation::output_tail() const {
  if (output.size() <= kept_output_bytes) {
    return output;
  }
  const std::string tail = output.substr(output.size() - kept_output_bytes);
  const std::size_t line_end = tail.find('\n');
  return line_end < tail.size() - 1 ? tail.substr(line_end + 1) : tail;
}

bool Observation::has_real_runtime() const {
  return std::ranges::count(unsimulated_calls(), "cuGetExportTable") != 0;
}

Strings sim_arguments(const FaultRun& run, const Strings& program) {
  Strings arguments = run.sim_options;
  arguments.emplace_back("--");
  if (!run.variables.empty()) {
    arguments.emplace_back("env");
    append_all(arguments, run.variables);
  }
  append_all(arguments, program);
  return arguments;
}

std::vector<Observation> execute_runs(const std::vector<FaultRun>& runs,
                                      const RunSettings& settings) {
  // The programs are detached from the terminal, so an interrupt reaches only this process.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    std::signal(signal, [](int) { is_interrupted = true; });
  }
  std::vector<Observation> observations(runs.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < runs.size(); i = next++) {
      show_progress(settings, fmt::format("{} of {}: {}", i + 1, runs.size(), runs[i].id));
      observations[i] = observe(runs[i], settings);
    }
  };
  std::vector<std::future<void>> workers(settings.jobs);
  std::ranges::generate(workers, [&] { return std::async(std::launch::async, work); });
  for (std::future<void>& worker : workers) {
    worker.get();
  }
  show_progress(settings, "");
  return observations;
}

}  // namespace gpuvet::sim
