#pragma once

#include <optional>
#include <string>
#include <vector>

#include "loaders/api/device.h"
#include "loaders/api/errors.h"
#include "model/gemm_problem.h"
#include "model/result/algorithm_record.h"

namespace gpuvet {

struct GemmOperands {
  const Buffer& a;
  const Buffer& b;
  Buffer& c;
};

/// How a library promises to refuse a negative size or a leading dimension that is too small.
struct ArgumentContract {
  std::string source;         // Where the promise is written.
  std::vector<int> statuses;  // Those that it may return; empty if any will do.
  bool confirmed = false;     // Seen kept on a real device. Until then a breach is only advisory.
};

struct GemmAbilities {
  std::vector<DType> types{DType::f32, DType::f64};
  /// It reads the right operand of int8's column-major form as unsigned.
  bool unsigned_int8_right = false;
  /// Its kernels for 8-bit inputs need TN, with lines of whole 16 bytes.
  bool needs_tn_in_8_bits = false;
  /// Where it promises that one call on one stream always gives the same bits; empty if nowhere.
  std::string_view promise_of_same_bits;
  /// The types that this library must have on this architecture, whether or not `types` has them.
  std::vector<DType> required_types;
  /// It takes sizes and leading dimensions of any alignment, except with 8-bit inputs.
  bool takes_any_alignment = false;

  /// Throws Unsupported, which names all the types that it lacks.
  void require(DType dtype) const;
};

/// A library's GEMM, bound to one stream, which must outlive it.
class Gemm : Immovable {
 public:
  virtual ~Gemm() = default;

  /// Throws std::invalid_argument, before anything is queued, for an invalid problem or a buffer
  /// that is too small; Unsupported; or VendorError.
  void enqueue(const GemmProblem& problem, const GemmOperands& operands);

  /// Hands the problem to the library as it is: for timed loops, and to test its own checks.
  /// Precondition: it has the type.
  virtual void enqueue_unchecked(const GemmProblem& problem, const GemmOperands& operands) = 0;

  virtual GemmAbilities abilities() const { return {.required_types = {DType::f32, DType::f64}}; }

  /// The mode that the library is put in for the type.
  virtual std::string math_mode(DType /*dtype*/) const { return "default"; }

  /// Up to `most` algorithms for the problem, the library's favourite first; none if it offers no
  /// choice. Throws what enqueue does.
  virtual std::vector<AlgorithmRecord> list_algorithms(const GemmProblem& /*problem*/,
                                                       const GemmOperands& /*operands*/,
                                                       int /*most*/) {
    return {};
  }
  /// One of those just listed, for as long as the calls are of that problem.
  virtual void use_algorithm(const AlgorithmRecord& /*algorithm*/) {}

  /// What the library does not promise about a problem that it takes; empty if it promises all.
  virtual std::string unpromised(const GemmProblem& /*problem*/) const { return ""; }

  /// Nothing if the library does not check its arguments.
  virtual std::optional<ArgumentContract> argument_contract() const { return std::nullopt; }
};

/// The library computed a TF32 problem in full f32, which both vendors allow it to.
class Tf32Fallback : public Unsupported {
 public:
  explicit Tf32Fallback(SkipReason reason)
      : Unsupported(reason,
                    "the library computes this problem in full f32, although TF32 was asked for") {}
};

/// One aligned product of the type, which every library that has the type takes.
GemmProblem aligned_problem(DType dtype);

/// Call this when `gemm` has thrown Unsupported for `problem`. Says why a healthy stack would not
/// have refused it, or gives nothing if the refusal is allowed. It may run aligned_problem(), and
/// so throw VendorError.
std::optional<std::string> unjustified_refusal(Gemm& gemm, Device& device, Stream& stream,
                                               const GemmProblem& problem,
                                               const Unsupported& refusal);

/// Throws Tf32Fallback if the problem is TF32 and the library computes it in full f32. hipBLASLt
/// and rocBLAS silently do so wherever they have no xf32 kernel, and cuBLAS before Ampere. For TF32
/// it runs the problem once on `stream`, which overwrites all three buffers.
void require_tf32_kernel(Gemm& gemm, Stream& stream, const GemmProblem& problem, Buffer& a,
                         Buffer& b, Buffer& c);

/// For libraries that know only column-major: calls `call` with that form of the same work.
template <class Call>
void in_column_major(const GemmProblem& problem, const GemmOperands& operands, Call call) {
  if (problem.layout == Layout::row_major) {
    call(as_column_major(problem), GemmOperands{operands.b, operands.a, operands.c});
  } else {
    call(problem, operands);
  }
}

}  // namespace gpuvet
