#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "loaders/api/layer.h"
#include "reference/layer/layer_test_data.h"

namespace gpuvet::conformance {

/// One checked layer. Together with the run's seed, it determines the inputs exactly.
struct LayerTestCase {
  GemmProblem problem;
  LayerValues values = LayerValues::exact;
  /// Run several sets of inputs, and call the layer several times on each, to expose a stale cache.
  bool is_repeated = false;

  bool operator==(const LayerTestCase&) const = default;
};

/// Throws Unsupported, as Backend::create_layer() does.
using LayerFactory = std::function<std::unique_ptr<Layer>(const GemmProblem&)>;

bool has_tight_storage(const GemmProblem& problem);

/// The calls that it takes for every weight to count in some output.
int rounds_of(const LayerTestCase& test);

/// The host's work to make and check one call, in the units of cost_of().
double cost_of_call(const GemmProblem& problem);

/// The id of the case that runs only `test`, such as "custom.exact/q4_k_col_TN_8x9x256".
std::string id_of(const LayerTestCase& test);

/// Returns nullopt for a pattern, a GEMM or another suite's id. Throws UsageError if invalid.
std::optional<LayerTestCase> parse_layer_case_id(const std::string& id);

}  // namespace gpuvet::conformance
