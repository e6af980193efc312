#include "results/format/result_file.h"

#include <nlohmann/json.hpp>

#include "tests/support/programs.h"
#include "tests/support/sample_results.h"

namespace gpuvet::test {
namespace {

using nlohmann::json;

/// Between them, the fixtures use every field of their version. None is ever edited.
std::string version_1(const char* name = "result-v1.json") {
  return read_file(source_folder() / "tests/results/fixtures" / name, max_result_bytes);
}

std::string error_with(const std::string& pointer, const json& value) {
  json document = json::parse(version_1());
  document[json::json_pointer(pointer)] = value;
  return usage_error_of([&] { parse_result(document.dump()); });
}

TEST(ResultFile, Version1OpensWhole) {
  const Result result = parse_result(version_1());
  EXPECT_EQ(result.runs.at(0).measurements.at(0).samples.at(1), (Sample{1, 20, 512, 25}));
  EXPECT_EQ(json::parse(serialise(result)), json::parse(version_1()));
}

TEST(ResultFile, Version1WithKernelsOpensWhole) {
  const std::string text = version_1("result-v1-kernels.json");
  EXPECT_EQ(parse_result(text).runs.at(0).kernels.at(0).registers, 24);
  EXPECT_EQ(json::parse(serialise(parse_result(text))), json::parse(text));
}

TEST(ResultFile, Version1WithTelemetryOpensWhole) {
  const std::string text = version_1("result-v1-telemetry.json");
  EXPECT_EQ(parse_result(text).runs.at(0).setup, (DeviceSetup{true, "1g.10gb", 350'000}));
  EXPECT_EQ(json::parse(serialise(parse_result(text))), json::parse(text));
}

TEST(ResultFile, Version1WithAlgorithmsAndEnergyOpensWhole) {
  const std::string text = version_1("result-v1-algorithms.json");
  EXPECT_EQ(parse_result(text).runs.at(0).measurements.at(0).algorithms.at(0).rank, 3);
  EXPECT_EQ(json::parse(serialise(parse_result(text))), json::parse(text));
}

TEST(ResultFile, TheQuickReaderAgreesWithTheFullOne) {
  for (const char* name : {"result-v1.json", "result-v1-telemetry.json"}) {
    json unusual = json::parse(version_1(name));
    unusual["benchmarks"][0]["from_a_later_release"] = nullptr;
    EXPECT_FALSE(parse_usual_result(unusual.dump()));
    EXPECT_EQ(parse_usual_result(version_1(name)), parse_result(unusual.dump()));
  }
}

TEST(ResultFile, ReadsBackOneOfOver64MiB) {
  Result result = sample_result();
  Measurement& timing = result.runs[0].measurements[0];
  timing.check.id += std::string(40'000, 'x');  // Each row has it twice.
  timing.samples.resize(900, timing.samples[0]);
  const TemporaryFolder folder;
  write_result(folder.path() / "r.json", result);
  EXPECT_GT(fs::file_size(folder.path() / "r.json"), 64 << 20);
  EXPECT_TRUE(read_result(folder.path() / "r.json") == result);
}

TEST(ResultFile, SkimmingKeepsTheRoundsTimesAndFlags) {
  for (const char* name : {"result-v1.json", "result-v1-telemetry.json"}) {
    Result expected = parse_result(version_1(name));
    for (gpuvet::Run& run : expected.runs) {
      for (Measurement& measurement : run.measurements) {
        for (Sample& sample : measurement.samples) {
          sample = {
              .round = sample.round, .nanoseconds = sample.nanoseconds, .flags = sample.flags};
        }
      }
    }
    EXPECT_EQ(skim_result(version_1(name)), expected);
    EXPECT_EQ(skim_result(json::parse(version_1(name)).dump(1)), expected);  // In another order.
  }
}

TEST(ResultFile, SkimmingRefusesInTheSameWords) {
  for (const auto& [pointer, value] : std::vector<std::pair<std::string, json>>{
           {"/benchmarks/0/real_time", -1},
           {"/benchmarks/0/round", 0.5},
           {"/benchmarks/0/time_unit", "h"},
           {"/benchmarks/0/iterations", -1},
           {"/benchmarks/0/cpu_time", "1"},
           {"/benchmarks/0/flags", "busy"},
           {"/benchmarks/0/telemetry", {{"clock_mhz", "fast"}}},
           {"/benchmarks/1", 7},
           {"/benchmarks/1/name", "other"},
           {"/gpuvet/format_version", 2}}) {
    json document = json::parse(version_1());
    document[json::json_pointer(pointer)] = value;
    EXPECT_EQ(usage_error_of([&] { skim_result(document.dump()); }), error_with(pointer, value));
    EXPECT_NE(error_with(pointer, value), "");
  }
  EXPECT_TRUE(
      contains(usage_error_of([] { skim_result(std::string(1 << 20, '[')); }), "nested deeper"));
}

TEST(ResultFile, ReadsBackWhatItWrote) {
  const Result result = sample_result({sample_run("cublas"), sample_run("rocblas", {0.1 + 0.2})});
  EXPECT_EQ(parse_result(serialise(result)), result);
}

TEST(ResultFile, TheSchemaNamesEveryField) {
  const std::string schema = read_file(source_folder() / "results/result.schema.json", 1 << 20);
  json leaves = json::parse(serialise(parse_result(version_1()))).flatten();
  leaves.update(json::parse(version_1("result-v1-kernels.json")).flatten());
  leaves.update(json::parse(version_1("result-v1-telemetry.json")).flatten());
  for (const auto& leaf : leaves.items()) {
    const json::json_pointer pointer(leaf.key());
    const std::string parent = pointer.parent_pointer().back();
    if (std::isdigit(pointer.back().front()) == 0 && parent != "variables" &&
        parent != "telemetry") {
      EXPECT_TRUE(contains(schema, '"' + pointer.back() + "\": {"));
    }
  }
}

TEST(ResultFile, SurvivesEditorsAndShells) {
  const Result clean = parse_result(version_1());
  EXPECT_EQ(parse_result("\xef\xbb\xbf" + version_1() + "\r\n"), clean);

  std::string utf16 = "\xff\xfe";
  for (const char c : json::parse(version_1()).dump()) {
    utf16 += c == '\xc3' ? "" : std::string{c == '\xa9' ? '\xe9' : c, '\0'};  // The one é.
  }
  EXPECT_EQ(parse_result(utf16), clean);

  json edited = json::parse(version_1());
  edited["gpuvet"]["runs"][0]["from_a_later_release"] = {1, 2};
  edited["gpuvet"]["settings"]["seed"] = 7.0;
  edited["benchmarks"][1].update({{"time_unit", "us"}, {"real_time", 0.512}, {"cpu_time", 0.025}});
  edited["benchmarks"].push_back({{"name", "mean"}, {"run_type", "aggregate"}});
  EXPECT_EQ(parse_result(edited.dump()), clean);
}

TEST(ResultFile, RefusesANewerVersionByName) {
  EXPECT_TRUE(contains(error_with("/gpuvet/format_version", 2), "format_version is 2"));
}

TEST(ResultFile, NamesTheFieldThatIsWrong) {
  EXPECT_EQ(error_with("/gpuvet/runs/0/device/name", 5),
            "gpuvet.runs[0].device.name must be a string");
  EXPECT_EQ(error_with("/gpuvet/runs/0/stack", json::object()),
            "gpuvet.runs[0].stack.simulated is missing");
  EXPECT_EQ(error_with("/benchmarks/1/real_time", 0),
            "benchmarks[1].real_time must be a positive time");
  EXPECT_TRUE(contains(error_with("/benchmarks/0/run_type", "Iteration"), "run_type must be"));
  EXPECT_TRUE(contains(error_with("/context/num_cpus", 1e10), "context.num_cpus must be"));
  EXPECT_TRUE(contains(error_with("/gpuvet/runs/0/conformance/0/outcome", "fine"), "'fine'"));
  EXPECT_TRUE(contains(error_with("/benchmarks", json::array()), "no row for cublas:1/gemm"));
  EXPECT_TRUE(contains(error_with("/gpuvet/runs/0/measurements/0/outcome", "failed"),
                       "no passed measurement"));
}

TEST(ResultFile, AnyValueOfTheWrongTypeIsAUsageError) {
  const json leaves = json::parse(version_1()).flatten();
  for (const auto& leaf : leaves.items()) {
    for (auto pointer = json::json_pointer(leaf.key()); !pointer.empty(); pointer.pop_back()) {
      EXPECT_NO_THROW(error_with(pointer.to_string(), nullptr)) << pointer.to_string();
    }
  }
}

TEST(ResultFile, RefusesWhatIsNoResult) {
  const auto error_for = [](const std::string& text) {
    return usage_error_of([&] { parse_result(text); });
  };
  EXPECT_EQ(error_for(" \n"), "it is empty");
  EXPECT_TRUE(
      contains(error_for(version_1().substr(0, 400)), "not valid JSON: parse error at line 6"));
  EXPECT_TRUE(contains(error_for("[1]"), "gpuvet did not write it"));
  EXPECT_TRUE(contains(error_for(std::string(100'000, '[')), "deeper than the limit of 32"));
  EXPECT_TRUE(
      contains(error_for("{" + std::string(1001, ':')), "more fields than the limit of 1000"));
}

TEST(ResultFile, OneSimulatedRunStampsTheWhole) {
  json document = json::parse(version_1());
  document["gpuvet"]["simulated"] = false;
  EXPECT_TRUE(parse_result(document.dump()).simulated);
}

}  // namespace
}  // namespace gpuvet::test
