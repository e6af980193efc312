#pragma once

#include <vector>

#include "conformance/gemm/test_case/trial.h"

namespace gpuvet::conformance {

/// Where one operand and its guard zones lie, on the host and on the device. Gaps of many pages are
/// not copied, so a leading dimension of gigabytes costs no more than its elements.
class OperandLayout {
 public:
  /// In bytes.
  struct Piece {
    std::size_t on_host;
    std::size_t on_device;
    std::size_t bytes;
  };

  /// `placement` is aligned, unaligned, at_start or at_end.
  OperandLayout(const MatrixView& view, Number number, Placement placement);

  const Storage& host_storage() const { return host_.storage; }
  /// The guard elements after the last one.
  std::int64_t margin() const { return trailing_; }
  double host_bytes() const;
  double device_bytes() const;

  /// These need a buffer of at least device_bytes().
  Storage device_storage(std::size_t buffer_bytes) const;
  std::vector<Piece> pieces(std::size_t buffer_bytes) const;

 private:
  MatrixView device_;  // With no offset.
  MatrixView host_;
  std::int64_t width_;
  Placement placement_;
  std::int64_t leading_ = 0;
  std::int64_t trailing_ = 0;
};

}  // namespace gpuvet::conformance
