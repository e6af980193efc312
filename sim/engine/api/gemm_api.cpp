#include "sim/engine/api.h"
#include "sim/engine/gemm_work.h"

namespace gpuvet::sim::engine {

Outcome gemm(const Call& call, BlasHandle handle, const GemmCall& arguments,
             GemmRules rules) noexcept {
  GemmFacts facts;
  const auto describe = [&](Machine& machine) {
    facts = record_gemm(machine, handle, arguments);
    return &facts;
  };
  const CallTraits traits{.needs = Need::nothing, .gemm = describe};
  return dispatch(call, traits, [&](Machine& machine, const Strikes& strikes) {
    const Scenario& scenario = machine.scenario;
    const BlasContext& context = current_context(machine, handle);
    chatter_if_allowed(scenario, call.name);
    const Verdict verdict = rules(arguments);
    if (verdict.status != 0 && !strikes.has(Action::accept_bad_arguments)) {
      throw Refusal({.status = static_cast<Status>(verdict.status), .verbatim = true});
    }
    if (!verdict.has_work) {
      return;
    }
    if (arguments.a.element == Element::i8 && scenario.takes(Liberty::few_int8_layouts)) {
      require(suits_int8_kernels(arguments), Status::not_supported);
    }
    if (call.vendor == Vendor::amd) {
      require_kernels(scenario, context.device);
    }
    const Permissions permissions =
        permissions_of(call.vendor, scenario.devices[context.device], context, arguments);
    submit_gemm(call, machine, context, plan_job(arguments, scenario, permissions, strikes, facts),
                strikes);
  });
}

}  // namespace gpuvet::sim::engine
