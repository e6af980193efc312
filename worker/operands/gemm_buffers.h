#pragma once

#include "reference/generated/generated_gemm.h"
#include "worker/operands/input_buffers.h"

namespace gpuvet {

/// Copies of a GEMM's output: a ring for each of groups_of(), all with the same count.
using GemmOutputs = std::vector<MatrixRing>;

/// True if beta is not 0 and the output is C, so that each call changes what the next would read.
bool accumulates(const GemmProblem& problem);

/// The operands of one GEMM on a device, with a second output for the expected answer. A vector of
/// generators, tolerances or problems has one element for each of groups_of().
/// Precondition: the problem has no offsets.
class GemmBuffers : Immovable {
 public:
  /// Allocates enough copies of the inputs to reach `rotation_bytes`, counting the output. Throws
  /// Unsupported if the library lacks the type or a feature, the operands do not fit, or the output
  /// cannot be checked.
  GemmBuffers(const DeviceSite& site, Operands& operands, Gemm& gemm, const GemmProblem& problem,
              std::size_t rotation_bytes = 0, std::int64_t output_copies = 1);

  const std::vector<GemmProblem>& groups() const { return groups_; }
  std::int64_t output_copies() const { return output.front().count(); }

  /// Calls make(group, seed, unsigned_right) for each group, as in generate(random_gemm, 1).
  auto generate(auto make, std::uint64_t seed) const {
    std::vector<decltype(make(groups_.front(), seed, false))> generated;
    generated.reserve(groups_.size());
    for (const GemmProblem& group : groups_) {
      generated.push_back(make(group, seed++, has_unsigned_right_));
    }
    return generated;
  }

  /// A patterned_gemm() for each of `groups`, with the tolerance that the device needs.
  std::vector<PatternedGemm> patterns_of(const std::vector<GemmProblem>& groups,
                                         std::uint64_t seed) const;

  GemmOutputs allocate_outputs(std::int64_t copies = 1) const;
  /// Grows `output` to at most `copies` copies, limited by `max_bytes` and by free memory.
  void grow_output(std::int64_t copies, std::size_t max_bytes);
  /// Puts A, B and the output in these buffers, which must stay allocated, with up to this many
  /// copies. Precondition: there is one group, and a matrix fits each buffer.
  void move_to(const std::array<Buffer*, 3>& memory, std::int64_t max_input_copies,
               std::int64_t max_output_copies);

  /// Fills up to `max_copies` copies of the inputs. A C that is updated in place is left to
  /// reset().
  void fill_inputs(const auto& generators, std::int64_t max_copies = INT64_MAX) {
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      inputs[group].fill(operands_, generators[group], max_copies);
      initial_c_[group] = generators[group].c;
    }
  }
  /// Readies the first copies for calls: with the initial C if a call reads it there, or else with
  /// a value that no call writes.
  void reset(GemmOutputs& outputs, std::int64_t copies);
  /// Writes the answers into the first copy.
  void fill_answers(GemmOutputs& outputs, const std::vector<PatternedGemm>& patterns);

  /// The call on these copies, whose indices wrap around. It is valid until the next is asked for.
  std::span<GemmGroup> call_on(std::int64_t input_copy, GemmOutputs& outputs,
                               std::int64_t output_copy);
  /// The call on the first copy of each operand.
  std::span<GemmGroup> first_call() { return call_on(0, output, 0); }

  /// The copy of the inputs for a call that has this `number` among all calls, and this `position`
  /// in its loop. If each distinct call needs an upload, every loop makes the same calls.
  std::int64_t input_copy_for(std::int64_t number, std::int64_t position) const {
    return needs_uploads_ ? position : number;
  }
  /// Calls Gemm::prepare() for a loop of this many calls, each on the next copy of `output`.
  void prepare_loop(std::int64_t calls);

  /// Up to `limit` of the library's algorithms. A grouped batch has no choice.
  std::vector<AlgorithmRecord> list_algorithms(int limit);
  /// Throws Tf32Fallback as require_tf32_kernel() does. It overwrites the matrices.
  void require_tf32();

  /// Makes a call on a PatternedGemm, and checks every element. If the problem's scalars or
  /// row-wise scales make the sums round, an exact call comes first. If it reads a C apart from D,
  /// each call is repeated, which shows that C is intact. It overwrites all the operands.
  Defect check_patterned(std::uint64_t seed);

  /// Compares the first `copies` of one group's `outputs` with `expected`.
  Defect compare(std::size_t group, GemmOutputs& outputs, std::int64_t copies,
                 const Tolerance& tolerance);
  /// Adds the group to the description of a defect, if there are several.
  Defect in_group(std::size_t group, Defect defect) const;

 private:
  Defect check_patterned_as(const std::vector<GemmProblem>& groups,
                            const std::vector<PatternedGemm>& patterns);
  void forget_prepared();

  DeviceSite site_;
  Operands& operands_;
  Gemm& gemm_;
  std::vector<GemmProblem> groups_;
  bool has_unsigned_right_;
  bool needs_uploads_;
  std::vector<Generator> initial_c_;
  std::vector<GemmGroup> call_;  // Kept, so that a timed loop allocates nothing.
  std::int64_t prepared_calls_ = 0;

 public:
  std::vector<InputBuffers> inputs;
  GemmOutputs output;
  GemmOutputs expected;

 private:
  Resource uploads_;  // Releases what Gemm::prepare() uploaded.
  ScopedWait wait_;   // Last, so that no buffer is freed while queued work uses it.
};

}  // namespace gpuvet
