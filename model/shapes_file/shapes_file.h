#pragma once

// The user's own GEMMs, in CSV or JSON. docs/reference/shapes-files.md describes the file.

#include <vector>

#include "core/os/files.h"
#include "model/gemm_problem.h"

namespace gpuvet {

inline constexpr std::size_t max_user_shapes = 1000;

/// Distinct, valid, and at least one. Throws UsageError that names the line.
std::vector<GemmProblem> parse_shapes_file(std::string_view bytes);

/// Throws UsageError that names the file too.
std::vector<GemmProblem> read_shapes_file(const fs::path& path);

}  // namespace gpuvet
