#pragma once

// A result is mostly its Google Benchmark rows. This reads those as a stream, building no tree.

#include <optional>

#include "model/result/result.h"

namespace gpuvet {

using SamplesByRow = std::map<std::string, std::vector<Sample>>;

struct SkimmedRows {
  SamplesByRow samples;
  std::string rest;  // The document without the rows.
};

/// What is kept of a sample: its round, time and flags, or all of it.
enum class SampleFields { times, all };

/// Nothing if anything is unusual or wrong: the full reader knows what to say then.
std::optional<SkimmedRows> skim_rows(std::string_view text, SampleFields fields);

}  // namespace gpuvet
