#pragma once

#include <string>
#include <string_view>

#include "core/os/files.h"
#include "model/result/result.h"

namespace gpuvet {

inline constexpr int result_format_version = 1;
inline constexpr std::size_t max_result_bytes = 1 << 30;

/// The result's name in a folder that `gpuvet run` wrote.
inline constexpr const char* result_file_name = "result.json";

/// One JSON document, which is valid Google Benchmark output too.
std::string serialise(const Result& result);

/// Throws UsageError that names the field.
Result parse_result(std::string_view text);

/// The same in less memory: a sample may have only its round, time and flags.
Result skim_result(std::string_view text);

/// parse_result for a result as gpuvet writes it; nothing for any other text.
std::optional<Result> parse_usual_result(std::string_view text);

/// `path` is a result, or a folder that `gpuvet run` wrote. Throws UsageError that names the file.
Result read_result(const fs::path& path, Result (*parse)(std::string_view) = parse_result);

void write_result(const fs::path& path, const Result& result);

}  // namespace gpuvet
