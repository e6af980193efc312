#pragma once

#include "core/error.h"
#include "results/report/report.h"

namespace gpuvet::cli {

// run_commands.cpp: the commands that test this machine.
ExitCode run(const RunConfig& config);
ExitCode doctor(const RunConfig& config);
ExitCode conform(const RunConfig& config);
ExitCode bench(const RunConfig& config);
ExitCode health(const RunConfig& config);
ExitCode burn(const RunConfig& config);

// live_commands.cpp: the commands that compare installed libraries with each other.
ExitCode ab(const RunConfig& config);
ExitCode bisect(const RunConfig& config);

// capture_command.cpp
ExitCode capture(const RunConfig& config);

// shapes_command.cpp
ExitCode shapes(const RunConfig& config);
/// The numbers of rows and calls. With --verbose, also a line for each row.
std::string summarize(const RunConfig& config, const UserWorkload& workload);

// baseline_commands.cpp
ExitCode save_baseline(const RunConfig& config);
ExitCode list_baselines(const RunConfig& config);

// result_commands.cpp: the commands that read stored results.
ExitCode compare(const RunConfig& config);
ExitCode history(const RunConfig& config);
ExitCode survey_fleet(const RunConfig& config);
ExitCode report(const RunConfig& config);
/// Prints the verdict and the path of the report that `gpuvet report` wrote.
ExitCode announce_report(const RunConfig& config, const Report& made);
/// Throws UsageError for a result of `health` or `burn`. `use` completes "it has no test case or
/// timing to".
void refuse_health_only(const Result& result, const std::string& path, std::string_view use);

}  // namespace gpuvet::cli
