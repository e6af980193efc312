#include "conformance/layer/layer_suite.h"

#include <fmt/format.h>

#include "conformance/harness/case_selection.h"
#include "conformance/harness/harness.h"
#include "conformance/layer/run_layers.h"
#include "conformance/layer/test_case/layer_topics.h"

namespace gpuvet::conformance {

void add_layer_cases(Tier tier) {
  for (const LayerTopic& topic : layer_topics(tier)) {
    for (const WeightFormat& format : weight_formats) {
      register_case(fmt::format("{}.{}/{}", layer_suite, topic.name, name_of(format.dtype)), [=] {
        label_case(format.dtype);
        run_layers(topic.tests(format.dtype));
      });
    }
  }
}

}  // namespace gpuvet::conformance
