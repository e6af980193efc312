// Runs one process's work through gpuvet's real code, on a ModelDevice.
//   host_cost JOB TARGET ARCHITECTURE GIB GB_PER_SECOND TYPE=TFLOPS...
// JOB is first-round or later-round of the default rows, headline for one round of those of
// ci/first-contact, or models for the large problems of quick conformance.
// It prints the number of problems, the seconds by the clock, the host's CPU seconds, the bytes
// that crossed the bus, and the bytes of the operands.

#include <map>
#include <ranges>

#include <fmt/format.h>

#include "bench/figures/model_device.h"
#include "bench/gemm/gemm_workload.h"
#include "bench/harness/rows.h"
#include "bench/harness/trial.h"
#include "conformance/gemm/test_case/model_problems.h"
#include "core/lists.h"
#include "core/text/text.h"
#include "model/problem_id.h"

namespace gpuvet::bench {
namespace {

class ModelGemm final : public Gemm {
 public:
  ModelGemm(ModelStream& stream, const DeviceRates& rates) : stream_(stream), rates_(rates) {}

  void enqueue_unchecked(const GemmProblem& problem, const GemmOperands& /*operands*/) override {
    stream_.run(bytes_moved(problem), Seconds(problem.flops() / rates_.flops.at(problem.dtype)));
  }
  GemmAbilities abilities() const override {
    const auto types = std::views::keys(rates_.flops);
    return {{types.begin(), types.end()}};
  }
  std::optional<ArgumentContract> argument_contract() const override { return std::nullopt; }

 private:
  ModelStream& stream_;
  DeviceRates rates_;
};

class ModelBackend final : public Backend {
 public:
  ModelBackend(const DeviceRates& rates, std::size_t memory) : rates_(rates), memory_(memory) {}

  std::vector<DeviceStack> device_stacks() const override { return {}; }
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
  KernelAttributes attributes() const override { return {.max_threads_per_block = 1024}; }
  void allow_shared_bytes(int /*dynamic_bytes*/) override {}
  std::optional<std::int64_t> resident_blocks(int /*threads*/,
                                              std::size_t /*bytes*/) const override {
    return {};
  }

 private:
  void enqueue(Stream& stream, const LaunchShape& shape,
               std::span<const KernelArgument> arguments) override {
    static_cast<ModelStream&>(stream).blocks = shape.grid[0];
    const double elements = 32.0 * shape.grid[0] * shape.block[0];
    static_cast<ModelStream&>(stream).run(3 * elements * *static_cast<int*>(arguments[1].value));
  }
};

/// The worst case for a row that is bound by arithmetic: its clock never settles.
class ModelMonitor final : public Monitor {
 public:
  explicit ModelMonitor(bool drifts) : drifts_(drifts) {}

  DeviceSetup setup() const override { return {}; }
  DeviceReadings read() const override { return {.clock_mhz = clock_ -= drifts_ ? 30 : 0}; }
  Seconds power_lag() const override { return lag_of(PowerSensor::instant); }
  std::optional<std::int64_t> processes() const override { return 1; }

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

struct Cost {
  int problems = 0;
  Seconds wall{};
  Seconds cpu{};
  double operand_bytes = 0;

  void add(const GemmProblem& problem, const std::function<void()>& work) {
    const Stopwatch watch;
    const Seconds cpu_before = process_cpu_time();
    work();
    cpu += process_cpu_time() - cpu_before;
    wall += watch.elapsed();
    operand_bytes += bytes_moved(problem);
    ++problems;
  }
};

Cost cost_of_round(const std::vector<Row>& rows, ModelStream& stream, bool is_first) {
  Cost cost;
  for (const Row& row : rows) {
    const GemmProblem problem = parse_problem(row.description.check.id.substr(gemm_prefix.size()));
    stream.elements = right_sample(problem, 1);
    constexpr double flops_per_byte_at_power_limit = 200;
    const ModelMonitor monitor(problem.flops() / bytes_moved(problem) >
                               flops_per_byte_at_power_limit);
    const Pacing pacing =
        is_first ? steady_state.long_enough_for(monitor.power_lag()) : steady_state;
    cost.add(problem, [&] {
      Seconds check_time{};
      Trial trial(row.prepare(1), {.timer = Timer::events, .pacing = pacing, .monitor = &monitor},
                  check_time);
      for (int repetition = 0; repetition < 3; ++repetition) {
        trial.sample();
      }
    });
  }
  return cost;
}

Cost cost_of_models(const GemmContext& engine, Operands& operands, int algorithms) {
  Cost cost;
  for (const DType dtype : engine.gemm().abilities().types) {
    const conformance::ModelProblems kinds(dtype, true);
    std::vector<GemmProblem> problems;
    for (const auto& kind :
         {kinds.decode(), kinds.prefill(), kinds.long_k(), kinds.long_vectors()}) {
      append_all(problems, kind);
    }
    for (int rank = 0; rank < algorithms; ++rank) {
      append_all(problems, kinds.for_each_algorithm());
    }
    for (const GemmProblem& problem : problems) {
      cost.add(problem, [&] {
        require_right(
            GemmBuffers(engine.site(), operands, engine.gemm(), problem).check_patterned(1));
      });
    }
  }
  return cost;
}

ExitCode measure_host_cost(const std::vector<std::string>& words) {
  const std::string& job = words.at(1);
  const Target target{.own_kernels = words.at(2).starts_with("tile-"),
                      .is_lt = words.at(2).ends_with("lt")};
  const DeviceStack device_stack{{.kind = DeviceKind::gpu,
                                  .architecture = words.at(3),
                                  .memory_bytes = std::stoull(words.at(4)) << 30}};
  DeviceRates rates{std::stod(words.at(5)) * 1e9};
  for (const std::string& word : std::span(words).subspan(6)) {
    const std::vector<std::string> parts = split(word, '=');
    rates.flops[parse_enum<DType>(parts.at(0), "type")] = std::stod(parts.at(1)) * 1e12;
  }
  ModelBackend backend(rates, device_stack.device.memory_bytes);
  const GemmContext engine(backend, 0);
  auto& stream = static_cast<ModelStream&>(engine.stream());
  const auto kernel = [] {
    return kernels::LoadedKernel{nullptr, std::make_unique<ModelKernel>()};
  };
  const auto operands = device_operands(engine.site(), nullptr, kernel(), kernel());

  GemmChoice choice;
  if (job == "headline") {
    choice.problems = {parse_problem("f32_col_NN_8192x8192x8192"),
                       parse_problem("f32_col_NN_4096x4096x4096"),
                       parse_problem("f32_col_TN_6144x2048x4096")};
    choice.dtypes = engine.gemm().abilities().types;
  }
  const Cost cost = job == "models"
                        ? cost_of_models(engine, *operands,
                                         target.is_lt ? conformance::ModelProblems::algorithms : 1)
                        : cost_of_round(gemm_rows(engine, *operands, device_stack, target, choice),
                                        stream, job != "later-round");
  fmt::print("{} {:.2f} {:.2f} {} {:.0f}\n", cost.problems, cost.wall.count(), cost.cpu.count(),
             stream.bytes_on_bus, cost.operand_bytes);
  return ExitCode::ok;
}

}  // namespace
}  // namespace gpuvet::bench

int main(int argc, char** argv) {
  return gpuvet::run_main("host_cost",
                          [&] { return gpuvet::bench::measure_host_cost({argv, argv + argc}); });
}
