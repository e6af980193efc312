#pragma once

#include <algorithm>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <span>
#include <string_view>
#include <vector>

#include "core/hash.h"

namespace gpuvet {

/// Random numbers from SplitMix64. Unlike the standard library's distributions, they are the same
/// in every build, so a seed from a bug report gives the same data everywhere.
class Draws {
 public:
  /// Each purpose and index has a sequence of its own.
  Draws(std::uint64_t seed, std::string_view purpose, std::int64_t index = 0)
      : state_(hash(std::as_bytes(std::span(&index, 1)), hash(purpose, seed))) {}

  /// From 0 to count - 1.
  int below(std::int64_t count) { return static_cast<int>((next() >> 32) * count >> 32); }
  /// Both ends are included.
  int between(int low, int high) { return low + below(high - low + 1); }
  /// Like below(), but the chance falls linearly from 0 to `count`.
  int favouring_low(std::int64_t count) { return std::min({below(count), below(count)}); }
  int sign() { return 2 * below(2) - 1; }
  double uniform(double low, double high) {
    return low + (high - low) * 0x1p-53 * static_cast<double>(next() >> 11);
  }
  /// Nearly a standard normal value: the sum of four uniform ones, so it is within 3.5 of 0.
  double bell() {
    const std::uint64_t bits = next();
    const auto sum = (bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48);
    return (static_cast<double>(sum) / 0xffff - 2) * std::numbers::sqrt3;
  }
  /// The numbers below `count`, shuffled.
  std::vector<int> permutation(std::int64_t count) {
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (std::int64_t i = count - 1; i > 0; --i) {
      std::swap(order[i], order[below(i + 1)]);
    }
    return order;
  }

 private:
  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e37'79b9'7f4a'7c15;
    bits = (bits ^ bits >> 30) * 0xbf58'476d'1ce4'e5b9;
    bits = (bits ^ bits >> 27) * 0x94d0'49bb'1331'11eb;
    return bits ^ bits >> 31;
  }

  std::uint64_t state_;
};

}  // namespace gpuvet
