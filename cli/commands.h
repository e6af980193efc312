#pragma once

#include "cli/invocation.h"

namespace gpuvet::cli {

ExitCode run(const Invocation& invocation);
ExitCode doctor(const Invocation& invocation);
ExitCode conform(const Invocation& invocation);
ExitCode bench(const Invocation& invocation);
ExitCode save_baseline(const Invocation& invocation);
ExitCode list_baselines(const Invocation& invocation);
ExitCode compare(const Invocation& invocation);
ExitCode history(const Invocation& invocation);
ExitCode ab(const Invocation& invocation);
ExitCode bisect(const Invocation& invocation);
ExitCode survey_fleet(const Invocation& invocation);
ExitCode report(const Invocation& invocation);

}  // namespace gpuvet::cli
