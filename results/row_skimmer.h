#pragma once

// A result is mostly its Google Benchmark rows. This reads those as a stream, building no tree.

#include <optional>

#include "results/result.h"

namespace gpuvet {

using SamplesByRow = std::map<std::string, std::vector<Sample>>;

struct SkimmedRows {
  SamplesByRow samples;  // With only their rounds, times and flags, and the sensors if asked.
  std::string rest;      // The document without the rows.
};

/// A sample's telemetry and its reasons for throttling.
enum class Sensors { skipped, kept };

/// Nothing if anything is unusual or wrong: the full reader knows what to say then.
std::optional<SkimmedRows> skim_rows(std::string_view text, Sensors sensors);

}  // namespace gpuvet
