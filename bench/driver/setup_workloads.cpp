#include "bench/driver/setup_workloads.h"

#include "bench/gemm/gemm_workload.h"
#include "kernels/targets/own_gemm.h"

namespace gpuvet::bench {
namespace {

class Start final : public Workload {
 public:
  Start(const GemmContext& engine, Seconds time, std::uint64_t seed)
      : Workload(engine.site()), gemm_(engine.gemm()), time_(time), seed_(seed) {}

  void enqueue(Turn /*turn*/) override {}
  void poison_output() override {}
  void check_output() override { check_small_product(site(), gemm_, seed_); }
  std::optional<Seconds> time_taken() const override { return time_; }

 private:
  Gemm& gemm_;
  Seconds time_;
  std::uint64_t seed_;
};

class HandleCreation final : public Workload {
 public:
  HandleCreation(const GemmContext& engine, std::uint64_t seed)
      : Workload(engine.site()), engine_(engine), seed_(seed) {}

  void enqueue(Turn /*turn*/) override {
    last_.reset();
    last_ = engine_.create_gemm(site().stream);
  }
  void poison_output() override { last_.reset(); }
  void check_output() override { check_small_product(site(), *last_, seed_); }

 private:
  const GemmContext& engine_;
  std::uint64_t seed_;
  std::unique_ptr<Gemm> last_;
};

class ModuleLoad final : public Workload {
 public:
  ModuleLoad(const GemmContext& engine, Image image, std::uint64_t seed)
      : Workload(engine.site()),
        backend_(kernels::KernelBackend::of(engine.backend())),
        seed_(seed) {
    const kernels::KernelSpec spec = main_gemm(kernels::processor_of(engine));
    try {
      std::tie(last_, image_) =
          image == Image::ptx ? backend_.load_ptx(spec, site()) : backend_.load_image(spec, site());
    } catch (const LoadError& error) {
      kernels::rethrow_in_case(error);
    }
    record_ = last_.record;
  }

  void enqueue(Turn /*turn*/) override {
    last_.module = kernels::code_device(site()).load_module(image_);
    last_.kernel = last_.module->kernel(record_.name);  // A lazy driver does the work only now.
  }

  void poison_output() override { last_ = {.record = record_}; }

  void check_output() override {
    kernels::OwnGemm gemm(backend_, site());
    gemm.adopt(std::exchange(last_, {}));
    check_small_product(site(), gemm, seed_);
  }

 private:
  kernels::KernelBackend& backend_;
  std::uint64_t seed_;
  std::string image_;
  KernelRecord record_;
  kernels::LoadedKernel last_;
};

}  // namespace

std::unique_ptr<Workload> make_start(const GemmContext& engine, Seconds start_time,
                                     std::uint64_t seed) {
  return std::make_unique<Start>(engine, start_time, seed);
}

std::unique_ptr<Workload> make_handle_creation(const GemmContext& engine, std::uint64_t seed) {
  return std::make_unique<HandleCreation>(engine, seed);
}

std::unique_ptr<Workload> make_module_load(const GemmContext& engine, Image image,
                                           std::uint64_t seed) {
  return std::make_unique<ModuleLoad>(engine, image, seed);
}

}  // namespace gpuvet::bench
