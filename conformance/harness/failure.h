#pragma once

#include <optional>
#include <string>

#include "loaders/api/errors.h"
#include "model/result/result.h"

namespace gpuvet::conformance {

/// A failed check, before it is shrunk or matched against waivers.
struct Failure {
  const char* finding;  // A finding_class constant.
  std::string symptom;  // A few words that are the same for every failure of this kind.
  std::string message;
  std::optional<int> effective_bits;  // Set only for Values::one_product.
  std::string weights_buffer;         // Set only for a layer: Layer::weights_buffer().
};

/// Classifies an error that a vendor returned from a valid call.
inline Failure failure_of(const VendorError& error) {
  // CUDA and HIP use the same codes.
  constexpr int illegal_address = 700;
  constexpr int misaligned_address = 716;
  if (error.status() == illegal_address || error.status() == misaligned_address) {
    return {finding_class::memory, "a bad address on the device", error.what()};
  }
  return {finding_class::contract, "a valid call fails", error.what()};
}

}  // namespace gpuvet::conformance
