#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>

#include "sim/gemm/element.h"

namespace gpuvet::sim {

/// A place in a batch of matrices as they are stored, before any transposition.
struct Cell {
  std::int64_t member = 0;
  std::int64_t row = 0;
  std::int64_t column = 0;
};

/// A batch of column-major matrices, and how a kernel gets at them.
struct Matrix {
  std::byte* data = nullptr;  // Null if it is not to be touched.
  Element element = Element::f32;
  std::int64_t ld = 0;
  std::int64_t stride = 0;
  bool transposed = false;
  int addend = 0;  // Added to each value that is read.
  /// Told of each range before it is used, and may throw. Host memory has none.
  std::function<void(const std::byte*, std::size_t)> touch;

  Cell origin;
  std::uint64_t offset_mask = UINT64_MAX;  // For offsets in bytes.

  // What a value loses on its way in or out.
  std::optional<Element> through;
  std::optional<int> kept_bits;
  std::optional<double> largest;
  bool truncates = false;
  bool flushes = false;

  /// The first of `count` elements down a column.
  std::byte* reach(Cell cell, std::size_t count) const {
    // Unsigned, because a faulty kernel may overflow.
    const std::uint64_t index = static_cast<std::uint64_t>(origin.member + cell.member) * stride +
                                static_cast<std::uint64_t>(origin.column + cell.column) * ld +
                                origin.row + cell.row;
    std::byte* const first =
        data + static_cast<std::int64_t>(index * size_of(element) & offset_mask);
    if (touch) {
      touch(first, count * size_of(element));
    }
    return first;
  }

  template <class T>
  void read(Cell cell, std::span<T> values) const {
    load(element, reach(cell, values.size()), values);
    degrade(values);
    if (addend != 0) {
      for (T& value : values) {
        value += static_cast<T>(addend);
      }
    }
  }

  template <class T>
  void write(Cell cell, std::span<T> values) const {
    degrade(values);
    store<T>(element, values, reach(cell, values.size()));
  }

  double get(Cell cell) const {
    double value = 0;
    load<double>(element, reach(cell, 1), {&value, 1});
    return value;
  }

  void set(Cell cell, double value) const { store<double>(element, {&value, 1}, reach(cell, 1)); }

  template <class T>
  void degrade(std::span<T> values) const {
    if (flushes) {
      flush_subnormals(element, values);
    }
    if (through) {
      pass_through(*through, values);
    }
    if (kept_bits) {
      shorten(*kept_bits, truncates, values);
    }
    if (largest) {
      for (T& value : values) {
        value = std::clamp(value, static_cast<T>(-*largest), static_cast<T>(*largest));
      }
    }
  }
};

}  // namespace gpuvet::sim
