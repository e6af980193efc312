#pragma once

#include <array>

#include "conformance/gemm/test_case/operand_layout.h"
#include "loaders/api/errors.h"
#include "loaders/api/gemm.h"

namespace gpuvet::conformance {

/// Runs trials on one stream, all in the same three buffers.
class Workbench : Immovable {
 public:
  /// All three must outlive it. `jobs` workers share the host's memory.
  Workbench(Device& device, Stream& stream, Gemm& gemm, std::uint64_t seed, int jobs = 1)
      : device_(device), stream_(stream), gemm_(gemm), seed_(seed), jobs_(jobs) {}
  ~Workbench();

  /// Checks all of C, the memory around it, and that A and B are as they were. A vendor's error is
  /// a flaw too. Throws Unsupported, also for what the free memory cannot hold.
  std::optional<Flaw> run(const Trial& trial);

  /// The same in two steps, between which the work is only queued. With several `calls`, each adds
  /// its share of alpha to C, so beta must be 1. These throw VendorError.
  void start(const Trial& trial, int calls = 1);
  std::optional<Flaw> finish();

  /// Later trials get other data.
  void change_data() { ++seed_; }

  /// Of the last trial that was finished.
  int effective_bits() const { return effective_bits_; }
  std::span<const std::byte> output() const { return operands_[2].fetched; }

 private:
  struct Operand {
    std::optional<Buffer> buffer;
    std::vector<OperandLayout::Piece> pieces;
    std::vector<std::byte> fetched;
  };

  void require_room(const Trial& trial, const std::array<OperandLayout, 3>& layouts);
  std::span<const std::byte> sent(std::size_t operand) const;
  std::optional<Flaw> check_guard_pages();
  std::optional<Flaw> check_memory();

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

Flaw flaw_of(const VendorError& error);

}  // namespace gpuvet::conformance
