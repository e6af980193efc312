#pragma once

#include <string>
#include <string_view>

#include "core/os/files.h"
#include "model/result/result.h"

namespace gpuvet {

inline constexpr int result_format_version = 1;
inline constexpr std::size_t max_result_bytes = 1 << 30;

/// The name of the result in a folder that `gpuvet run` wrote.
inline constexpr const char* result_file_name = "result.json";

/// How much of a result to read. Less saves time and memory when there are many files.
enum class ResultDetail {
  outline,  // No conformance cases, measurements or samples.
  times,    // Each sample keeps only its round, time and flags.
  full,
};

/// Formats a result as JSON, which is also valid Google Benchmark output.
std::string serialise(const Result& result);

void write_result(const fs::path& path, const Result& result);

/// Throws UsageError that names the bad field.
Result parse_result(std::string_view bytes, ResultDetail detail = ResultDetail::full);

/// `path` is a result, or a folder that `gpuvet run` wrote. Throws UsageError that names the file.
Result read_result(const fs::path& path, ResultDetail detail = ResultDetail::full);

/// Like parse_result() and read_result(), but these also accept the JSON output of any other Google
/// Benchmark program.
Result parse_any_result(std::string_view bytes);
Result read_any_result(const fs::path& path);

}  // namespace gpuvet
