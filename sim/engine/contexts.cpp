#include "sim/engine/contexts.h"

namespace gpuvet::sim {

std::vector<std::string> end_streams(Machine& machine, ContextHandle context) {
  const auto is_inside = [&](const auto& object) { return object.context == context; };
  std::vector<std::string> ended;
  for (const Stream& stream : machine.streams.remove_if(is_inside)) {
    ended.push_back("stream on device " + std::to_string(stream.device));
  }
  for (const BlasContext& blas : machine.blas_contexts.remove_if(is_inside)) {
    ended.push_back("BLAS handle on device " + std::to_string(blas.device));
  }
  return ended;
}

std::vector<std::string> empty_device(Machine& machine, int device) {
  PrimaryContext& primary = machine.primaries[device];
  primary.stack_bytes = PrimaryContext::default_stack_bytes;
  machine.queues[device].reset();
  std::vector<std::string> ended = end_streams(machine, primary.handle);

  const auto is_inside = [&](const auto& object) { return object.device == device; };
  const std::string place = " on device " + std::to_string(device);
  ended.insert(ended.end(), machine.events.remove_if(is_inside).size(), "event" + place);
  for (const Module& module : machine.modules.remove_if(is_inside)) {
    machine.unload(module);
    ended.push_back("module" + place);
  }
  for (Allocation* const allocation : machine.memory.live_on(device)) {
    ended.push_back(allocation->describe());
    machine.memory.free(*allocation);
  }
  return ended;
}

void abandon(Machine& machine, const std::vector<std::string>& things) {
  for (const std::string& thing : things) {
    machine.abandoned.push_back(thing + ", left in a released context");
  }
}

void end_if_unused(Machine& machine, int device) {
  if (!machine.primaries[device].is_alive()) {
    abandon(machine, empty_device(machine, device));
  }
}

}  // namespace gpuvet::sim
