// One-time costs before a program's first GEMM. Each is checked by a GEMM that uses what it made.

#include "bench/driver/driver_sweep.h"
#include "bench/gemm/gemm_workload.h"
#include "kernels/targets/own_gemm.h"

namespace gpuvet::bench {
namespace {

class Init final : public Workload {
 public:
  Init(const GemmContext& context, Seconds time, std::uint64_t seed)
      : Workload(context.site()), gemm_(context.gemm()), time_(time), seed_(seed) {}

  void enqueue(CallKind /*kind*/) override {}
  void poison_output() override {}
  void check_output() override { check_small_gemm(site(), gemm_, seed_); }
  std::optional<Seconds> measured_time() const override { return time_; }

 private:
  Gemm& gemm_;
  Seconds time_;
  std::uint64_t seed_;
};

/// Each call destroys a BLAS handle and creates another.
class HandleCreation final : public Workload {
 public:
  HandleCreation(const DeviceContext& context, std::uint64_t seed)
      : Workload(context.site()), context_(context), seed_(seed) {}

  void enqueue(CallKind /*kind*/) override {
    last_.reset();
    last_ = context_.create_gemm(stream());
  }
  void poison_output() override { last_.reset(); }
  void check_output() override { check_small_gemm(site(), *last_, seed_); }

 private:
  const DeviceContext& context_;
  std::uint64_t seed_;
  std::unique_ptr<Gemm> last_;
};

/// Each call unloads gpuvet's GEMM kernel and loads it again.
class ModuleLoad final : public Workload {
 public:
  ModuleLoad(const DeviceContext& context, Image image, std::uint64_t seed)
      : Workload(context.site()),
        backend_(kernels::KernelBackend::of(context.backend())),
        seed_(seed) {
    const kernels::KernelSpec spec = main_gemm(kernels::processor_of(context));
    try {
      std::tie(last_, image_) =
          image == Image::ptx ? backend_.load_ptx(spec, site()) : backend_.load_image(spec, site());
    } catch (const LoadError& error) {
      kernels::rethrow_as_case_error(error);
    }
    record_ = last_.record;
  }

  void enqueue(CallKind /*kind*/) override {
    last_.module = kernels::code_device(site()).load_module(image_);
    last_.kernel = last_.module->kernel(record_.name);  // Lazy loading does the work here.
  }

  void poison_output() override { last_ = {.record = record_}; }

  void check_output() override {
    kernels::OwnGemm gemm(backend_, site());
    gemm.adopt(std::exchange(last_, {}));
    check_small_gemm(site(), gemm, seed_);
  }

 private:
  kernels::KernelBackend& backend_;
  std::uint64_t seed_;
  std::string image_;
  KernelRecord record_;
  kernels::LoadedKernel last_;
};

}  // namespace

Benchmark init_benchmark(const GemmContext& context, Seconds init_time) {
  return {{.check = {"driver/init"}, .cache_mode = "cold"},
          factory_of<Init>(context, init_time),
          Timer::host_clock,
          /*once_per_process=*/true};
}

Benchmark create_handle_benchmark(const DeviceContext& context) {
  return {
      {.check = {"driver/create_handle"}}, factory_of<HandleCreation>(context), Timer::host_clock};
}

Benchmark load_module_benchmark(const DeviceContext& context, Image image) {
  return {{.check = {image == Image::ptx ? "driver/load_ptx" : "driver/load_module"},
           .cache_mode = "cold"},
          factory_of<ModuleLoad>(context, image),
          Timer::host_clock};
}

}  // namespace gpuvet::bench
