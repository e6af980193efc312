#include <algorithm>

#include <fmt/format.h>

#include "conformance/gemm/run_tests.h"
#include "conformance/gemm/single_problems.h"

namespace gpuvet::conformance {
namespace {

/// The buffers are sized for `valid`, so a library that accepts `invalid` stays inside them.
struct ArgumentCase : Named {
  GemmProblem valid;
  GemmProblem invalid;
};

std::vector<ArgumentCase> argument_cases() {
  using Corrupt = void (*)(GemmProblem&);
  const std::array<std::pair<const char*, Corrupt>, 6> faults{{
      {"negative_m", [](GemmProblem& p) { p.shape.m = -1; }},
      {"negative_n", [](GemmProblem& p) { p.shape.n = -1; }},
      {"negative_k", [](GemmProblem& p) { p.shape.k = -1; }},
      {"short_lda", [](GemmProblem& p) { --p.a.ld; }},
      {"short_ldb", [](GemmProblem& p) { --p.b.ld; }},
      {"short_ldc", [](GemmProblem& p) { --p.c.ld; }},
  }};
  std::vector<ArgumentCase> cases;
  for (GemmProblem variant : all_variants()) {
    if (variant.transpose_a != variant.transpose_b) {
      continue;  // Each leading dimension's limit depends only on that operand's transpose.
    }
    variant.shape = {7, 5, 3};
    variant.beta = 2;
    const GemmProblem valid = with_storage(variant);
    for (const auto& [name, corrupt] : faults) {
      cases.push_back({{fmt::format("{}_{}", to_string(valid), name)}, valid, valid});
      corrupt(cases.back().invalid);
    }
  }
  return cases;
}

/// Passes device operands to `call`, which makes an invalid call, and checks that C is unchanged.
Defect check_c_unchanged(const ArgumentCase& argument,
                         const std::function<Defect(const GemmOperands&)>& call) {
  const GemmInputs inputs = random_inputs(argument.valid, Values::small_integers, case_seed());
  Stream& stream = gemm_context().stream();
  std::vector<Buffer> buffers;
  std::vector<std::byte> c_after(inputs.c.bytes().size());
  const ScopedWait wait(stream);
  for (const HostArray* operand : {&inputs.a, &inputs.b, &inputs.c}) {
    stream.upload(operand->bytes(),
                  buffers.emplace_back(gemm_context().device().allocate(operand->bytes().size())));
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
    gemm_context().gemm().enqueue_unchecked(problem, buffers);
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
        return check_c_unchanged(GetParam(), [](const GemmOperands& buffers) {
          return check_refused([&] { gemm_context().gemm().enqueue(GetParam().invalid, buffers); });
        });
      },
      finding_class::contract);
}

TEST_P(arguments, refused_by_library) {
  const std::optional<ArgumentContract> contract = gemm_context().gemm().argument_contract();
  if (!contract) {
    return skip(SkipReason::not_applicable, "the target has no argument checks of its own");
  }
  Defect violation;
  expect_no_defect(
      [&] {
        violation = check_c_unchanged(GetParam(), [&](const GemmOperands& buffers) {
          return check_library_refuses(*contract, GetParam().invalid, buffers);
        });
        if (violation) {
          *violation += fmt::format(", against {}", contract->source);
        }
        return contract->confirmed ? violation : std::nullopt;
      },
      finding_class::contract);
  if (violation && !contract->confirmed) {
    advise(*violation);
  }
  if (!IsSkipped() || violation) {
    run_tests({{GetParam().valid}});  // The library must still work after the error.
  }
}

INSTANTIATE_TEST_SUITE_P(, arguments, testing::ValuesIn(argument_cases()), case_name);

}  // namespace
}  // namespace gpuvet::conformance
