#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/immovable.h"
#include "model/gemm_problem.h"

namespace gpuvet {

/// A timed loop rotates through copies of the weights to keep them out of the cache, and through
/// outputs so that many calls can be checked.
struct LayerCopies {
  std::int64_t weights = 1;
  std::int64_t outputs = 1;
};

/// One layer with its tensors on a device, bound to a stream that must outlive it. See
/// model/layer.h. Failures throw VendorError.
class Layer : Immovable {
 public:
  virtual ~Layer() = default;

  /// Fills every copy of the inputs, and waits. A second call puts them in new tensors, because
  /// some backends rearrange weights in place.
  virtual void upload(const LayerInputs& inputs) = 0;

  /// Replaces the activations in the same tensor, as the next token does. Precondition: upload()
  /// has been called.
  virtual void upload_activations(std::span<const float> activations) = 0;

  /// Makes one call of the library, which uses copy `call % weights` and writes output
  /// `call % outputs`. Precondition: `call` is less than the greater of the two counts.
  virtual void enqueue(std::int64_t call) = 0;

  /// Fills every output with NaN, and waits.
  virtual void poison_outputs() = 0;

  /// Waits for the stream, and returns the elements of view_d().
  virtual std::vector<float> download(std::int64_t output) = 0;

  /// Waits for the stream, and returns false if a call wrote just before or after an output.
  virtual bool has_intact_guards() = 0;

  /// The library's name for the kind of memory that holds the weights, such as "CPU_REPACK".
  virtual std::string weights_buffer() const = 0;
};

}  // namespace gpuvet
