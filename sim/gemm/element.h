#pragma once

#include <cstddef>
#include <span>

namespace gpuvet::sim {

/// `other` is any type that is not simulated.
enum class Element { f16, bf16, f32, f64, i8, u8, i32, e4m3, e5m2, e4m3_fnuz, e5m2_fnuz, other };

constexpr bool is_8_bit_float(Element element) {
  return element >= Element::e4m3 && element <= Element::e5m2_fnuz;
}

constexpr int size_of(Element element) {
  switch (element) {
    case Element::f16:
    case Element::bf16: return 2;
    case Element::f32:
    case Element::i32: return 4;
    case Element::f64: return 8;
    default: return 1;
  }
}

/// Precondition: `element` is a floating-point type.
double smallest_normal(Element element);

// T is float or double. The bytes may have any alignment.

template <class T>
void load(Element element, const std::byte* bytes, std::span<T> values);

/// Rounds to nearest, ties to even. Integers saturate, and round ties away from zero as MKL does.
template <class T>
void store(Element element, std::span<const T> values, std::byte* bytes);

/// Rounds the values as if they were stored as `element` and loaded again.
template <class T>
void round_trip(Element element, std::span<T> values);

/// Rounds or truncates each mantissa to `bits` bits after the leading one.
template <class T>
void round_mantissa(int bits, bool truncates, std::span<T> values);

/// Zeroes the values that would be subnormal as `element`.
template <class T>
void flush_subnormals(Element element, std::span<T> values);

}  // namespace gpuvet::sim
