#include "sim/scenario/fault.h"

#include <fmt/format.h>

namespace gpuvet::sim {
namespace {

bool names_a_gemm(const std::string& call) {
  return call.find("gemm") != std::string::npos || call.find("Gemm") != std::string::npos;
}

Part read_part(const JsonField& field, Takes takes) {
  const auto part = field.choice<Part>("operand or dimension");
  if (takes == Takes::input && part > Part::b) {
    field.reject("must be a or b");
  }
  if (takes == Takes::operand && part > Part::c) {
    field.reject("must be a, b or c");
  }
  if (takes == Takes::dimension && part < Part::m) {
    field.reject("must be m, n, k or batch");
  }
  return part;
}

void read_parameters(const JsonField& field, Fault& fault) {
  const ActionForm& form = action_forms[static_cast<std::size_t>(fault.action)];
  if (fault.action == Action::fail) {
    fault.status = static_cast<int>(field.require("status").integer(1, INT32_MAX));
  } else if (fault.action == Action::exit) {
    fault.status = static_cast<int>(field.require("status").integer(0, 255));
  } else if (const auto status = field.find("status")) {
    status->reject("is only for the actions fail and exit");
  }
  if (form.on != Takes::nothing) {
    fault.on = read_part(field.require("on"), form.on);
  } else if (const auto on = field.find("on")) {
    on->reject(fmt::format("is not for the action {}", form.name));
  }
  if (form.max_size != 0) {
    fault.size = field.require("size").integer(1, form.max_size);
  } else if (const auto size = field.find("size")) {
    size->reject(fmt::format("is not for the action {}", form.name));
  }
}

}  // namespace

Fault read_fault(const JsonField& field, std::size_t device_count) {
  field.allow_only({"call", "action", "status", "nth", "device", "on", "size", "when"});
  Fault fault{.call = field.require("call").text(JsonField::max_word_bytes),
              .action = field.require("action").choice<Action>("action")};
  const bool drops_launch =
      fault.action == Action::do_nothing && fault.call.ends_with("LaunchKernel");
  if (fault.action >= Action::slow_down && !names_a_gemm(fault.call) && !drops_launch) {
    field.require("action").reject(
        fmt::format("{} is for GEMM calls, and {} is not one", name_of(fault.action), fault.call));
  }
  if (fault.call.starts_with(load_prefix) &&
      (fault.action == Action::fail || field.find("device"))) {
    field.reject("a library that is being opened has no status to fail with, and no device");
  }
  read_parameters(field, fault);
  if (const auto nth = field.find("nth")) {
    fault.nth = nth->integer(1, INT32_MAX);
  }
  if (const auto device = field.find("device")) {
    if (device_count == 0) {
      device->reject("the scenario has no devices");
    }
    fault.device =
        static_cast<int>(device->integer(0, static_cast<std::int64_t>(device_count) - 1));
  }
  if (const auto when = field.find("when")) {
    if (!names_a_gemm(fault.call)) {
      when->reject(fmt::format("is for GEMM calls, and {} is not one", fault.call));
    }
    fault.when = read_conditions(*when);
  }
  return fault;
}

}  // namespace gpuvet::sim
