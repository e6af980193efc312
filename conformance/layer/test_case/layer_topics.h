#pragma once

#include <string_view>
#include <vector>

#include "conformance/layer/test_case/layer_test_case.h"
#include "model/config/selection.h"

namespace gpuvet::conformance {

/// A check of the `layer` suite. Its name is part of its cases' ids: never change it.
struct LayerTopic {
  std::string_view name;
  std::function<std::vector<LayerTestCase>(DType)> tests;
};

/// The most basic topic comes first. The full tier adds topics, and leaves the others as they are.
std::vector<LayerTopic> layer_topics(Tier tier);

}  // namespace gpuvet::conformance
