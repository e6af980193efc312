#pragma once

// Which GEMMs a sweep times.

#include <string>
#include <vector>

#include "model/gemm_problem.h"

namespace gpuvet {

enum class ShapeSet {
  by_device,
  smoke,
  cpu,
  gpu,
  square,
  llm,
  llm_decode,
  llm_prefill,
  skinny,
  batched,
  tile_edges,
};

constexpr EnumNames<ShapeSet, 11> names_of(ShapeSet /*tag*/) {
  return {{{ShapeSet::by_device, "default"},
           {ShapeSet::smoke, "smoke"},
           {ShapeSet::cpu, "cpu"},
           {ShapeSet::gpu, "gpu"},
           {ShapeSet::square, "square"},
           {ShapeSet::llm, "llm"},
           {ShapeSet::llm_decode, "llm-decode"},
           {ShapeSet::llm_prefill, "llm-prefill"},
           {ShapeSet::skinny, "skinny"},
           {ShapeSet::batched, "batched"},
           {ShapeSet::tile_edges, "tile-edges"}}};
}

enum class CacheMode { by_device, warm, cold };

constexpr EnumNames<CacheMode, 3> names_of(CacheMode /*tag*/) {
  return {
      {{CacheMode::by_device, "default"}, {CacheMode::warm, "warm"}, {CacheMode::cold, "cold"}}};
}

/// The layout of a GEMM's matrices, and which of its inputs are transposed.
struct Arrangement {
  Layout layout = Layout::column_major;
  Transpose transpose_a = Transpose::no;
  Transpose transpose_b = Transpose::no;

  bool operator==(const Arrangement&) const = default;
};

/// Returns a name such as "col_TN".
std::string to_string(const Arrangement& arrangement);

struct GemmChoice {
  std::vector<ShapeSet> sets{ShapeSet::by_device};
  std::vector<GemmProblem> problems;  // If there are any, they replace the sets.
  // Each problem is timed in every listed type and arrangement. With an empty list it keeps its
  // own.
  std::vector<DType> dtypes;
  std::vector<Arrangement> arrangements;
  CacheMode cache = CacheMode::by_device;
  int algorithms = 1;  // The fastest of this many of an Lt library's algorithms is timed.
};

// These parse the values of --shapes, --shape, --dtype and --layout. They throw UsageError.

std::vector<ShapeSet> parse_shape_sets(std::string_view text);
GemmProblem parse_timed_problem(const std::string& text);
std::vector<DType> parse_dtypes(const std::string& text);
std::vector<Arrangement> parse_layouts(const std::string& text);

/// The inverse of parse_timed_problem(). Returns just MxNxK if all else is the default.
std::string timed_problem_name(const GemmProblem& problem);

}  // namespace gpuvet
