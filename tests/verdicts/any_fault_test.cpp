// One random fault in a healthy stack, aimed at work that was asked for, never gives PASS.
// GPUVET_FAULT_TRIALS sets how many are tried on each vendor.
#include <random>

#include "core/os/environment.h"
#include "core/text/text.h"
#include "tests/verdicts/vendors.h"

namespace gpuvet::test {
namespace {

/// Read before main() clears gpuvet's variables.
const std::int64_t fault_runs =
    parse_integer(value_of(current_environment(), "GPUVET_FAULT_TRIALS")).value_or(9);

struct RequestedGemm {
  const char* dtype;
  const char* simulated_type;
  const char* transpose_a;
  int m;  // Unique, so that a fault can select this problem.
};

constexpr std::array work{
    RequestedGemm{"f32", "f32", "n", 24}, RequestedGemm{"f64", "f64", "t", 17},
    RequestedGemm{"bf16", "bf16", "t", 32}, RequestedGemm{"f16", "f16", "n", 48},
    RequestedGemm{"int8", "i8", "t", 64}};

class AnyFault : public OnEachVendor {
 protected:
  AnyFault() {
    std::string shapes = "m,n,k,dtype,transa\n";
    for (const RequestedGemm& problem : work) {
      shapes += fmt::format("{},16,32,{},{}\n", problem.m, problem.dtype, problem.transpose_a);
    }
    write_file_atomically(path("shapes.csv"), shapes);
  }

  Output run_gpuvet(const std::string& fields, const std::string& flags) const {
    return on(R"("speed_noise_percent": 1, )" + fields,
              "gpuvet run --shapes shapes.csv --filter custom --budget 0 " + flags);
  }

  template <class T>
  T one_of(std::initializer_list<T> options) {
    return options.begin()[random_() % options.size()];
  }

  /// Restricts a fault at random: to one device or both, and to all GEMMs, one type or one problem.
  std::string random_scope() {
    const RequestedGemm& problem = work[random_() % work.size()];
    const auto device = one_of<std::string>({"", R"(, "device": 0)", R"(, "device": 1)"});
    return device + one_of<std::string>(
                        {"", fmt::format(R"(, "when": {{"type": "{}"}})", problem.simulated_type),
                         fmt::format(R"(, "when": {{"m": {}}})", problem.m),
                         fmt::format(R"(, "when": {{"m": {}}})", problem.m)});
  }

  std::string slowdown() {
    const auto readings = one_of<std::string>(
        {"{}", "{}", R"({"throttle_reasons": 64})", R"({"other_processes": 1})"});
    const std::string size = fmt::format(R"(, "size": {})", one_of({27, 30, 50, 100, 900}));
    return fmt::format(R"("devices": [{{"readings": {0}}}, {{"readings": {0}}}], {1})", readings,
                       gemm_fault("slow_down", size + random_scope()));
  }

  std::string defect() {
    const std::string refusal = fmt::format(R"(, "status": {})", GetParam().not_supported);
    const auto [action, more] =
        one_of<std::pair<std::string, std::string>>({{"fail", refusal},
                                                     {"fail", refusal},
                                                     {"fail", refusal},
                                                     {"fail", R"(, "status": 6)"},
                                                     {"crash", ""},
                                                     {"exit", R"(, "status": 0)"},
                                                     {"wrong_element", ""},
                                                     {"skip_tail", ""},
                                                     {"do_nothing", ""},
                                                     {"poison_context", ""},
                                                     {"skip_line", R"(, "on": "k", "size": 5)"}});
    return fmt::format("{}, {}", two_devices_, gemm_fault(action, more + random_scope()));
  }

  const std::string two_devices_ = R"("devices": [{}, {}])";
  std::mt19937_64 random_{GetParam().name.size()};
};

TEST_P(AnyFault, IsNoPassAndHealthyStacksAre) {
  ASSERT_GT(fault_runs, 0);
  ASSERT_EQ(run_gpuvet(two_devices_, "").code, 0);
  ASSERT_EQ(run("gpuvet baseline save gpuvet-out --baselines store").code, 0);
  for (const std::string allowed : {"", R"("truncating_sums", "split_k", "flushed_subnormals")"}) {
    const Output healthy = run_gpuvet(
        fmt::format(R"({}, "liberties": [{}])", two_devices_, allowed), "--baselines store");
    EXPECT_EQ(healthy.code, 0) << healthy.out << healthy.err;
  }

  for (int index = 0; index < fault_runs; ++index) {
    // A wrong or refused product must show with no baseline too.
    const std::string fields = index % 3 == 0 ? slowdown() : defect();
    const Output output = run_gpuvet(fields, index % 3 == 2 ? "" : "--baselines store");
    EXPECT_TRUE(output.code == 1 || output.code == 3 || output.code == 4)
        << "run " << index << " exits " << output.code << " with " << fields << '\n'
        << first_line(output.out) << output.err;
    EXPECT_FALSE(contains(output.out, "PASS"));
  }
}

INSTANTIATE_TEST_SUITE_P(, AnyFault, both_vendors, testing::PrintToStringParamName());

}  // namespace
}  // namespace gpuvet::test
