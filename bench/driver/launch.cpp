#include "bench/driver/driver_sweep.h"
#include "bench/harness/probe.h"

namespace gpuvet::bench {
namespace {

class EmptyLaunch final : public Probe {
 public:
  EmptyLaunch(const DeviceContext& context, bool synchronizes, std::uint64_t /*seed*/)
      : Probe(context, kernels::empty_probe(), 0), synchronizes_(synchronizes) {}

  void enqueue(CallKind /*kind*/) override {
    kernel().launch(stream(), {});
    if (synchronizes_) {
      stream().synchronize();
    }
  }
  // The kernel writes nothing, so only the stream's status can be checked.
  std::int64_t set_calls_per_sample(std::int64_t /*calls*/) override { return 0; }
  void check_output() override { stream().synchronize(); }

 private:
  bool synchronizes_;
};

}  // namespace

std::vector<Benchmark> launch_benchmarks(const DeviceContext& context) {
  return {
      {{.check = {"driver/empty_launch"}}, factory_of<EmptyLaunch>(context, false), Timer::events},
      {{.check = {"driver/launch_latency"}},
       factory_of<EmptyLaunch>(context, true),
       Timer::host_clock}};
}

}  // namespace gpuvet::bench
