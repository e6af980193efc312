#include "bench/health/matrix/vectors.h"

#include <algorithm>
#include <bit>
#include <random>

#include <fmt/format.h>

namespace gpuvet::health {
namespace {

using kernels::MatrixInstruction;
using kernels::MatrixOperand;

enum class TileKind { exact, truncation, alignment, cancellation };

/// Bit patterns: the rows of A, the columns of B, and the rows of C.
struct MatrixTile {
  std::vector<std::uint32_t> a;
  std::vector<std::uint32_t> b;
  std::vector<std::uint32_t> c;
};

/// A number whose exponent is in [low, high], with `precision` random bits after the leading one.
std::uint32_t random_float(std::mt19937& random, Number number, int low, int high, int precision) {
  const FloatEncoding encoding = encoding_of(number);
  const auto field = static_cast<std::uint32_t>(encoding.bias + low + random() % (high - low + 1));
  const auto bits = static_cast<std::uint32_t>(random());
  return (bits >> 31 != 0 ? encoding.sign_bit() : 0) | field << encoding.fraction_bits |
         (bits & ((1U << precision) - 1)) << (encoding.fraction_bits - precision);
}

/// TF32 ignores the low 13 bits of an f32.
int input_precision(Number input) {
  return std::min(encoding_of(input).fraction_bits, 10);
}

std::uint32_t random_input(std::mt19937& random, Number input, TileKind kind) {
  if (input == Number::i8) {
    return random() & 0xffU;
  }
  if (kind == TileKind::exact) {
    return random_float(random, input, 0, 1, 1);
  }
  const int spread = kind == TileKind::alignment ? std::min(encoding_of(input).bias - 1, 12) : 1;
  return random_float(random, input, -spread, spread, input_precision(input));
}

std::uint32_t random_accumulator(std::mt19937& random, Number input, TileKind kind) {
  if (input == Number::i8) {
    return static_cast<std::uint32_t>(random() % (1U << 30)) - (1U << 29);
  }
  switch (kind) {
    // Every partial sum fits in 12 bits, and the eighth keeps the total from being a signed zero.
    case TileKind::exact:
      return std::bit_cast<std::uint32_t>(static_cast<float>(random() % 128) - 63.875F);
    case TileKind::truncation: return random_float(random, Number::f32, -2, 2, 23);
    case TileKind::alignment: return random_float(random, Number::f32, -12, 20, 23);
    case TileKind::cancellation: break;
  }
  return random_float(random, Number::f32, -16, -4, 23);
}

MatrixTile random_tile(std::mt19937& random, const MatrixInstruction& instruction, TileKind kind) {
  const Number input = instruction.input;
  const auto matrix = [&](int size, auto element) {
    std::vector<std::uint32_t> values(size);
    std::ranges::generate(values, [&] { return element(random, input, kind); });
    return values;
  };
  MatrixTile tile{matrix(instruction.m * instruction.k, random_input),
                  matrix(instruction.n * instruction.k, random_input),
                  matrix(instruction.m * instruction.n, random_accumulator)};
  if (kind == TileKind::exact && input != Number::i8 &&
      instruction.family == kernels::MatrixFamily::wmma_gfx11) {
    // RDNA 3 adds exactly only while all the terms have the same sign.
    const auto clear_signs = [](std::vector<std::uint32_t>& values, Number number) {
      for (std::uint32_t& bits : values) {
        bits &= ~encoding_of(number).sign_bit();
      }
    };
    clear_signs(tile.a, input);
    clear_signs(tile.b, input);
    clear_signs(tile.c, Number::f32);
  }
  if (kind == TileKind::cancellation && input != Number::i8) {
    // Each second product undoes the one before it, except for the last bit of B.
    const FloatEncoding encoding = encoding_of(input);
    for (std::size_t i = 1; i < tile.a.size(); i += 2) {
      tile.a[i] = tile.a[i - 1] ^ encoding.sign_bit();
    }
    for (std::size_t i = 1; i < tile.b.size(); i += 2) {
      tile.b[i] = tile.b[i - 1] ^ 1U << (encoding.fraction_bits - input_precision(input));
    }
  }
  return tile;
}

void append_fragment(const MatrixInstruction& instruction, MatrixOperand operand,
                     const MatrixTile& tile, std::vector<std::uint32_t>& words) {
  const int packed = instruction.elements_per_word(operand);
  const int wave = instruction.wave_size();
  for (int index = 0; index < instruction.words(operand) * wave; ++index) {
    std::uint32_t word = 0;
    for (int part = 0; part < packed; ++part) {
      const auto [row, column] =
          instruction.element_at(operand, index % wave, index / wave * packed + part);
      const std::uint32_t bits = operand == MatrixOperand::a ? tile.a[row * instruction.k + column]
                                 : operand == MatrixOperand::b
                                     ? tile.b[column * instruction.k + row]
                                     : tile.c[row * instruction.n + column];
      word |= bits << (32 / packed * part);
    }
    words.push_back(word);
  }
}

std::optional<std::uint32_t> known_answer(const MatrixInstruction& instruction,
                                          const std::optional<UnitModel>& model,
                                          const MatrixTile& tile, int index) {
  const int wave = instruction.wave_size();
  const auto [row, column] = instruction.element_at(MatrixOperand::c, index % wave, index / wave);
  const auto k = static_cast<std::size_t>(instruction.k);
  const auto a = std::span(tile.a).subspan(row * k, k);
  const auto b = std::span(tile.b).subspan(column * k, k);
  std::uint32_t c = tile.c[row * instruction.n + column];
  if (instruction.input != Number::i8) {
    return model ? std::optional(model_dot(*model, instruction.input, a, b, c)) : std::nullopt;
  }
  for (std::size_t i = 0; i < k; ++i) {
    c += static_cast<std::int8_t>(a[i]) * static_cast<std::int8_t>(b[i]);
  }
  return c;
}

}  // namespace

MatrixVectors make_matrix_vectors(const MatrixInstruction& instruction,
                                  const std::optional<UnitModel>& model, std::uint64_t seed) {
  constexpr UnitModel wide_enough{32, 24, 24};  // It truncates nothing in an exact tile.
  std::seed_seq seeds{seed, seed >> 32};
  std::mt19937 random(seeds);
  MatrixVectors vectors;
  for (int number = 0; number < matrix_tiles; ++number) {
    const auto kind = static_cast<TileKind>(number % 4);
    const MatrixTile tile = random_tile(random, instruction, kind);
    for (const MatrixOperand operand : {MatrixOperand::a, MatrixOperand::b, MatrixOperand::c}) {
      append_fragment(instruction, operand, tile, vectors.operands);
    }
    for (int index = 0; index < instruction.m * instruction.n; ++index) {
      vectors.answers.push_back(
          known_answer(instruction, kind == TileKind::exact ? wide_enough : model, tile, index));
    }
  }
  return vectors;
}

std::string matrix_element_name(const MatrixInstruction& instruction, std::size_t index) {
  const int size = instruction.m * instruction.n;
  const int within = static_cast<int>(index % size);
  const auto [row, column] = instruction.element_at(
      MatrixOperand::c, within % instruction.wave_size(), within / instruction.wave_size());
  return fmt::format("D[{},{}] of tile {}", row, column, index / size);
}

}  // namespace gpuvet::health
