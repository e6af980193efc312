#pragma once

#include <vector>

#include "conformance/layer/test_case/layer_test_case.h"

namespace gpuvet::conformance {

/// Runs layers on the session's device, as run_and_report() describes.
void run_layers(const std::vector<LayerTestCase>& tests);

}  // namespace gpuvet::conformance
