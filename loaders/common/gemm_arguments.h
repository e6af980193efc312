#pragma once

#include <variant>

#include "loaders/api/gemm.h"

namespace gpuvet {

/// A problem's arguments as the C types that libraries take. Buffer handles must be addresses.
struct GemmArguments {
  GemmArguments(const GemmProblem& p, const GemmOperands& operands, std::int64_t batch_index = 0)
      : problem(p),
        m(static_cast<int>(p.shape.m)),
        n(static_cast<int>(p.shape.n)),
        k(static_cast<int>(p.shape.k)),
        batch(static_cast<int>(p.batch)),
        lda(static_cast<int>(p.a.ld)),
        ldb(static_cast<int>(p.b.ld)),
        ldc(static_cast<int>(p.c.ld)),
        a(address(operands.a, p.a, input_of(p.dtype), batch_index)),
        b(address(operands.b, p.b, input_of(p.dtype), batch_index)),
        c(address(operands.c, p.c, output_of(p.dtype), batch_index)),
        alpha(p.dtype, p.alpha),
        beta(p.dtype, p.beta) {}

  /// Converts to a pointer of whichever type the function takes.
  struct Address {
    void* value;

    template <class T>
    operator T*() const {  // NOLINT(google-explicit-constructor)
      return static_cast<T*>(value);
    }
  };

  /// A value of the accumulator's type.
  class Scalar {
   public:
    Scalar(DType dtype, double value) : value_(value) {
      if (accumulator_of(dtype) == Number::f32) {
        value_ = static_cast<float>(value);
      } else if (accumulator_of(dtype) == Number::i32) {
        value_ = static_cast<std::int32_t>(value);
      }
    }

    Address address() {
      return {std::visit([](auto& value) -> void* { return &value; }, value_)};
    }

   private:
    std::variant<double, float, std::int32_t> value_;
  };

  const GemmProblem& problem;
  int m, n, k, batch, lda, ldb, ldc;
  Address a, b, c;
  Scalar alpha, beta;

 private:
  static Address address(const Buffer& buffer, const Storage& storage, Number number,
                         std::int64_t batch_index) {
    return {static_cast<std::byte*>(buffer.handle()) +
            (storage.offset + batch_index * storage.batch_stride) * format_of(number).bytes};
  }
};

/// Returns Api's constant for a transpose of either letter case.
template <class Api>
int operation_of(Transpose transpose) {
  return upper_case(transpose) == Transpose::conjugate ? Api::conjugate
         : is_transposed(transpose)                    ? Api::transpose
                                                       : Api::no_transpose;
}

/// Returns Api's constant for an element type.
template <class Api>
int type_code_of(Number number) {
  switch (number) {
    case Number::f32: return Api::type_f32;
    case Number::f64: return Api::type_f64;
    case Number::f16: return Api::type_f16;
    case Number::bf16: return Api::type_bf16;
    case Number::i8: return Api::type_i8;
    default: return Api::type_i32;
  }
}

/// Returns Api's constant for the accumulator type and math mode.
template <class Api>
int compute_type_of(DType dtype) {
  switch (dtype) {
    case DType::f64: return Api::compute_f64;
    case DType::tf32: return Api::compute_tf32;
    case DType::int8: return Api::compute_i32;
    default: return Api::compute_f32;
  }
}

/// The reason for Gemm::unpromised() if an int8 problem scales by anything but 0 or 1; else empty.
inline std::string undocumented_int8_scalars(const GemmProblem& p) {
  const auto is_bit = [](double scalar) { return scalar == 0 || scalar == 1; };
  return p.dtype == DType::int8 && !(is_bit(p.alpha) && is_bit(p.beta))
             ? "int8 with a scalar other than 0 or 1, which cuBLASLt rules out"
             : "";
}

}  // namespace gpuvet
