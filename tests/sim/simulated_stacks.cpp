#include "tests/sim/support/stacks.h"

namespace gpuvet::sim {

Transcript run_on(const Stack& stack, const std::function<void()>& body) {
  std::string fields = R"("gpu_present": false, "release": )" + std::to_string(stack.release);
  if (stack.is_amd()) {
    return simulate(scenario_text("amd", fields), body);
  }
  switch (stack.driver) {
    case Driver::none: fields += R"(, "cuda_driver_version": 0)"; break;
    case Driver::stub: fields += R"(, "stub_driver": true)"; break;
    case Driver::release_575:
      fields += R"(, "user_driver": "575.57.08", "cuda_driver_version": 12090)";
      break;
    case Driver::release_595:
      fields += R"(, "user_driver": "595.45.04", "cuda_driver_version": 13020)";
      break;
  }
  return simulate(scenario_text("nvidia", fields), body);
}

}  // namespace gpuvet::sim

int main(int argc, char** argv) {
  gpuvet::sim::unset_host_variables();
  ::setenv("RC_PARAMS", "seed=1 max_success=300", 0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
