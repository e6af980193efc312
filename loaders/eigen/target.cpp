#include "loaders/eigen/target.h"

#include <Eigen/Core>
#include <fmt/format.h>

#include "loaders/api/errors.h"
#include "loaders/common/gemm_arguments.h"
#include "loaders/common/host_device.h"

namespace gpuvet {
namespace {

template <class T>
using Stored = Eigen::Map<Eigen::MatrixX<T>, Eigen::Unaligned, Eigen::OuterStride<>>;

/// Maps the matrix as stored, before any transpose.
template <class T>
Stored<T> stored(T* first, const MatrixView& view) {
  return {first, view.inner_size(), view.outer_size(), Eigen::OuterStride<>(view.storage.ld)};
}

template <class T>
void multiply(const GemmArguments& x) {
  const GemmProblem& p = x.problem;
  Stored<T> c = stored<T>(x.c, p.view_c());
  if (p.beta == 0) {
    c.setZero();  // Do not multiply by 0: C may hold NaN.
  } else {
    c *= static_cast<T>(p.beta);
  }
  if (p.alpha == 0 || p.shape.k == 0) {
    return;
  }
  const Stored<T> a = stored<T>(x.a, p.view_a());
  const Stored<T> b = stored<T>(x.b, p.view_b());
  const auto add_product = [&](const auto& left) {
    if (is_transposed(p.transpose_b)) {
      c.noalias() += static_cast<T>(p.alpha) * left * b.transpose();
    } else {
      c.noalias() += static_cast<T>(p.alpha) * left * b;
    }
  };
  if (is_transposed(p.transpose_a)) {
    add_product(a.transpose());
  } else {
    add_product(a);
  }
}

class EigenGemm final : public Gemm {
 public:
  void enqueue_unchecked(const GemmProblem& problem, const GemmOperands& operands) override {
    if (problem.view_c().extent() == 0) {
      return;
    }
    in_column_major(problem, operands, [](const GemmProblem& p, const GemmOperands& o) {
      for (std::int64_t batch_index = 0; batch_index < p.batch; ++batch_index) {
        (p.dtype == DType::f64 ? multiply<double> : multiply<float>)({p, o, batch_index});
      }
    });
  }
};

class EigenBackend final : public HostBackend {
 public:
  EigenBackend()
      : HostBackend({{.name = "Eigen",
                      .version = version(),
                      .origin = "built in",
                      .build = fmt::format("{}, 1 thread", Eigen::SimdInstructionSetsInUse())}}) {}

  std::unique_ptr<Gemm> create_gemm(const DeviceSite& /*site*/) override {
    return std::make_unique<EigenGemm>();
  }

 private:
  static std::string version() {
#ifdef EIGEN_PATCH_VERSION  // From Eigen 5, where the "world" number is no part of the version.
    return fmt::format("{}.{}.{}", EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION, EIGEN_PATCH_VERSION);
#else
    return fmt::format("{}.{}.{}", EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION);
#endif
  }
};

}  // namespace

Target eigen_target() {
  return {.name = "eigen", .load = [](const LoadContext& context) {
            if (!context.pin.empty()) {
              throw LoadError({diagnostic_code::pin_failed, "eigen is built in, so it has no path",
                               "drop the @PATH"});
            }
            return std::make_unique<EigenBackend>();
          }};
}

}  // namespace gpuvet
