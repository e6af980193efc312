#include "sim/gemm/element.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

namespace gpuvet::sim {
namespace {

constexpr std::uint32_t half_exponent_shift = (127 - 15) << 10;

template <class T>
T with_mantissa_bits(T value, int bits, bool truncates) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  const int dropped = std::numeric_limits<T>::digits - 1 - bits;
  if (dropped <= 0 || std::isnan(value)) {
    return value;
  }
  const auto pattern = std::bit_cast<Bits>(value);
  const Bits low = (Bits{1} << dropped) - 1;
  const Bits nudge = truncates ? 0 : low / 2 + ((pattern >> dropped) & 1);
  return std::bit_cast<T>((pattern + nudge) & ~low);
}

/// Each format gives its storage type and the conversions to and from it.
template <class Number>
struct Native {
  using Stored = Number;
  static Number decode(Number stored) { return stored; }
  template <class T>
  static Number encode(T value) {
    if constexpr (std::is_integral_v<Number>) {
      using Range = std::numeric_limits<Number>;
      const double finite = std::isnan(value) ? Range::min() : static_cast<double>(value);
      return static_cast<Number>(
          std::round(std::clamp<double>(finite, Range::min(), Range::max())));
    } else {
      return static_cast<Number>(value);
    }
  }
};

struct Half {
  using Stored = std::uint16_t;
  static float decode(Stored stored) {
    const std::uint32_t rest = stored & 0x7fffU;
    const std::uint32_t shift = rest >= 0x7c00 ? 2 * half_exponent_shift : half_exponent_shift;
    const float magnitude = rest < 0x400 ? static_cast<float>(rest) * 0x1p-24F
                                         : std::bit_cast<float>((rest + shift) << 13);
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(magnitude) | (stored & 0x8000U) << 16);
  }
  template <class T>
  static Stored encode(T value) {
    const float magnitude = std::abs(static_cast<float>(value));
    std::uint32_t rest = std::isnan(value) ? 0x7e00 : 0x7c00;
    if (magnitude < 0x1p-14F) {
      rest = static_cast<std::uint32_t>(std::rint(magnitude * 0x1p24F));
    } else if (magnitude < 0x1p16F) {
      const auto pattern = std::bit_cast<std::uint32_t>(with_mantissa_bits(magnitude, 10, false));
      rest = (pattern >> 13) - half_exponent_shift;
    }
    return static_cast<Stored>(std::signbit(value) ? rest | 0x8000 : rest);
  }
};

struct BrainFloat {
  using Stored = std::uint16_t;
  static float decode(Stored stored) { return std::bit_cast<float>(std::uint32_t{stored} << 16); }
  template <class T>
  static Stored encode(T value) {
    const auto pattern =
        std::bit_cast<std::uint32_t>(with_mantissa_bits(static_cast<float>(value), 7, false));
    return static_cast<Stored>(std::isnan(value) ? 0x7fc0 : pattern >> 16);
  }
};

/// Only defects write FP8, so encoding is a slow search that may round a tie either way.
template <Element element>
struct Float8 {
  using Stored = std::uint8_t;
  static constexpr bool is_fnuz = element >= Element::e4m3_fnuz;
  static constexpr bool is_wide = element == Element::e5m2 || element == Element::e5m2_fnuz;

  // Shifts the bits into an f16, decodes that, and corrects for the different exponent bias.
  static float decode(Stored stored) {
    const unsigned rest = stored & 0x7fU;
    if (is_fnuz ? stored == 0x80 : !is_wide && rest == 0x7f) {
      return NAN;
    }
    const float magnitude =
        !is_wide ? Half::decode(static_cast<Half::Stored>(rest << 7)) * (is_fnuz ? 128.0F : 256.0F)
        : !is_fnuz ? Half::decode(static_cast<Half::Stored>(rest << 8))
        : rest < 8 ? Half::decode(static_cast<Half::Stored>(rest << 8)) / 2
                   : Half::decode(static_cast<Half::Stored>((rest - 4) << 8));
    return stored >= 0x80 ? -magnitude : magnitude;
  }
  template <class T>
  static Stored encode(T value) {
    Stored best = is_fnuz ? 0x80 : 0xff;
    double least = HUGE_VAL;
    for (int code = 0; code < 256; ++code) {
      if (const double gap = std::abs(decode(static_cast<Stored>(code)) - value); gap < least) {
        least = gap;
        best = static_cast<Stored>(code);
      }
    }
    return best;
  }
};

template <class Visitor>
void with_format(Element element, const Visitor& visit) {
  switch (element) {
    case Element::f16: return visit(Half{});
    case Element::bf16: return visit(BrainFloat{});
    case Element::f32: return visit(Native<float>{});
    case Element::f64: return visit(Native<double>{});
    case Element::i8: return visit(Native<std::int8_t>{});
    case Element::i32: return visit(Native<std::int32_t>{});
    case Element::e4m3: return visit(Float8<Element::e4m3>{});
    case Element::e5m2: return visit(Float8<Element::e5m2>{});
    case Element::e4m3_fnuz: return visit(Float8<Element::e4m3_fnuz>{});
    case Element::e5m2_fnuz: return visit(Float8<Element::e5m2_fnuz>{});
    default: return visit(Native<std::uint8_t>{});
  }
}

}  // namespace

double smallest_normal(Element element) {
  switch (element) {
    case Element::e4m3: return 0x1p-6;
    case Element::e4m3_fnuz: return 0x1p-7;
    case Element::e5m2:
    case Element::f16: return 0x1p-14;
    case Element::e5m2_fnuz: return 0x1p-15;
    case Element::f64: return 0x1p-1022;
    default: return 0x1p-126;
  }
}

template <class T>
void load(Element element, const std::byte* bytes, std::span<T> values) {
  with_format(element, [=]<class Format>(Format) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      typename Format::Stored stored{};
      std::memcpy(&stored, bytes + i * sizeof stored, sizeof stored);
      values[i] = static_cast<T>(Format::decode(stored));
    }
  });
}

template <class T>
void store(Element element, std::span<const T> values, std::byte* bytes) {
  with_format(element, [=]<class Format>(Format) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto stored = Format::encode(values[i]);
      std::memcpy(bytes + i * sizeof stored, &stored, sizeof stored);
    }
  });
}

template <class T>
void round_trip(Element element, std::span<T> values) {
  with_format(element, [=]<class Format>(Format) {
    for (T& value : values) {
      value = static_cast<T>(Format::decode(Format::encode(value)));
    }
  });
}

template <class T>
void round_mantissa(int bits, bool truncates, std::span<T> values) {
  for (T& value : values) {
    value = with_mantissa_bits(value, bits, truncates);
  }
}

template <class T>
void flush_subnormals(Element element, std::span<T> values) {
  const auto limit = static_cast<T>(smallest_normal(element));
  for (T& value : values) {
    value = std::abs(value) < limit ? 0 : value;
  }
}

#define GPUVET_SIM_INSTANTIATE(T)                               \
  template void load(Element, const std::byte*, std::span<T>);  \
  template void store(Element, std::span<const T>, std::byte*); \
  template void round_trip(Element, std::span<T>);              \
  template void round_mantissa(int, bool, std::span<T>);        \
  template void flush_subnormals(Element, std::span<T>);
GPUVET_SIM_INSTANTIATE(float)
GPUVET_SIM_INSTANTIATE(double)
#undef GPUVET_SIM_INSTANTIATE

}  // namespace gpuvet::sim
