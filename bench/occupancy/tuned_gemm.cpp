#include <fmt/format.h>

#include "bench/gemm/gemm_sweep.h"
#include "bench/gemm/gemm_workload.h"
#include "bench/occupancy/occupancy_sweep.h"
#include "kernels/targets/own_gemm.h"
#include "loaders/api/platform_descriptor.h"

namespace gpuvet::bench {
namespace {

/// Creates a green context with 1/parts of the SMs and makes it current. Null if `parts` is 1.
std::unique_ptr<KernelDevice> create_partition(Device& device, unsigned parts) {
  if (parts == 1) {
    return nullptr;
  }
  auto& whole = dynamic_cast<KernelDevice&>(device);
  const auto total = static_cast<unsigned>(whole.limits().multiprocessors.value_or(0));
  try {
    for (auto& partition :
         whole.partition(1, std::max(total / parts, 1U), PartitionGranularity::finest)) {
      partition->make_current();
      return std::move(partition);
    }
  } catch (const VendorError& error) {  // MPS causes this. Conformance reports it.
    throw Unsupported(SkipReason::declined, error.what());
  }
  throw Unsupported(SkipReason::declined, "the driver did not create a green context");
}

/// A base class of TunedGemm, so that it is constructed before GemmWorkload and destroyed after it.
struct TunedGemmResources {
  TunedGemmResources(const DeviceContext& context, const kernels::Tuning& tuning, unsigned parts)
      : partition(create_partition(context.device(), parts)),
        partition_stream(partition ? partition->create_stream() : nullptr),
        gemm_site(partition ? DeviceSite{context.site().index, *partition, *partition_stream}
                            : context.site()),
        own_gemm(kernels::KernelBackend::of(context.backend()), gemm_site, tuning),
        on_host(host_operands(gemm_site)) {}

  std::unique_ptr<KernelDevice> partition;
  std::unique_ptr<Stream> partition_stream;
  DeviceSite gemm_site;
  kernels::OwnGemm own_gemm;
  std::unique_ptr<Operands> on_host;  // A green context cannot run the usual operand kernels.
};

class TunedGemm final : TunedGemmResources, public GemmWorkload {
 public:
  TunedGemm(const DeviceContext& context, Operands& operands, const kernels::Tuning& tuning,
            unsigned parts, const GemmProblem& problem, std::uint64_t seed)
      : TunedGemmResources(context, tuning, parts),
        GemmWorkload(gemm_site, partition ? *on_host : operands, own_gemm, problem, seed),
        occupancy_(occupancy_on(gemm_site, kernels::processor_of(context), own_gemm.tile_kernel(),
                                tuning.tile.threads())) {}

  std::optional<OccupancyRecord> occupancy() const override { return occupancy_; }

 private:
  OccupancyRecord occupancy_;
};

}  // namespace

std::vector<Benchmark> tuned_gemm_benchmarks(const DeviceContext& context, Operands& operands,
                                             const WorkSize& size) {
  const kernels::Processor processor = kernels::processor_of(context);
  if (processor.vector_width > 0) {
    return {};
  }
  const GemmProblem problem =
      with_storage({.shape = {size.gemm_size, size.gemm_size, size.gemm_size}});
  std::vector<Benchmark> benchmarks;
  const auto add = [&](const std::string& id, const kernels::Tuning& tuning, unsigned parts) {
    benchmarks.push_back(
        {describe_gemm("occupancy/" + id, problem, operands),
         factory_of<TunedGemm>(context, std::ref(operands), tuning, parts, problem)});
    if (parts > 1) {
      benchmarks.back().description.operands = "host";
    }
  };
  for (const kernels::Tile& tile : kernels::tiles) {
    add("tile/" + tile.name(), {tile}, 1);
  }
  for (const kernels::Tuning& tuning : kernels::capped_tunings(processor)) {
    add(fmt::format("register_cap/{}", tuning.register_cap), tuning, 1);
  }
  if (descriptor_of(processor.platform).kernels.has_partitions) {
    for (const unsigned parts : {2, 4, 8}) {
      add(fmt::format("green_context/1_of_{}", parts), kernels::default_tuning(processor), parts);
    }
  }
  return benchmarks;
}

}  // namespace gpuvet::bench
