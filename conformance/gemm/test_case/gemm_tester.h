#pragma once

#include <array>

#include "conformance/gemm/test_case/operand_layout.h"
#include "conformance/harness/failure.h"
#include "loaders/api/gemm.h"

namespace gpuvet::conformance {

/// Runs and checks test cases on one stream, reusing the same three device buffers.
class GemmTester : Immovable {
 public:
  /// The references must outlive the tester. `jobs` is the number of workers sharing host memory.
  GemmTester(Device& device, Stream& stream, Gemm& gemm, std::uint64_t seed, int jobs = 1)
      : device_(device), stream_(stream), gemm_(gemm), seed_(seed), jobs_(jobs) {}
  ~GemmTester();

  /// Checks all of C, the memory around it, and that A and B are unchanged. A VendorError becomes
  /// a failure. Throws Unsupported if the library refuses the problem or memory is too short.
  std::optional<Failure> run(const GemmTestCase& test);

  /// run() in two steps: start() queues the work, and finish() waits and checks. Both throw
  /// VendorError. With several `calls`, each adds its share of alpha to C, so beta must be 1.
  void start(const GemmTestCase& test, int calls = 1);
  std::optional<Failure> finish();

  /// Gives later test cases different input data.
  void change_data() { ++seed_; }

  /// Results of the last finished test case.
  int effective_bits() const { return effective_bits_; }
  std::span<const std::byte> output() const { return operands_[2].downloaded; }

 private:
  struct Operand {
    std::optional<Buffer> buffer;
    std::vector<OperandLayout::Piece> pieces;
    std::vector<std::byte> downloaded;
  };

  void require_memory(const GemmTestCase& test, const std::array<OperandLayout, 3>& layouts);
  std::span<const std::byte> uploaded(std::size_t operand) const;
  std::optional<Failure> check_guard_pages();
  std::optional<Failure> check_memory();

  Device& device_;
  Stream& stream_;
  Gemm& gemm_;
  std::uint64_t seed_;
  int jobs_;
  std::array<Operand, 3> operands_;
  GemmProblem on_host_;
  GemmProblem on_device_;
  std::optional<GemmInputs> inputs_;
  bool is_queued_ = false;
  int effective_bits_ = 0;
};

}  // namespace gpuvet::conformance
