#include <set>

#include <nlohmann/json.hpp>

#include "core/os/files.h"
#include "sim/scenario/scenario.h"
#include "tests/sim/support/cpu_blas.h"

namespace gpuvet::sim {
namespace {

bool matches_info(const std::string& when, const GemmInfo& info) {
  const std::string fields = gemm_fault(R"("action": "crash", "when": )" + when);
  const Scenario scenario = parse_scenario(scenario_text("cpu", fields), "");
  EXPECT_FALSE(scenario.faults[0].when.empty()) << when;
  return std::ranges::all_of(scenario.faults[0].when,
                             [&](const Condition& one) { return one.matches(info); });
}

TEST(Conditions, EachTestHasBothOutcomes) {
  const GemmInfo info{.type = "f16", .m = 13, .alpha = -0.5};
  for (const auto& [yes, no] : std::initializer_list<std::pair<const char*, const char*>>{
           {R"({"type": "f16"})", R"({"type": "bf16"})"},
           {R"({"type": ["f32", "f16"]})", R"({"type": ["f32", "f64"]})"},
           {R"({"m": 13, "alpha": -0.5})", R"({"m": 13, "alpha": 0.5})"},
           {R"({"m": {"min": 13}})", R"({"m": {"min": 14}})"},
           {R"({"m": {"max": 13}})", R"({"m": {"max": 12}})"},
           {R"({"m": {"not": 12}})", R"({"m": {"not": [12, 13]}})"},
           {R"({"m": {"multiple_of": 13}})", R"({"m": {"multiple_of": 4}})"},
           {R"({"m": {"not_multiple_of": 4}})", R"({"m": {"not_multiple_of": 13}})"},
           {R"({"m": {"multiple_of": 4, "remainder": 1}})",
            R"({"m": {"multiple_of": 4, "remainder": 2}})"}}) {
    EXPECT_TRUE(matches_info(yes, info)) << yes;
    EXPECT_FALSE(matches_info(no, info)) << no;
  }
}

TEST(Conditions, SeeEachArgumentOfTheCall) {
  const std::string fault = gemm_fault(R"("action": "exit", "status": 42, "when": {
      "type": "f64", "op_a": "t", "op_b": "n", "layout": "column", "m": 2, "n": 3, "k": 4,
      "batch": 5, "outputs": 6, "products": 24, "alpha": 7, "beta": 8, "lda": 9, "ldb": 10,
      "ldc": 11, "stride_a": 12, "stride_b": 13, "stride_c": 14, "calls": 1,
      "address_a": {"multiple_of": 64, "remainder": 8}, "address_b": {"multiple_of": 64},
      "address_c": {"multiple_of": 64, "remainder": 16}})");
  const Transcript run = on_cpu(fault, [] {
    alignas(64) std::array<double, 128> x{};
    cpu_blas("cblas_dgemm_batch_strided", by_columns, flipped, as_is, 2, 3, 4, 7.0, &x[1], 9, 12,
             x.data(), 10, 13, 8.0, &x[2], 11, 14, 5);
  });
  EXPECT_EQ(run.status, 42);
}

TEST(Faults, NameTheBadField) {
  for (const auto& [fields, message] : std::initializer_list<std::pair<std::string, const char*>>{
           {gemm_fault(R"("action": "cap", "size": 1)"), "faults[0].on is missing"},
           {gemm_fault(R"("action": "cap", "on": "m")"), "faults[0].size is missing"},
           {gemm_fault(R"("action": "cap", "on": "a", "size": 1)"), "on must be m, n, k or batch"},
           {gemm_fault(R"("action": "cap", "on": "m", "size": 0)"), "size must be a whole"},
           {gemm_fault(R"("action": "ignore_ld", "on": "m")"), "on must be a, b or c"},
           {gemm_fault(R"("action": "stale_input", "on": "c")"), "on must be a or b"},
           {gemm_fault(R"("action": "hang", "on": "a")"), "on is not for the action hang"},
           {gemm_fault(R"("action": "hang", "size": 1)"), "size is not for the action hang"},
           {gemm_fault(R"("action": "hang", "when": {"q": 1})"),
            "unknown field 'faults[0].when.q'"},
           {gemm_fault(R"("action": "hang", "when": {"op_a": "x"})"), "must be one of: n, t, c"},
           {gemm_fault(R"("action": "hang", "when": {"type": []})"),
            "type must be a value or a list"},
           {gemm_fault(R"("action": "hang", "when": {"m": {"min": 2, "max": 1}})"), "m.max must"},
           {gemm_fault(R"("action": "hang", "when": {"m": {"remainder": 1}})"),
            "m.multiple_of is missing"},
           {R"("faults": [{"call": "f", "action": "hang", "when": {}}])", "when is for GEMM calls"},
           {R"("liberties": ["sloth"])", "unknown liberties[0] 'sloth'"},
           {R"("devices": [])", "devices is not for the vendor cpu"}}) {
    try {
      parse_scenario(scenario_text("cpu", fields), "s.json");
      ADD_FAILURE() << "accepted " << fields;
    } catch (const UsageError& error) {
      EXPECT_NE(std::string(error.what()).find(message), std::string::npos) << error.what();
    }
  }
}

TEST(Mutants, AreDistinctAndValidForEachOfTheirLibraries) {
  const std::map<std::string, std::string> vendors{{"cublas", "nvidia"},
                                                   {"cublaslt", "nvidia"},
                                                   {"rocblas", "amd"},
                                                   {"hipblaslt", "amd"},
                                                   {"blas", "cpu"}};
  const auto mutants = nlohmann::json::parse(
      read_file(GPUVET_SIM_FIXTURES "/../../mutation/mutants.json", max_scenario_bytes));
  std::set<std::string> seen;
  for (const auto& mutant : mutants) {
    const std::string name = mutant.at("name");
    const std::string faults = mutant.at("faults").dump();
    EXPECT_TRUE(seen.insert(name).second && seen.insert(faults).second) << name;
    EXPECT_TRUE(mutant.at("kind").is_string() && mutant.at("needs_gigabytes").is_boolean()) << name;
    EXPECT_FALSE(mutant.at("libraries").empty()) << name;
    for (const auto& library : mutant.at("libraries")) {
      const std::string text = scenario_text(vendors.at(library), R"("faults": )" + faults);
      EXPECT_FALSE(parse_scenario(text, name).faults.empty());
    }
  }
  EXPECT_GE(mutants.size(), 50);
}

}  // namespace
}  // namespace gpuvet::sim
