#include "bench/known_answer.h"

#include <fmt/format.h>

#include "reference/error_bound.h"

namespace gpuvet::bench {

KnownAnswer::KnownAnswer(const GemmProblem& problem, const GemmInputs& inputs, std::uint64_t seed)
    : problem_(problem) {
  const Stopwatch watch;
  expectations_ = expect_sample(problem, inputs, seed);
  cost_ = watch.elapsed();
}

void KnownAnswer::check(std::span<const std::byte> output) const {
  const ArrayView c{output_of(problem_.dtype), output};
  for (const Defect& defect :
       {check_all_written(problem_.view_c(), c), check_elements(problem_, expectations_, c)}) {
    if (defect) {
      throw BadSample(*defect);
    }
  }
}

GemmInputs checkable_inputs(const GemmProblem& problem, const Gemm& gemm, std::uint64_t seed) {
  const std::optional<Values> values = checkable_values(problem);
  if (!values) {
    throw Unsupported(fmt::format("at k = {}, rounding in {} could hide a wrong answer",
                                  problem.shape.k, name_of(problem.dtype)));
  }
  return random_inputs(
      problem, *values, seed,
      {.unsigned_right = problem.dtype == DType::int8 && gemm.abilities().unsigned_int8_right});
}

}  // namespace gpuvet::bench
