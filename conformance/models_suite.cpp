// Problems as large as the layers of real models, where libraries use kernels that small problems
// never reach. A CPU or a simulated GPU gets smaller ones of the same kinds.

#include "conformance/trial_suite.h"
#include "conformance/trials/patterned_trial.h"

namespace gpuvet::conformance {
namespace {

class ModelSuite : public ForEachType {
 protected:
  static bool is_fast() {
    return subject.rig->device.kind != DeviceKind::cpu && !subject.rig->stack.simulated;
  }

  /// The kernels for 8-bit inputs take only TN, with leading dimensions of whole 16 bytes.
  static bool has_8_bits() { return format_of(input_of(GetParam().dtype)).bytes == 1; }

  /// Just past `size`, by the least that the type's kernels take.
  static std::int64_t ragged(std::int64_t size) { return size + (has_8_bits() ? 16 : 3); }

  /// By default as a framework calls a linear layer: the weights are a transposed A.
  static GemmProblem problem_of(Shape shape, double beta = 0, Transpose a = Transpose::yes,
                                Transpose b = Transpose::no) {
    return with_storage({.dtype = GetParam().dtype,
                         .transpose_a = has_8_bits() ? Transpose::yes : a,
                         .transpose_b = has_8_bits() ? Transpose::no : b,
                         .shape = shape,
                         .beta = beta});
  }

  static void expect_problems(const std::vector<GemmProblem>& problems) {
    std::vector<Trial> trials;
    trials.reserve(problems.size());
    for (const GemmProblem& problem : problems) {
      trials.push_back({problem, Values::patterned});
    }
    expect_trials(trials);
  }
};

using models = ModelSuite;

TEST_P(models, decode) {
  const std::int64_t width = is_fast() ? 4096 : 2048;
  std::vector problems{problem_of({width, 1, width}), problem_of({width, 32, width}),
                       problem_of({width * 3 / 2, 8, width / 2}, 1),
                       problem_of({ragged(width), 13, ragged(width / 2)}),
                       problem_of({16, width, width / 2}, 0, Transpose::no)};
  if (is_fast()) {
    for (const std::int64_t tokens : {1, 2, 4, 7, 16, 24, 64, 100, 128}) {
      problems.push_back(problem_of({28'672, tokens, 4096}));
      problems.push_back(problem_of({tokens % 8 == 0 ? 4096 : 1536, tokens, 14'336}));
    }
    problems.push_back(problem_of({128'256, 5, 4096}));  // A vocabulary.
  }
  expect_problems(problems);
}

TEST_P(models, prefill) {
  if (!is_fast()) {
    return expect_problems(
        {problem_of({2048, 512, 1024}),
         problem_of({ragged(1024), 521, ragged(512)}, 1, Transpose::no, Transpose::yes)});
  }
  // The last two are the products of a backward pass.
  expect_problems({problem_of({6144, 2048, 4096}), problem_of({4096, 1531, 14'336}, 1),
                   problem_of({11'008, 777, 4096}), problem_of({ragged(4096), 2049, ragged(4096)}),
                   problem_of({4096, 4096, 4096}, 0, Transpose::no),
                   problem_of({4096, 4104, 2064}, 1, Transpose::no, Transpose::yes)});
}

// A library splits such sums among blocks, and the number of parts need not divide k.
TEST_P(models, long_k) {
  const std::int64_t size = is_fast() ? 256 : 32;
  expect_problems({problem_of({size, size, 65'536}), problem_of({size * 2, 8, ragged(32'768)}, 1),
                   problem_of({size + 8, 24, 3 * 4096 + 80}, 0, Transpose::no),
                   problem_of({16, 9, ragged(131'072)}, 1, Transpose::no, Transpose::yes)});
}

// Past 2^20 and 3 * 2^20, where the grids of matrix-vector kernels have run out.
TEST_P(models, long_vectors) {
  const std::int64_t k = has_8_bits() ? 16 : 2;
  const std::int64_t longest = (3 << 20) + 32;
  std::vector problems{problem_of({longest, 1, k}, 1)};
  if (!has_8_bits()) {
    problems.push_back(problem_of({1, longest, k}, 1, Transpose::no, Transpose::yes));
    problems.push_back(problem_of({(1 << 20) + 5, 1, k}, -1, Transpose::no));
  }
  if (!has_8_bits() && is_fast()) {
    problems.push_back(problem_of({1, longest, 33}, 1, Transpose::no));
    problems.push_back(problem_of({longest, 1, 33}, 1, Transpose::no));
  }
  expect_problems(problems);
}

GPUVET_FOR_EACH_TYPE(models);

using algorithms = ModelSuite;

// Autotuners pick among these, so a user may get any of them.
TEST_P(algorithms, first_eight) {
  const std::int64_t width = is_fast() ? 4096 : 256;
  std::vector<Trial> trials;
  for (const GemmProblem& problem :
       {problem_of({width, width / 2, width}), problem_of({width, 16, width}),
        problem_of({ragged(width / 2), 77, ragged(width / 2)}, 1),
        problem_of({64, 48, 3 * width + 80}, 0, Transpose::no)}) {
    int count = 1;
    try {
      count = count_algorithms(engine(), subject_operands(), problem, 8);
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): its trial reports it
    }
    for (int rank = 1; rank <= count; ++rank) {
      trials.push_back({problem, Values::patterned, Placement::aligned, rank});
    }
  }
  expect_trials(trials);
}

GPUVET_FOR_EACH_TYPE(algorithms);

}  // namespace
}  // namespace gpuvet::conformance
