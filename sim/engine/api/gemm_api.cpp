#include "sim/engine/api.h"
#include "sim/engine/gemm/gemm_work.h"

namespace gpuvet::sim::engine {

Outcome gemm(const Call& call, BlasHandle handle, const GemmCall& arguments,
             GemmValidator validate) noexcept {
  GemmInfo info;
  const auto describe = [&](Machine& machine) {
    info = record_gemm(machine, handle, arguments);
    return &info;
  };
  const CallTraits traits{.needs = Need::nothing, .gemm = describe};
  return dispatch(call, traits, [&](Machine& machine, const ActiveFaults& faults) {
    const Scenario& scenario = machine.scenario;
    const BlasContext& context = current_context(machine, handle);
    chatter_if_allowed(scenario, call.name);
    const ArgumentCheck check = validate(arguments);
    if (check.status != 0 && !faults.has(Action::accept_bad_arguments)) {
      throw ApiError({.status = static_cast<Status>(check.status), .verbatim = true});
    }
    if (!check.has_work) {
      return;
    }
    if (arguments.a.element == Element::i8 && scenario.allows(AllowedBehavior::few_int8_layouts)) {
      require(suits_int8_kernels(arguments), Status::not_supported);
    }
    if (call.vendor == Vendor::amd) {
      require_kernels(scenario, context.device);
    }
    const Permissions permissions =
        permissions_of(call.vendor, scenario.devices[context.device], context, arguments);
    submit_gemm(call, machine, context, plan_job(arguments, scenario, permissions, faults, info),
                faults);
  });
}

}  // namespace gpuvet::sim::engine
