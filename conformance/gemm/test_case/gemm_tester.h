#pragma once

#include <vector>

#include "conformance/gemm/test_case/group_operands.h"

namespace gpuvet::conformance {

/// Throws Unsupported, naming the shape, if `bytes` is over half of the host's free memory.
void require_host_memory(const Shape& shape, double bytes);

/// Runs and checks test cases on one stream, reusing the same device buffers.
class GemmTester : Immovable {
 public:
  /// The references must outlive the tester. `jobs` is the number of workers sharing host memory.
  GemmTester(Device& device, Stream& stream, Gemm& gemm, std::uint64_t seed, int jobs = 1)
      : device_(device), stream_(stream), gemm_(gemm), seed_(seed), jobs_(jobs) {}
  ~GemmTester();

  /// Checks all of the output, the memory around it, and that the inputs are unchanged. A
  /// VendorError becomes a failure. Throws Unsupported if the library refuses the problem, memory
  /// is too short, or the check would not be conclusive.
  std::optional<Failure> run(const GemmTestCase& test);

  /// run() in two steps: start() queues the work, and finish() waits and checks. Both throw
  /// VendorError. With several `calls`, each adds its share of alpha to C, so beta must be 1.
  void start(const GemmTestCase& test, int calls = 1);
  std::optional<Failure> finish();

  /// Gives later test cases different input data.
  void change_data() { ++seed_; }

  /// Results of the last finished test case.
  int effective_bits() const;
  /// The first group's output, with its guard zones.
  std::span<const std::byte> output() const { return groups_.at(0).output().bytes; }

 private:
  void require_memory(const GemmTestCase& test);

  Device& device_;
  Stream& stream_;
  Gemm& gemm_;
  std::uint64_t seed_;
  int jobs_;
  std::vector<GroupOperands> groups_;
  bool is_queued_ = false;
};

}  // namespace gpuvet::conformance
