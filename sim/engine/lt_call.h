#pragma once

// The plain data that the cuBLASLt and hipBLASLt facades pass to the engine.

#include "sim/engine/gemm_call.h"
#include "sim/engine/types.h"

namespace gpuvet::sim {

enum class DescriptorHandle : std::uintptr_t { null };

enum class DescriptorKind { operation, layout, preference };

/// Each settable field has the type of its attribute in the vendors' headers.
struct Descriptor {
  DescriptorKind kind = DescriptorKind::operation;
  Element element = Element::other;  // A layout's element type, or an operation's scalar type.

  Element compute_type = Element::other;
  InputPrecision precision = InputPrecision::full;
  std::int32_t transpose_a = 0;  // Both transposes use the vendor's enum values.
  std::int32_t transpose_b = 0;
  void* scale_a = nullptr;
  void* scale_b = nullptr;
  std::int8_t fast_accumulation = 0;

  std::uint64_t rows = 0;
  std::uint64_t columns = 0;
  std::int64_t ld = 0;
  std::int32_t batch = 1;
  std::int64_t stride = 0;

  std::uint64_t workspace_limit = 0;
  std::uint32_t reductions = 7;
  std::uint32_t alignment_a = 256;
  std::uint32_t alignment_b = 256;
  std::uint32_t alignment_c = 256;
  std::uint32_t alignment_d = 256;
};

/// The position of an attribute in a Descriptor. `bytes` is 0 if it is not simulated.
struct DescriptorField {
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

struct LtProblem {
  DescriptorHandle operation;
  DescriptorHandle a;
  DescriptorHandle b;
  DescriptorHandle c;
  DescriptorHandle d;
};

/// Stored in the first bytes of the vendor's opaque algorithm structure.
struct LtAlgorithm {
  static constexpr std::uint32_t heuristic_magic = 0x5157'a190;

  std::int32_t id = 0;
  std::uint32_t magic = 0;
  std::uint32_t alignment = 1;
  bool narrow_reduction = false;
};

inline constexpr int lt_algorithm_count = 3;

struct LtHeuristic {
  int count = 0;
  std::array<LtAlgorithm, lt_algorithm_count> algorithms{};
  std::array<std::size_t, lt_algorithm_count> workspace_bytes{};
};

struct LtArguments {
  const void* alpha;
  const void* beta;
  const void* a;
  const void* b;
  const void* c;
  void* d;
  std::optional<LtAlgorithm> algorithm;
  void* workspace;
  std::size_t workspace_bytes;
  StreamHandle stream;
};

}  // namespace gpuvet::sim
