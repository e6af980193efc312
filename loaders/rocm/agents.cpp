#include "loaders/rocm/agents.h"

#include <set>

#include "core/os/program_output.h"
#include "core/text/text.h"
#include "loaders/rocm/specs.h"

namespace gpuvet::rocm {
namespace {

constexpr Seconds listing_deadline{20};

std::string without_colour(std::string_view text) {
  std::string plain;
  bool in_escape = false;
  for (const char character : text) {
    in_escape = in_escape || character == '\x1b';
    plain.append(in_escape ? 0 : 1, character);
    in_escape = in_escape && character != 'm';
  }
  return plain;
}

void take_field(std::string_view key, std::string value, Agent& agent) {
  constexpr std::string_view isa_prefix = "amdgcn-amd-amdhsa--";
  if (key == "Uuid") {
    agent.uuid = std::move(value);
  } else if (key == "gcnArchName" || (key == "Name" && value.starts_with("gfx"))) {
    agent.architecture = std::move(value);
  } else if (key == "Name" && value.starts_with(isa_prefix)) {
    // An agent also lists generic ISAs. Only its own ISA has the feature suffixes.
    value.erase(0, isa_prefix.size());
    if (value.starts_with(agent.architecture + ':')) {
      agent.architecture = std::move(value);
    }
  } else if (key == "Marketing Name" || (key == "Name" && agent.name.empty())) {
    agent.name = std::move(value);
  }
}

}  // namespace

std::vector<Agent> parse_agents(std::string_view output) {
  std::vector<Agent> agents;
  for (const std::string& whole_line : split(without_colour(output), '\n')) {
    const std::string_view line = trim(whole_line);
    const std::size_t colon = line.find(':');
    if (line.starts_with("device#") || (line.starts_with("Agent ") && colon == line.npos)) {
      agents.emplace_back();
    } else if (!agents.empty() && colon != line.npos) {
      take_field(line.substr(0, colon), std::string(trim(line.substr(colon + 1))), agents.back());
    }
  }
  std::erase_if(agents, [](const Agent& agent) { return agent.architecture.empty(); });
  return agents;
}

std::string match_architecture(const std::vector<Agent>& agents, const ApiDevice& device) {
  std::set<std::string> of_same_name;
  std::set<std::string> of_all;
  for (const Agent& agent : agents) {
    if (!device.uuid.empty() && agent.uuid == device.uuid) {
      return agent.architecture;
    }
    if (agent.name == device.name) {
      of_same_name.insert(agent.architecture);
    }
    of_all.insert(agent.architecture);
  }
  const std::set<std::string>& candidates = of_same_name.empty() ? of_all : of_same_name;
  return candidates.size() == 1 ? *candidates.begin() : "";
}

std::string query_architecture(const ApiDevice& device, const LoadContext& context) {
  for (const char* name : {"rocminfo", "hipInfo"}) {
    const std::optional<Location> program = find_program(name, rocm_roots(), context);
    if (!program) {
      continue;
    }
    try {
      const std::string output =
          run_for_output({{program->path}, context.environment}, listing_deadline);
      if (std::string found = match_architecture(parse_agents(output), device); !found.empty()) {
        return found;
      }
    } catch (const Error&) {
      continue;  // The caller reports an unknown architecture.
    }
  }
  return "";
}

}  // namespace gpuvet::rocm
