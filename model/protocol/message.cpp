#include "model/protocol/message.h"

#include "model/result/json_fields.h"

namespace gpuvet {

void fields(auto& io, CatalogEntry& entry) {
  io("name", entry.name);
  io("platform", entry.platform);
  io("only_when_named", entry.only_when_named);
  io("own_kernels", entry.own_kernels);
  io("is_lt", entry.is_lt);
  io("gpu_present", entry.gpu_present);
  io("runs_layers", entry.runs_layers);
  io("is_family", entry.is_family);
  io.optional("ggml_role", entry.ggml_role);
  io.optional("runs_in_python", entry.runs_in_python);
}

void fields(auto& io, FamilyMember& member) {
  io("name", member.name);
  io("file", member.file);
  io("is_disabled", member.is_disabled);
}

void fields(auto& io, ApiEntry& entry) {
  io("name", entry.name);
  io("library_name", entry.library_name);
  io("platform", entry.platform);
  io("is_driver", entry.is_driver);
}

namespace message {

void fields(auto& io, Catalog& catalog) {
  io("targets", catalog.targets);
  io("apis", catalog.apis);
  io("members", catalog.members);
}

void fields(auto& io, Step& step) {
  io("what", step.what);
  io("deadline_seconds", step.deadline_seconds);
  io("is_case", step.is_case);
}

void fields(auto& io, CrashHint& crash_hint) {
  io.optional("problem", crash_hint.diagnostic);
  io("only_if_aborted", crash_hint.only_if_aborted);
}

void fields(auto& io, Loaded& loaded) {
  io("device_stacks", loaded.device_stacks);
}

void fields(auto& io, Unusable& unusable) {
  io("problem", unusable.diagnostic);
}

void fields(auto& io, BadUsage& usage) {
  io("message", usage.message);
}

void fields(auto& io, Plan& plan) {
  io("ids", plan.ids);
}

void fields(auto& io, Measuring& measuring) {
  fields(io, measuring.measurement);
}

void fields(auto& io, Measured& measured) {
  fields(io, measured.measurement);
  io("samples", measured.measurement.samples);
}

void fields(auto& io, InFlight& in_flight) {
  io("replay", in_flight.replay);
  io("gemm_type", in_flight.gemm_type);
  io("requested", in_flight.requested);
  io.optional("next_problem", in_flight.next_problem);
}

template <class Body>
  requires std::is_empty_v<Body>
void fields(auto& /*io*/, Body& /*body*/) {}

void fields(auto& io, Note& note) {
  io("text", note.text);
}

void fields(auto& io, HealthCheck& check) {
  fields(io, check.result);
}

void fields(auto& io, Finished& finished) {
  io.optional("failed_release", finished.failed_release);
}

}  // namespace message

namespace {

template <std::size_t Index = 0>
Message empty_message(std::size_t kind) {
  if constexpr (Index < std::variant_size_v<Message>) {
    return kind == Index ? Message(std::in_place_index<Index>) : empty_message<Index + 1>(kind);
  } else {
    throw UsageError("unknown kind of message");
  }
}

}  // namespace

std::string encode(const Message& message) {
  Json json = std::visit([](const auto& body) { return to_json_value(body); }, message);
  json["kind"] = message.index();
  return to_line(json);
}

Message decode(std::string_view line) {
  const Json json = parse_json(line);
  FieldReader read(json, "message");
  std::size_t kind = 0;
  read("kind", kind);
  Message message = empty_message(kind);
  std::visit([&](auto& body) { fields(read, body); }, message);
  return message;
}

}  // namespace gpuvet
