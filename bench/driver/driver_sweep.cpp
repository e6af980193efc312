#include "bench/driver/driver_sweep.h"

#include "bench/gemm/roofline.h"
#include "core/lists.h"
#include "loaders/api/platform_descriptor.h"

namespace gpuvet::bench {

std::vector<Benchmark> driver_sweep(const GemmContext& context, Operands& operands,
                                    const DeviceStack& device_stack, const Target& target,
                                    Seconds init_time) {
  const WorkSize size = work_size_for(context, device_stack);
  std::vector<Benchmark> sweep{init_benchmark(context, init_time)};
  if (target.own_kernels) {
    append_all(sweep, launch_benchmarks(context));
    sweep.push_back(copy_benchmark("driver/copy", context, operands, size));
    sweep.push_back(fma_benchmark("driver/fma", context, size));
    if (descriptor_of(target.platform).loads_images()) {
      sweep.push_back(load_module_benchmark(context, Image::compiled));
    }
    if (descriptor_of(target.platform).kernels.ptx_too_new_status) {
      sweep.push_back(load_module_benchmark(context, Image::ptx));
    }
  } else if (traits_of(target.platform).has_vendor_driver()) {
    sweep.push_back(create_handle_benchmark(context));
  }
  if (target.platform != Platform::cpu) {
    append_all(sweep,
               memory_benchmarks(context, std::min<std::int64_t>(size.buffer_bytes, 32 << 20)));
  }
  sweep.push_back(gemm_latency_benchmark(context, operands));
  sweep.push_back(linear_layer_benchmark(context, {size.gemm_size, 32, size.gemm_size}));
  return sweep;
}

}  // namespace gpuvet::bench
