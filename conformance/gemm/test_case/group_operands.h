#pragma once

#include <array>

#include "conformance/gemm/test_case/guarded_operand.h"
#include "loaders/api/gemm.h"

namespace gpuvet::conformance {

/// The layout of each operand that a group has, in the order of GemmInputs.
using OperandLayouts = std::array<std::optional<OperandLayout>, operand_count>;

/// Precondition: `group` has no later groups.
OperandLayouts layouts_of(const GemmProblem& group, Placement placement);

/// The operands of one group of a test case, on the host and on the device.
class GroupOperands {
 public:
  /// Allocates the buffers and draws the inputs. `group` is the test case with only this group.
  /// The placement sets the margins in `options`.
  void prepare(Device& device, const GemmTestCase& group, std::uint64_t seed, InputOptions options);
  /// Frees the inputs on the host, but keeps the buffers.
  void drop_inputs() { inputs_.reset(); }

  /// Queues the uploads. Returns the group as the library must be given it.
  GemmGroup upload(Stream& stream);
  void download(Stream& stream);

  // Precondition of the rest: the download has finished.

  /// Reports and forgets any access to a guard page.
  std::optional<Failure> check_guard_pages() const;
  /// Checks that nothing has changed but the elements of the output.
  std::optional<Failure> check_memory() const;
  std::optional<Failure> check_values(std::uint64_t seed);

  int effective_bits() const { return effective_bits_; }
  ArrayView output() const;

 private:
  std::array<GuardedOperand, operand_count> operands_;
  std::vector<std::size_t> in_use_;  // Indices of `operands_`.
  bool is_shared_ = false;
  GemmProblem on_host_;
  GemmProblem on_device_;
  std::optional<GemmInputs> inputs_;
  int effective_bits_ = 0;
};

}  // namespace gpuvet::conformance
