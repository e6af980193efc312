#include "sim/exercise/trial.h"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <future>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "sim/exercise/witnesses.h"
#include "sim/launcher/stage.h"

namespace gpuvet::sim {
namespace {

constexpr std::size_t kept_output_bytes = 2000;

std::atomic<bool> is_interrupted = false;

void prepend(Environment& environment, const char* variable, const std::string& entry) {
  const std::string earlier = value_of(environment, variable);
  environment[variable] = earlier.empty() ? entry : entry + ':' + earlier;
}

/// A link, since the linker's variables cannot hold a space and the install's path may have one.
fs::path stage_witness(const Stage& stage, const char* library) {
  fs::path link = stage.folder() / library;
  if (link.string().find(' ') != std::string::npos) {
    throw UsageError("set TMPDIR to a folder with no space in its path");
  }
  fs::create_symlink(install_prefix() / "lib/gpuvet/sim" / library, link);
  return link;
}

Command watched_command(const Stage& stage, const TrialSettings& settings) {
  Command command = stage.command();
  prepend(command.environment, "LD_PRELOAD", stage_witness(stage, witness::crash_library));
  prepend(command.environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
  if (settings.logs_linker) {
    prepend(command.environment, "LD_AUDIT", stage_witness(stage, witness::linker_library));
  }
  return command;
}

void run_to_end(const Command& command, Seconds deadline, Observation& seen) {
  std::optional<ChildProcess> child;
  try {
    child.emplace(command, ChildProcess::Kind::foreign);
  } catch (const Error& error) {
    throw UsageError(error.what());  // The user named this program, so the user can mend it.
  }
  const Stopwatch running;
  while (!seen.status && running.elapsed() < deadline) {
    if (child->wait(Seconds(0.05)) == ChildProcess::Event::ended) {
      seen.status = child->status();
    }
    if (is_interrupted) {
      throw Error(ExitCode::unavailable, "interrupted");
    }
  }
  seen.time = running.elapsed();
  seen.output = child->output();
}

/// These runtimes catch the signal, print a line like this, and exit as if with an error.
std::string crash_in_output(const std::string& output) {
  for (const std::string& line : split(output, '\n')) {
    if (line.starts_with("panic: runtime error:") || line.starts_with("SIGSEGV: segmentation") ||
        line.starts_with("SIGABRT: abort") || line.starts_with("SUMMARY: AddressSanitizer: ")) {
      return line.find("leaked in") == std::string::npos ? line : "";
    }
  }
  return "";
}

Words find_crashes(const Stage& stage, const Observation& seen, const std::string& program) {
  Words crashes;
  for (const std::string& line :
       split(try_read_file(stage.folder() / witness::crash_log).value_or(""), '\n')) {
    if (!line.empty()) {
      append_new(crashes, line.substr(1) + ' ' + ExitStatus{.signal = line[0] - 'A'}.describe());
    }
  }
  if (!crashes.empty() || !seen.status) {
    return crashes;
  }
  const std::string name = fs::path(program).filename();
  if (seen.status->signal != 0) {
    return {name + ' ' + seen.status->describe()};
  }
  if (const ExitStatus inner{.signal = seen.status->code - 128}; inner.crashed()) {
    return {fmt::format("{} {}, as a shell does for a program that {}", name,
                        seen.status->describe(), inner.describe())};
  }
  const std::string line = crash_in_output(seen.output);
  return line.empty() ? Words{} : Words{name + " printed: " + line};
}

/// Whole lines from the end, or the end of one that is too long.
std::string tail_of(const std::string& output) {
  if (output.size() <= kept_output_bytes) {
    return output;
  }
  const std::string tail = output.substr(output.size() - kept_output_bytes);
  const std::size_t line_end = tail.find('\n');
  return line_end < tail.size() - 1 ? tail.substr(line_end + 1) : tail;
}

Observation observe(const Trial& trial, const TrialSettings& settings) {
  // By the words of the replay command, so that the two cannot differ.
  Request request = read_request(sim_arguments(trial, settings.program));
  request.traces = true;
  const Stage stage(request);
  Observation seen;
  run_to_end(watched_command(stage, settings), settings.deadline, seen);
  seen.crashes = find_crashes(stage, seen, settings.program.front());
  seen.reports = stage.reports();
  seen.linker = read_linker_log(stage.folder());
  seen.output = tail_of(seen.output);
  return seen;
}

void show_progress(const std::string& line) {
  if (stderr_is_terminal()) {
    std::fputs(("\r\x1b[K" + line).c_str(), stderr);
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

Words Observation::unsimulated_calls() const {
  Words names;
  for (const ProcessReport& report : reports) {
    for (const std::string& name : report.unsimulated_calls) {
      append_new(names, name);
    }
  }
  return names;
}

bool Observation::has_real_runtime() const {
  return std::ranges::count(unsimulated_calls(), "cuGetExportTable") != 0;
}

Words sim_arguments(const Trial& trial, const Words& program) {
  Words words = trial.sim_words;
  words.emplace_back("--");
  if (!trial.variables.empty()) {
    words.emplace_back("env");
    append_all(words, trial.variables);
  }
  append_all(words, program);
  return words;
}

std::vector<Observation> run_trials(const std::vector<Trial>& trials,
                                    const TrialSettings& settings) {
  // The programs are off the terminal, so an interrupt reaches only this process.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    std::signal(signal, [](int) { is_interrupted = true; });
  }
  std::vector<Observation> observations(trials.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < trials.size(); i = next++) {
      show_progress(fmt::format("{} of {}: {}", i + 1, trials.size(), trials[i].id));
      observations[i] = observe(trials[i], settings);
    }
  };
  std::vector<std::future<void>> workers(settings.jobs);
  std::ranges::generate(workers, [&] { return std::async(std::launch::async, work); });
  for (std::future<void>& worker : workers) {
    worker.get();
  }
  show_progress("");
  return observations;
}

}  // namespace gpuvet::sim
