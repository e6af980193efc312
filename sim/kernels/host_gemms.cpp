#include <algorithm>
#include <map>
#include <stdexcept>

#include <fmt/format.h>

#include "core/rounding.h"
#include "core/text/text.h"
#include "sim/kernels/host_launch.h"

namespace gpuvet::sim::host {
namespace {

#include "kernels/device/gemm_common.cu"  // NOLINT(bugprone-suspicious-include)

struct SmallGemm {
#include "kernels/device/small_gemm.cu"  // NOLINT(bugprone-suspicious-include)
};

// NOLINTNEXTLINE(readability-identifier-naming): they are macros on a device
template <int TILE_M, int TILE_N, int TILE_K, int THREAD_M, int THREAD_N, int WAVE,
          bool TRANSPOSE_A, bool TRANSPOSE_B>
struct TileGemm {
#include "kernels/device/tile_gemm.cu"  // NOLINT(bugprone-suspicious-include)
};

/// Resolves the operand whose pointer is argument `At`, which its offset, ld and stride follow.
template <std::size_t At>
void resolve_operand(const HostLaunch& launch, const char* role, auto& arguments, Index rows,
                     Index columns, bool transposed, Index batch) {
  constexpr Index bytes = sizeof(float);
  if (rows > 0 && columns > 0) {
    resolve(launch, role, std::get<At>(arguments),
            {bytes * std::get<At + 1>(arguments), bytes * (transposed ? columns : rows),
             transposed ? rows : columns, bytes * std::get<At + 2>(arguments), batch,
             bytes * std::get<At + 3>(arguments)});
  }
}

/// `share` is the part of the batch's work that this launch does.
HostWork gemm_work(auto kernel, auto arguments, const HostLaunch& launch, bool transpose_a,
                   bool transpose_b, Index batch, double share) {
  const Index m = std::get<1>(arguments);
  const Index n = std::get<2>(arguments);
  const Index k = std::get<3>(arguments);
  resolve_operand<6>(launch, "A", arguments, m, k, transpose_a, batch);
  resolve_operand<10>(launch, "B", arguments, k, n, transpose_b, batch);
  resolve_operand<14>(launch, "C", arguments, m, n, false, batch);
  return {2 * static_cast<double>(m * n) * static_cast<double>(k * batch) * share,
          grid_of(kernel, arguments, launch)};
}

void require_elements(const auto& arguments) {
  if (std::get<1>(arguments) <= 0 || std::get<2>(arguments) <= 0) {
    throw std::invalid_argument("the kernel would divide by the size of an empty matrix");
  }
}

HostWork prepare_small(const HostLaunch& launch) {
  const auto arguments = read_arguments(SmallGemm::run, launch);
  require_elements(arguments);
  return gemm_work(SmallGemm::run, arguments, launch, std::get<18>(arguments) != 0,
                   std::get<19>(arguments) != 0, std::get<20>(arguments), 1);
}

using Gemms = std::map<std::string, HostKernel, std::less<>>;

template <int M, int N, int K, int ThreadM, int ThreadN, int Wave, bool TransposeA, bool TransposeB>
void add_gemm(Gemms& gemms) {
  using Gemm = TileGemm<M, N, K, ThreadM, ThreadN, Wave, TransposeA, TransposeB>;
  const auto prepare = [](const HostLaunch& launch) {
    const auto arguments = read_arguments(Gemm::run, launch);
    require_elements(arguments);
    const Index tiles = divide_up(std::get<1>(arguments), M) * divide_up(std::get<2>(arguments), N);
    const Index batch = divide_up(std::get<0>(arguments) + launch.blocks, tiles);
    return gemm_work(Gemm::run, arguments, launch, TransposeA, TransposeB, batch,
                     static_cast<double>(launch.blocks) / static_cast<double>(tiles * batch));
  };
  gemms[fmt::format("gpuvet_gemm_{}x{}x{}_{}x{}_w{}_{}{}", M, N, K, ThreadM, ThreadN, Wave,
                    TransposeA ? 'T' : 'N', TransposeB ? 'T' : 'N')] = {
      ThreadM * ThreadN + 64, 2 * Gemm::slice_floats * int{sizeof(float)}, Gemm::threads, prepare};
}

template <int... Parameters>
void add_transposes(Gemms& gemms) {
  add_gemm<Parameters..., false, false>(gemms);
  add_gemm<Parameters..., false, true>(gemms);
  add_gemm<Parameters..., true, false>(gemms);
  add_gemm<Parameters..., true, true>(gemms);
}

Gemms list_gemms() {
  Gemms gemms{{"gpuvet_small_gemm", {.prepare = prepare_small}}};
  add_transposes<128, 128, 8, 8, 16, 32>(gemms);
  add_transposes<128, 128, 8, 8, 8, 32>(gemms);
  add_transposes<128, 128, 8, 8, 8, 64>(gemms);
  add_gemm<128, 128, 8, 8, 16, 64, false, false>(gemms);
  add_gemm<64, 64, 8, 4, 8, 32, false, false>(gemms);
  add_gemm<64, 64, 8, 4, 8, 64, false, false>(gemms);
  return gemms;
}

}  // namespace

std::optional<HostKernel> find_gemm(std::string_view name) {
  static const Gemms gemms = list_gemms();
  const std::size_t cap_at = name.rfind("_r");
  const auto found = gemms.find(name.substr(0, cap_at));
  if (found == gemms.end()) {
    return std::nullopt;
  }
  HostKernel kernel = found->second;
  if (cap_at != name.npos) {
    kernel.registers = static_cast<int>(std::clamp<std::int64_t>(
        parse_integer(name.substr(cap_at + 2)).value_or(1), 1, kernel.registers));
  }
  return kernel;
}

}  // namespace gpuvet::sim::host
