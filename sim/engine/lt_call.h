#pragma once

// What passes between the engine and the facades of cuBLASLt and hipBLASLt. It is plain data.

#include "sim/engine/gemm_call.h"
#include "sim/engine/types.h"

namespace gpuvet::sim {

enum class DescriptorHandle : std::uintptr_t { null };

enum class DescriptorKind { operation, layout, preference };

/// Each field that can be set has the type that the vendors' headers give its attribute.
struct Descriptor {
  DescriptorKind kind = DescriptorKind::operation;
  Element element = Element::other;  // Of a layout's matrix, or of an operation's scalars.

  Element sums = Element::other;
  Shortcut shortcut = Shortcut::none;
  std::int32_t transpose_a = 0;  // These two are in the vendor's numbers.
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

/// Where an attribute lies in a Descriptor. One that is not simulated has no bytes.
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

/// The start of the vendor's opaque structure.
struct LtAlgorithm {
  static constexpr std::uint32_t seal_of_heuristic = 0x5157'a190;

  std::int32_t id = 0;
  std::uint32_t seal = 0;
  std::uint32_t alignment = 1;
  bool narrow_sums = false;
};

inline constexpr int lt_algorithm_count = 3;

struct LtSuggestions {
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
