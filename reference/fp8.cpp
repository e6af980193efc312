#include "reference/fp8.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace gpuvet {
namespace {

constexpr unsigned sign_bit = 0x80;

/// The OCP formats use their highest codes for NaN and, in E5M2, infinity. The FNUZ formats have no
/// infinity, and use the code of negative zero for NaN.
class Fp8Format {
 public:
  Fp8Format(Number number, unsigned largest_code)
      : mantissa_bits_(format_of(number).precision_bits - 1),
        smallest_normal_(format_of(number).smallest_normal),
        lowest_exponent_(std::ilogb(smallest_normal_)),
        largest_code_(largest_code),
        is_fnuz_(largest_code == sign_bit - 1) {
    for (unsigned code = 0; code < sign_bit; ++code) {
      const int field = static_cast<int>(code >> mantissa_bits_);
      const unsigned mantissa = code % (1U << mantissa_bits_);
      const double finite = std::ldexp(mantissa + (field > 0 ? 1U << mantissa_bits_ : 0),
                                       lowest_exponent_ + std::max(field - 1, 0) - mantissa_bits_);
      values_[code] = code <= largest_code ? finite : mantissa == 0 ? HUGE_VAL : NAN;
      values_[code + sign_bit] = is_fnuz_ && code == 0 ? NAN : -values_[code];
    }
  }

  double decode(unsigned code) const { return values_[code]; }
  double largest() const { return values_[largest_code_]; }

  unsigned encode(double value) const {
    if (std::isnan(value)) {
      return is_fnuz_ ? sign_bit : sign_bit - 1;
    }
    const unsigned code = code_of_magnitude(std::min(std::abs(value), largest()));
    const bool has_sign = !is_fnuz_ || code != 0;
    return std::signbit(value) && has_sign ? code + sign_bit : code;
  }

 private:
  /// A mantissa that rounds up correctly carries into the exponent.
  unsigned code_of_magnitude(double magnitude) const {
    if (magnitude < smallest_normal_) {
      return static_cast<unsigned>(
          std::nearbyint(std::ldexp(magnitude, mantissa_bits_ - lowest_exponent_)));
    }
    const int dropped = 52 - mantissa_bits_;
    const std::uint64_t above_normal =
        std::bit_cast<std::uint64_t>(magnitude) - std::bit_cast<std::uint64_t>(smallest_normal_);
    const std::uint64_t nudge = (1ULL << (dropped - 1)) - 1 + (above_normal >> dropped & 1);
    return static_cast<unsigned>((above_normal + nudge) >> dropped) + (1U << mantissa_bits_);
  }

  int mantissa_bits_;
  double smallest_normal_;
  int lowest_exponent_;
  unsigned largest_code_;
  bool is_fnuz_;
  std::array<double, 256> values_{};
};

const Fp8Format& fp8_format(Number number) {
  static const std::array<Fp8Format, 4> formats{{{Number::e4m3, 0x7e},
                                                 {Number::e5m2, 0x7b},
                                                 {Number::e4m3_fnuz, 0x7f},
                                                 {Number::e5m2_fnuz, 0x7f}}};
  return formats[static_cast<int>(number) - static_cast<int>(Number::e4m3)];
}

}  // namespace

double decode_fp8(Number number, std::byte code) {
  return fp8_format(number).decode(std::to_integer<unsigned>(code));
}

std::byte encode_fp8(Number number, double value) {
  return static_cast<std::byte>(fp8_format(number).encode(value));
}

}  // namespace gpuvet
