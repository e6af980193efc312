#include <cstdio>

#include "core/text/github_actions.h"
#include "sim/launcher/staged_machine.h"
#include "sim/launcher/summary.h"
#include "sim/programs/commands.h"

namespace gpuvet::sim {

ExitCode sim_command(const Strings& arguments) {
  const LaunchOptions options = parse_launch_options(arguments);
  if (options.program.empty()) {
    std::fputs((options.help.empty() ? list_scenarios() : options.help).c_str(), stdout);
    return ExitCode::ok;
  }
  const StagedMachine machine(options);
  ExitStatus status;
  try {
    status = run_in_foreground(machine.command());
  } catch (const Error& error) {
    throw UsageError(error.what());  // The user named a program that cannot be started.
  }
  const std::vector<ProcessReport> reports = machine.reports();
  std::string summary =
      (options.trace ? list_calls(reports) : "") + summarize(reports, options.quiet);
  if (status.signal != 0) {  // The launcher, not a shell, is the parent that sees the signal.
    summary += "  " + options.program[0] + ' ' + status.describe() + '\n';
  }
  std::fputs(safe_for_log(summary).c_str(), stderr);
  return static_cast<ExitCode>(status.shell_code());
}

}  // namespace gpuvet::sim
