#pragma once

// Reads the JSON output of other Google Benchmark programs, from any release of that library.

#include "core/json/json_text.h"
#include "model/result/result.h"

namespace gpuvet {

/// Like parse_json(), but reads Google Benchmark's spellings of NaN and infinity as null.
Json parse_benchmark_json(std::string_view bytes);

/// Returns one run, with a measurement for each benchmark and a round for each repetition.
Result foreign_result_from_json(const Json& document);

}  // namespace gpuvet
