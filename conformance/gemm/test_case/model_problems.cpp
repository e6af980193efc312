#include "conformance/gemm/test_case/model_problems.h"

namespace gpuvet::conformance {

GemmProblem ModelProblems::problem_of(Shape shape, double beta, Transpose a, Transpose b) const {
  return with_storage({.dtype = dtype_,
                       .transpose_a = has_8_bits() ? Transpose::yes : a,
                       .transpose_b = has_8_bits() ? Transpose::no : b,
                       .shape = shape,
                       .beta = beta});
}

std::vector<GemmProblem> ModelProblems::decode() const {
  const std::int64_t width = is_fast_ ? 4096 : 2048;
  std::vector problems{problem_of({width, 1, width}), problem_of({width, 32, width}),
                       problem_of({width * 3 / 2, 8, width / 2}, 1),
                       problem_of({ragged(width), 13, ragged(width / 2)}),
                       problem_of({16, width, width / 2}, 0, Transpose::no)};
  if (is_fast_) {
    for (const std::int64_t tokens : {1, 2, 4, 7, 16, 24, 64, 100, 128}) {
      problems.push_back(problem_of({28'672, tokens, 4096}));
      problems.push_back(problem_of({tokens % 8 == 0 ? 4096 : 1536, tokens, 14'336}));
    }
    problems.push_back(problem_of({128'256, 5, 4096}));  // A vocabulary.
  }
  return problems;
}

std::vector<GemmProblem> ModelProblems::prefill() const {
  if (!is_fast_) {
    return {problem_of({2048, 512, 1024}),
            problem_of({ragged(1024), 521, ragged(512)}, 1, Transpose::no, Transpose::yes)};
  }
  // The last two are the products of a backward pass.
  return {problem_of({6144, 2048, 4096}),
          problem_of({4096, 1531, 14'336}, 1),
          problem_of({11'008, 777, 4096}),
          problem_of({ragged(4096), 2049, ragged(4096)}),
          problem_of({4096, 4096, 4096}, 0, Transpose::no),
          problem_of({4096, 4104, 2064}, 1, Transpose::no, Transpose::yes)};
}

std::vector<GemmProblem> ModelProblems::long_k() const {
  const std::int64_t size = is_fast_ ? 256 : 32;
  return {problem_of({size, size, 65'536}), problem_of({size * 2, 8, ragged(32'768)}, 1),
          problem_of({size + 8, 24, 3 * 4096 + 80}, 0, Transpose::no),
          problem_of({16, 9, ragged(131'072)}, 1, Transpose::no, Transpose::yes)};
}

std::vector<GemmProblem> ModelProblems::long_vectors() const {
  const std::int64_t k = has_8_bits() ? 16 : 2;
  const std::int64_t longest = (3 << 20) + 32;
  std::vector problems{problem_of({longest, 1, k}, 1)};
  if (!has_8_bits()) {
    problems.push_back(problem_of({1, longest, k}, 1, Transpose::no, Transpose::yes));
    problems.push_back(problem_of({(1 << 20) + 5, 1, k}, -1, Transpose::no));
  }
  if (!has_8_bits() && is_fast_) {
    problems.push_back(problem_of({1, longest, 33}, 1, Transpose::no));
    problems.push_back(problem_of({longest, 1, 33}, 1, Transpose::no));
  }
  return problems;
}

std::vector<GemmProblem> ModelProblems::for_each_algorithm() const {
  const std::int64_t width = is_fast_ ? 4096 : 256;
  return {problem_of({width, width / 2, width}), problem_of({width, 16, width}),
          problem_of({ragged(width / 2), 77, ragged(width / 2)}, 1),
          problem_of({64, 48, 3 * width + 80}, 0, Transpose::no)};
}

}  // namespace gpuvet::conformance
