#include "bench/gemm/tuned_workloads.h"

#include "bench/gemm/gemm_workload.h"
#include "kernels/targets/own_gemm.h"

namespace gpuvet::bench {
namespace {

using kernels::KernelBackend;
using kernels::OwnGemm;

/// Current afterwards. Null for the whole device.
std::unique_ptr<KernelDevice> partition_of(Device& device, unsigned parts) {
  if (parts == 1) {
    return nullptr;
  }
  auto& whole = dynamic_cast<KernelDevice&>(device);
  const auto total = static_cast<unsigned>(whole.limits().multiprocessors.value_or(0));
  try {
    for (auto& partition : whole.partition(1, std::max(total / parts, 1U), Grain::finest)) {
      partition->make_current();
      return std::move(partition);
    }
  } catch (const VendorError& error) {  // As under MPS. Conformance tells of it.
    throw Unsupported(SkipReason::declined, error.what());
  }
  throw Unsupported(SkipReason::declined, "the driver granted no green context");
}

/// A base, so that it is ready before GemmWorkload and outlives it.
struct TunedSite {
  TunedSite(const GemmContext& engine, const kernels::Tuning& tuning, unsigned parts)
      : partition(partition_of(engine.device(), parts)),
        stream(partition ? partition->create_stream() : nullptr),
        place(partition ? GemmSite{engine.site().index, *partition, *stream} : engine.site()),
        own_gemm(KernelBackend::of(engine.backend()), place, tuning),
        on_host(host_operands(place)) {}

  std::unique_ptr<KernelDevice> partition;
  std::unique_ptr<Stream> stream;
  GemmSite place;
  OwnGemm own_gemm;
  std::unique_ptr<Operands> on_host;
};

class TunedGemm final : TunedSite, public GemmWorkload {
 public:
  TunedGemm(const GemmContext& engine, Operands& operands, const kernels::Tuning& tuning,
            unsigned parts, const GemmProblem& problem, std::uint64_t seed)
      : TunedSite(engine, tuning, parts),
        GemmWorkload(place, partition ? *on_host : operands, own_gemm, problem, seed),
        occupancy_(occupancy_on(place, kernels::processor_of(engine), own_gemm.tile_kernel(),
                                tuning.tile.threads())) {}

  std::optional<OccupancyRecord> occupancy() const override { return occupancy_; }

 private:
  OccupancyRecord occupancy_;
};

}  // namespace

std::unique_ptr<Workload> make_tuned_gemm(const GemmContext& engine, Operands& operands,
                                          const kernels::Tuning& tuning, unsigned parts,
                                          const GemmProblem& problem, std::uint64_t seed) {
  return std::make_unique<TunedGemm>(engine, operands, tuning, parts, problem, seed);
}

}  // namespace gpuvet::bench
