#pragma once

#include "loaders/common/api_table.h"
#include "loaders/common/device_arguments.h"

namespace gpuvet {

/// The code that cuBLAS and rocBLAS share; their API tables use the same member names. Each stream
/// has its own handle, as both vendors require for reproducible results.
template <class Api>
class HandleGemm : public Gemm {
 public:
  void enqueue_unchecked(const GemmProblem& problem, const GemmOperands& operands) final {
    in_column_major(problem, operands, [&](const GemmProblem& p, const GemmOperands& o) {
      GemmArguments arguments(p, o);
      require_documented_alignment(arguments);
      device_arguments_.bind(arguments, Lifetime::call);
      choose_modes(p);
      if (!has_typed_functions(p.dtype) || p.d || (p.alternate && has_any_type())) {
        call_for_any_type(arguments);
      } else if (p.dtype == DType::f64) {
        call(api_.dgemm, api_.dgemm_strided_batched, api_.dgemm_batched, arguments);
      } else {
        call(api_.sgemm, api_.sgemm_strided_batched, api_.sgemm_batched, arguments);
      }
    });
  }

  void prepare(GemmCall call) override {
    in_column_major(call.front().problem, call.front().operands,
                    [&](const GemmProblem& p, const GemmOperands& o) {
                      GemmArguments arguments(p, o);
                      device_arguments_.bind(arguments, Lifetime::prepared);
                    });
  }

  void forget_prepared() final { device_arguments_.forget_prepared(); }

  std::string math_mode(DType dtype) const final {
    return math_mode_for(dtype) == 0 ? "default" : dtype == DType::tf32 ? "tf32" : "f32-sums";
  }

  GemmCapabilities capabilities() const final {
    GemmCapabilities all = capabilities_;
    all.types.clear();
    for (const auto& [dtype, name] : names_of(DType{})) {
      if ((has_typed_functions(dtype) || (has_any_type() && !is_fp8(dtype) &&
                                          dtype != DType::int8_i8 && !is_weight_type(dtype))) &&
          (math_mode_for(dtype) == 0 || api_.set_math_mode)) {
        all.types.push_back(dtype);
      }
    }
    if (api_.sgemm_batched && api_.dgemm_batched && api_.gemm_any_batched) {
      all.features.push_back(GemmFeature::pointer_array);
    }
    if (api_.set_pointer_mode) {
      all.features.push_back(GemmFeature::device_scalars);
    }
    return all;
  }

 protected:
  using Lifetime = DeviceArguments::Lifetime;

  /// The types, and the features that both libraries can have, follow from the functions that the
  /// library exports. `capabilities` need not list them.
  HandleGemm(const Api& api, const DeviceSite& site, GemmCapabilities capabilities)
      : api_(api),
        capabilities_(std::move(capabilities)),
        handle_(own(api, query(api, api.create_handle), api.destroy_handle)),
        device_arguments_(site) {
    checked(api_, api_.set_stream, handle(), site.stream.handle());
  }

  const Api& api() const { return api_; }
  void* handle() const { return handle_.get(); }
  DeviceArguments& device_arguments() { return device_arguments_; }
  bool has_any_type() const { return api_.gemm_any && api_.gemm_any_strided_batched; }
  /// True for the types of SGEMM and DGEMM.
  static bool has_typed_functions(DType dtype) {
    return is_f32_or_f64(dtype) || dtype == DType::tf32;
  }

  /// Sets the handle's math mode and pointer mode, unless it has them already.
  void choose_modes(const GemmProblem& problem) {
    if (const int mode = math_mode_for(problem.dtype); mode != math_mode_) {
      set_math_mode(mode);
      math_mode_ = mode;
    }
    if (problem.device_scalars != has_device_scalars_) {
      checked(api_, api_.set_pointer_mode, handle(),
              problem.device_scalars ? Api::scalars_on_device : Api::scalars_on_host);
      has_device_scalars_ = problem.device_scalars;
    }
  }

  /// True if the status means that the library declines the problem, rather than that it failed.
  virtual bool is_refusal(int status, const GemmProblem& problem) const {
    return !is_f32_or_f64(problem.dtype) && Api::declines(status);
  }

  /// Throws Unsupported for a refusal, and VendorError for any other status but success.
  void check_gemm(const char* function, int status, const GemmProblem& problem) const {
    if (status != 0 && is_refusal(status, problem)) {
      throw Unsupported(SkipReason::declined, std::string(function) + " answers " +
                                                  api_.status_name(status) + " for " +
                                                  std::string(name_of(problem.dtype)));
    }
    throw_if_failed(api_, function, status);
  }

 private:
  /// Returns the library's math mode for the type; 0 is the default mode.
  virtual int math_mode_for(DType dtype) const = 0;
  virtual void set_math_mode(int mode) = 0;
  virtual void call_for_any_type(GemmArguments& arguments) = 0;
  /// Throws NotApplicable if the library's manual rules out the addresses.
  virtual void require_documented_alignment(const GemmArguments& /*arguments*/) const {}

  void call(const auto& single, const auto& strided, const auto& by_pointers,
            GemmArguments& x) const {
    const GemmProblem& p = x.problem;
    const auto run = [&](const auto& function, auto... operands) {
      check_gemm(
          function.name,
          function(handle(), operation_of<Api>(p.transpose_a), operation_of<Api>(p.transpose_b),
                   x.m, x.n, x.k, x.alpha.address(), operands...),
          p);
    };
    if (!p.batched) {
      run(single, x.a, x.lda, x.b, x.ldb, x.beta.address(), x.c, x.ldc);
    } else if (p.batch_api == BatchApi::strided) {
      run(strided, x.a, x.lda, p.a.batch_stride, x.b, x.ldb, p.b.batch_stride, x.beta.address(),
          x.c, x.ldc, p.c.batch_stride, x.batch);
    } else {
      run(by_pointers, x.a, x.lda, x.b, x.ldb, x.beta.address(), x.c, x.ldc, x.batch);
    }
  }

  const Api& api_;
  GemmCapabilities capabilities_;
  Resource handle_;
  DeviceArguments device_arguments_;
  int math_mode_ = 0;
  bool has_device_scalars_ = false;
};

}  // namespace gpuvet
