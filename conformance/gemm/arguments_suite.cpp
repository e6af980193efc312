#include <algorithm>

#include <fmt/format.h>

#include "conformance/gemm/gemm_cases.h"
#include "conformance/gemm/trial_cases.h"

namespace gpuvet::conformance {
namespace {

/// The buffers are sized for `valid`, so a library that takes `invalid` stays inside them.
struct ArgumentCase : Named {
  GemmProblem valid;
  GemmProblem invalid;
};

std::vector<ArgumentCase> argument_cases() {
  using Spoil = void (*)(GemmProblem&);
  const std::array<std::pair<const char*, Spoil>, 6> faults{{
      {"negative_m", [](GemmProblem& p) { p.shape.m = -1; }},
      {"negative_n", [](GemmProblem& p) { p.shape.n = -1; }},
      {"negative_k", [](GemmProblem& p) { p.shape.k = -1; }},
      {"short_lda", [](GemmProblem& p) { --p.a.ld; }},
      {"short_ldb", [](GemmProblem& p) { --p.b.ld; }},
      {"short_ldc", [](GemmProblem& p) { --p.c.ld; }},
  }};
  std::vector<ArgumentCase> cases;
  for (GemmProblem form : all_forms()) {
    if (form.transpose_a != form.transpose_b) {
      continue;  // Each operand's check depends on its own transpose alone.
    }
    form.shape = {7, 5, 3};
    form.beta = 2;
    const GemmProblem valid = with_storage(form);
    for (const auto& [name, spoil] : faults) {
      cases.push_back({{fmt::format("{}_{}", to_string(valid), name)}, valid, valid});
      spoil(cases.back().invalid);
    }
  }
  return cases;
}

/// Gives `call` the operands, which it must refuse without touching C.
Defect check_c_survives(const ArgumentCase& argument,
                        const std::function<Defect(const GemmOperands&)>& call) {
  const GemmInputs inputs = random_inputs(argument.valid, Values::small_integers, case_seed());
  Stream& stream = engine().stream();
  std::vector<Buffer> buffers;
  std::vector<std::byte> c_after(inputs.c.bytes().size());
  const ScopedWait wait(stream);
  for (const HostArray* operand : {&inputs.a, &inputs.b, &inputs.c}) {
    stream.upload(operand->bytes(),
                  buffers.emplace_back(engine().device().allocate(operand->bytes().size())));
  }
  if (Defect defect = call({buffers[0], buffers[1], buffers[2]})) {
    return defect;
  }
  stream.download(buffers[2], c_after);
  stream.synchronize();
  return std::ranges::equal(c_after, inputs.c.bytes())
             ? std::nullopt
             : Defect("the call was refused, but C changed");
}

Defect check_library_refuses(const ArgumentContract& contract, const GemmProblem& problem,
                             const GemmOperands& buffers) {
  try {
    engine().gemm().enqueue_unchecked(problem, buffers);
    return "an invalid argument drew no error";
  } catch (const VendorError& error) {
    const bool as_promised =
        contract.statuses.empty() || std::ranges::count(contract.statuses, error.status()) > 0;
    return as_promised ? std::nullopt : Defect(fmt::format("wrong status: {}", error.what()));
  }
}

using arguments = testing::TestWithParam<ArgumentCase>;

TEST_P(arguments, refused_by_gpuvet) {
  expect_no_defect(
      [] {
        return check_c_survives(GetParam(), [](const GemmOperands& buffers) {
          return check_refused([&] { engine().gemm().enqueue(GetParam().invalid, buffers); });
        });
      },
      finding_class::contract);
}

TEST_P(arguments, refused_by_library) {
  const std::optional<ArgumentContract> contract = engine().gemm().argument_contract();
  if (!contract) {
    return skip(SkipReason::not_applicable, "the target has no argument checks of its own");
  }
  Defect breach;
  expect_no_defect(
      [&] {
        breach = check_c_survives(GetParam(), [&](const GemmOperands& buffers) {
          return check_library_refuses(*contract, GetParam().invalid, buffers);
        });
        if (breach) {
          *breach += fmt::format(", against {}", contract->source);
        }
        return contract->confirmed ? breach : std::nullopt;
      },
      finding_class::contract);
  if (breach && !contract->confirmed) {
    advise(*breach);
  }
  if (!IsSkipped() || breach) {
    expect_trials({{GetParam().valid}});  // Whatever it said, it must still work.
  }
}

INSTANTIATE_TEST_SUITE_P(, arguments, testing::ValuesIn(argument_cases()), case_name);

}  // namespace
}  // namespace gpuvet::conformance
