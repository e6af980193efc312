#pragma once

#include "results/report/entries.h"
#include "results/report/prometheus/exposition.h"

namespace gpuvet::prometheus {

/// Adds the outcome of each health check, and the latest rates, sensors and counters of the card.
void add_health(Exposition& out, const Labels& labels, const ReportEntry& entry);

}  // namespace gpuvet::prometheus
