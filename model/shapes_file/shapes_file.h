#pragma once

// Reads the user's own GEMMs from CSV or JSON. docs/reference/shapes-files.md describes the file.

#include <vector>

#include "core/os/files.h"
#include "model/gemm_problem.h"

namespace gpuvet {

inline constexpr std::size_t max_user_shapes = 1000;

/// Returns one or more valid problems, without duplicates. Throws UsageError that names the line.
std::vector<GemmProblem> parse_shapes_file(std::string_view bytes);

/// Throws UsageError that names the file and the line.
std::vector<GemmProblem> read_shapes_file(const fs::path& path);

}  // namespace gpuvet
