#pragma once

// How RDNA 3 adds two 16-bit products to an f32 sum. docs/reference/error-bounds.md gives the
// sources. All values must be finite, and normal or zero.

#include <algorithm>
#include <cmath>

namespace gpuvet::test {

struct Factors {
  double a = 0;
  double b = 0;
};

inline float rdna3_dot2(double sum, Factors first, Factors second) {
  // logb(0) is minus infinity, so a zero never decides the last place.
  double last_place = std::logb(sum) - 26;
  for (const Factors& factors : {first, second}) {
    last_place = std::max(last_place, std::logb(factors.a) + std::logb(factors.b) - 24);
  }
  if (std::isinf(last_place)) {
    return 0;
  }
  const double unit = std::exp2(last_place);
  double units = 0;
  for (const double term : {sum, first.a * first.b, second.a * second.b}) {
    const bool opposes_sum = std::signbit(term) != std::signbit(sum);
    units += std::trunc(term / unit) + (opposes_sum ? std::copysign(1.0, term) : 0);
  }
  return static_cast<float>(units * unit);
}

}  // namespace gpuvet::test
