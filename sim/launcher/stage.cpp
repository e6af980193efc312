#include "sim/launcher/stage.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.h"
#include "sim/launcher/library_set.h"
#include "sim/launcher/real_gpus.h"
#include "sim/launcher/staged_file.h"
#include "sim/scenario/root_layout.h"

namespace gpuvet::sim {
namespace {

constexpr const char* root_name = "root";

void stage_kernel_driver(const Scenario& scenario, const fs::path& root) {
  if (scenario.vendor == Vendor::amd) {
    put(root / "sys/module/amdgpu/version", scenario.kernel_driver + '\n');
    put(root / "dev/kfd", "");
    return;
  }
  put(root / "sys/module/nvidia/version", scenario.kernel_driver + '\n');
  // A GPU that the runtime cannot see still has its node.
  for (std::size_t i = 0; i < std::max<std::size_t>(scenario.devices.size(), 1); ++i) {
    put(root / fmt::format("dev/nvidia{}", i), "");
  }
}

/// Names such as libcuda.so, which many programs open. They lie outside the machine, where gpuvet's
/// own search does not look, so that it is tested on an install without development packages.
fs::path links_beside(const fs::path& root) {
  return root.parent_path() / "links";
}

Environment environment_for(const std::string& scenario, const fs::path& root) {
  Environment environment = current_environment();
  forget_real_visibility(environment, "/dev");
  // An empty entry would mean the working folder, so an empty list adds none.
  const auto entries_of = [&](const std::string& variable) {
    const std::string value = value_of(environment, variable);
    return value.empty() ? std::vector<std::string>() : split(value, ':');
  };

  std::vector<std::string> libraries = entries_of("LD_LIBRARY_PATH");
  if (const fs::path outer = value_of(environment, sim_root_variable); !outer.empty()) {
    // An enclosing simulation must not supply what this one lacks.
    std::erase(libraries, (outer / root_layout::libraries).string());
    std::erase(libraries, links_beside(outer).string());
  }
  libraries.insert(libraries.begin(), {root / root_layout::libraries, links_beside(root)});

  std::vector<std::string> programs = entries_of("PATH");
  if (programs.empty()) {
    programs = {"/usr/bin", "/bin"};
  }
  programs.insert(programs.begin(), install_prefix() / "bin");

  environment["LD_LIBRARY_PATH"] = join(libraries, ":");
  environment["PATH"] = join(programs, ":");
  environment[sim_root_variable] = root;
  environment[sim_scenario_variable] = scenario;
  return environment;
}

}  // namespace

Stage::Stage(const Request& request) {
  const fs::path root = folder() / root_name;
  stage_libraries(request.file, root / root_layout::libraries, links_beside(root));
  if (request.file.scenario.gpu_present) {
    stage_kernel_driver(request.file.scenario, root);
  }
  put(root / root_layout::scenario, request.file.text);
  if (request.traces) {
    put(root / root_layout::trace_switch, "");
  }
  fs::create_directories(root / root_layout::reports);
  command_ = {request.program, environment_for(request.scenario_word, root)};
}

std::vector<ProcessReport> Stage::reports() const {
  return read_reports(folder() / root_name / root_layout::reports);
}

}  // namespace gpuvet::sim
