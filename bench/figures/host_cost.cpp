// Runs one round of the default GPU rows through the real sweep code, on a ModelDevice.
//   host_cost ARCHITECTURE GIB TENSOR_TFLOPS F32_TFLOPS GB_PER_SECOND all|f32 first|later
// It prints the rows, the seconds by the clock, the host's CPU seconds, the bytes that crossed the
// bus, and the bytes of the operands.

#include <cstring>
#include <map>

#include <fmt/format.h>

#include "bench/figures/model_device.h"
#include "bench/gemm_workload.h"
#include "bench/rows.h"
#include "bench/trial.h"
#include "core/problem_spelling.h"
#include "core/text.h"

namespace gpuvet::bench {
namespace {

class ModelGemm final : public Gemm {
 public:
  ModelGemm(ModelStream& stream, const DeviceRates& rates) : stream_(stream), rates_(rates) {}

  void enqueue_unchecked(const GemmProblem& problem, const GemmOperands& /*operands*/) override {
    const double rate = problem.dtype == DType::f32 ? rates_.f32_flops : rates_.tensor_flops;
    stream_.run(bytes_moved(problem), Seconds(problem.flops() / rate));
  }
  GemmAbilities abilities() const override { return {{DType::f32, DType::f16, DType::bf16}}; }
  std::optional<ArgumentContract> argument_contract() const override { return std::nullopt; }

 private:
  ModelStream& stream_;
  DeviceRates rates_;
};

class ModelBackend final : public Backend {
 public:
  ModelBackend(const DeviceRates& rates, std::size_t memory) : rates_(rates), memory_(memory) {}

  std::vector<Rig> rigs() const override { return {}; }
  std::unique_ptr<Device> open_device(int /*index*/) override {
    return std::make_unique<ModelDevice>(rates_, memory_);
  }
  std::unique_ptr<Gemm> create_gemm(const GemmSite& site) override {
    return std::make_unique<ModelGemm>(static_cast<ModelStream&>(site.stream), rates_);
  }

 private:
  DeviceRates rates_;
  std::size_t memory_;
};

/// Either operand kernel. Both are taken to reach a third of the memory's bandwidth.
class ModelKernel final : public Kernel {
 public:
  explicit ModelKernel(std::uint32_t& blocks) : blocks_(blocks) {}

  KernelAttributes attributes() const override { return {.max_threads_per_block = 1024}; }
  void allow_shared_bytes(int /*dynamic_bytes*/) override {}
  Figure resident_blocks(int /*threads*/, std::size_t /*bytes*/) const override { return {}; }

 private:
  void enqueue(Stream& stream, const LaunchShape& shape,
               std::span<const KernelArgument> arguments) override {
    blocks_ = shape.grid[0];
    const double elements = 32.0 * shape.grid[0] * shape.block[0];
    static_cast<ModelStream&>(stream).run(3 * elements * *static_cast<int*>(arguments[1].value));
  }

  std::uint32_t& blocks_;
};

/// The worst case for a row that is bound by arithmetic: its clock never settles.
class ModelMonitor final : public Monitor {
 public:
  explicit ModelMonitor(bool drifts) : drifts_(drifts) {}

  DeviceSetup setup() const override { return {}; }
  DeviceReadings read() const override { return {.clock_mhz = clock_ -= drifts_ ? 30 : 0}; }
  Seconds power_lag() const override { return lag_of(PowerSensor::instant); }
  Figure processes() const override { return 1; }

 private:
  bool drifts_;
  mutable std::int64_t clock_ = 1980;
};

/// What a right library would have left at the places that Eigen checks, by their offset in bytes.
std::map<std::size_t, HostArray> right_sample(const GemmProblem& problem, std::uint64_t seed) {
  const Number number = output_of(problem.dtype);
  std::map<std::size_t, HostArray> sample;
  for (const Expectation& element : random_gemm(problem, seed, false).sample) {
    const std::int64_t index = problem.view_c().index(element.member, element.row, element.column);
    sample.try_emplace(index * format_of(number).bytes, number, 1)
        .first->second.set(0, static_cast<double>(element.value));
  }
  return sample;
}

ExitCode measure_host_cost(const std::vector<std::string>& words) {
  const auto number = [&](std::size_t i) { return parse_number(words.at(i)).value(); };
  const DeviceRates rates{number(3) * 1e12, number(4) * 1e12, number(5) * 1e9};
  const Rig rig{{.kind = DeviceKind::gpu,
                 .architecture = words.at(1),
                 .memory_bytes = static_cast<std::uint64_t>(number(2)) << 30}};
  ModelBackend backend(rates, rig.device.memory_bytes);
  const Engine engine(backend, 0);
  auto& stream = static_cast<ModelStream&>(engine.stream());
  std::uint32_t blocks = 0;
  const auto kernel = [&] { return OperandKernel{nullptr, std::make_unique<ModelKernel>(blocks)}; };
  const auto operands = device_operands(engine.site(), nullptr, kernel(), kernel());
  GemmChoice choice;
  if (words.at(6) == "f32") {
    choice.dtypes = {DType::f32};
  }

  const std::vector<Row> rows = gemm_rows(engine, *operands, rig, choice);
  Seconds wall{};
  Seconds cpu{};
  double operand_bytes = 0;
  for (const Row& row : rows) {
    const GemmProblem problem = parse_problem(row.description.check.id.substr(gemm_prefix.size()));
    const std::map<std::size_t, HostArray> sample = right_sample(problem, 1);
    stream.answer = [&](std::size_t offset, std::span<std::byte> bytes) {
      if (bytes.size() >
          sizeof(double)) {  // The comparison's report, which starts with its blocks.
        std::memcpy(bytes.data(), &blocks, sizeof blocks);
      } else {
        std::ranges::copy(sample.at(offset).bytes(), bytes.begin());
      }
    };
    constexpr double flops_per_byte_at_power_limit = 200;
    const ModelMonitor monitor(problem.flops() / bytes_moved(problem) >
                               flops_per_byte_at_power_limit);
    const Pacing pacing =
        words.at(7) == "first" ? steady_state.long_enough_for(monitor.power_lag()) : steady_state;
    const Stopwatch watch;
    cpu -= process_cpu_time();
    {
      Seconds check_time{};
      Trial trial(row.prepare(1), {.timer = Timer::events, .pacing = pacing, .monitor = &monitor},
                  check_time);
      for (int repetition = 0; repetition < 3; ++repetition) {
        trial.sample();
      }
    }
    cpu += process_cpu_time();
    wall += watch.elapsed();
    operand_bytes += bytes_moved(problem);
  }
  fmt::print("{} {:.2f} {:.2f} {} {:.0f}\n", rows.size(), wall.count(), cpu.count(),
             stream.bytes_on_bus, operand_bytes);
  return ExitCode::ok;
}

}  // namespace
}  // namespace gpuvet::bench

int main(int argc, char** argv) {
  return gpuvet::run_main("host_cost",
                          [&] { return gpuvet::bench::measure_host_cost({argv, argv + argc}); });
}
