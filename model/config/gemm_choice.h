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

/// Whether the value of --shapes names sets, and not a file.
bool names_shape_sets(std::string_view text);

enum class CacheMode { by_device, warm, cold };

constexpr EnumNames<CacheMode, 3> names_of(CacheMode /*tag*/) {
  return {
      {{CacheMode::by_device, "default"}, {CacheMode::warm, "warm"}, {CacheMode::cold, "cold"}}};
}

/// How the three matrices lie in memory.
struct Arrangement {
  Layout layout = Layout::column_major;
  Transpose transpose_a = Transpose::no;
  Transpose transpose_b = Transpose::no;

  bool operator==(const Arrangement&) const = default;
};

/// Such as "col_TN".
std::string to_string(const Arrangement& arrangement);

struct GemmChoice {
  std::vector<ShapeSet> sets{ShapeSet::by_device};
  std::vector<GemmProblem> problems;  // Instead of the sets.
  // Each problem is timed in each of these two; where one is empty, in its own.
  std::vector<DType> dtypes;
  std::vector<Arrangement> arrangements;
  CacheMode cache = CacheMode::by_device;
  int algorithms = 1;          // Of an Lt library's first so many, the fastest is timed.
  double warm_up_seconds = 0;  // The shortest warm-up of each row; 0 for the default.

  bool operator==(const GemmChoice&) const = default;
};

/// The values of the flags, as they were typed.
struct GemmWords {
  std::vector<std::string> shapes;
  std::vector<std::string> dtypes;
  std::vector<std::string> layouts;
  std::string cache = "default";
  std::string algorithms = "1";
  std::string warm_up = "0";

  /// Declares the flags of a CLI11 command, the same for `gpuvet` and for the worker.
  void add_flags(auto& command) {
    add(command, "--shape", shapes, "MxNxK",
        "Time just these, instead of a set; or a problem such as bf16_col_TN_64x1x64");
    add(command, "--dtype", dtypes, "TYPE|all",
        "f32, f64, tf32, f16, bf16, f16f32, bf16f32, int8, e4m3, e5m2, e4m3fnuz or e5m2fnuz; fp8 "
        "is the device's own E4M3 (by the shapes)");
    add(command, "--layout", layouts, "LAYOUT|all", "Such as TN or row_NT (by the shapes)");
    command
        .add_option("--cache", cache, "Whether a call finds its matrices cached (by the device)")
        ->type_name("warm|cold")
        ->envname("GPUVET_CACHE_MODE");
    command
        .add_option("--algorithms", algorithms,
                    "Time the fastest of the first N that cuBLASLt or hipBLASLt suggests (1)")
        ->type_name("N")
        ->envname("GPUVET_ALGORITHMS");
    command.add_option("--warm-up", warm_up, "Run each shape at least this long before timing it")
        ->type_name("SECONDS")
        ->envname("GPUVET_WARM_UP");
  }

  bool empty() const { return shapes.empty() && dtypes.empty() && layouts.empty(); }

  /// `sets` is a list with commas, and `from_file` the problems of a shapes file. Throws
  /// UsageError.
  GemmChoice interpret(std::string_view sets, const std::vector<GemmProblem>& from_file) const;

 private:
  static void add(auto& command, const char* flag, std::vector<std::string>& words,
                  const char* value, const char* description) {
    command.add_option(flag, words, description)->type_name(value)->allow_extra_args(false);
  }
};

/// The value of --shape for it: MxNxK if that says all.
std::string shape_word(const GemmProblem& problem);

}  // namespace gpuvet
