#include "results/format/result_file.h"

#include <set>

#include <nlohmann/json.hpp>

#include "core/text/text.h"
#include "tests/support/programs.h"
#include "tests/support/sample_results.h"

namespace gpuvet::test {
namespace {

using nlohmann::json;

/// Together, the fixtures use every field of their format version. Never edit them.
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

TEST(ResultFile, Version1WithHealthOpensWhole) {
  const std::string text = version_1("result-v1-health.json");
  const Result result = parse_result(text);
  const HealthRecord& health = result.runs.at(0).health;
  EXPECT_EQ(health.checks.at(2).skip_reason, SkipReason::unknown);
  EXPECT_EQ(health.timeline.at(1).readings.temperature_celsius, 93);
  EXPECT_EQ(health.peer_copies.at(0), (PeerCopy{0, 1, 21.5e9, false}));
  EXPECT_EQ(json::parse(serialise(result)), json::parse(text));
}

TEST(ResultFile, Version1WithAWorkloadOpensWhole) {
  const std::string text = version_1("result-v1-workload.json");
  const Result result = parse_result(text);
  EXPECT_EQ(result.settings.workload.rows.at(0),
            (WorkloadRow{"bf16_col_TN_64x32x16_bias", 24, "ffn up", "32 tokens"}));
  EXPECT_EQ(json::parse(serialise(result)), json::parse(text));
}

TEST(ResultFile, Version1WithGgmlOpensWhole) {
  const std::string text = version_1("result-v1-ggml.json");
  const Result result = parse_result(text);
  EXPECT_EQ(result.runs.at(0).ggml_role, GgmlRole::gpu);
  EXPECT_TRUE(result.unusable.at(0).leaves_only_cpu);
  EXPECT_EQ(result.settings.drivers.pin(Platform::vulkan), "/home/me/lvp.json");
  EXPECT_EQ(json::parse(serialise(result)), json::parse(text));
}

TEST(ResultFile, TheReaderOfAnyResultGivesTheSameResult) {
  for (const char* name : {"result-v1.json", "result-v1-telemetry.json"}) {
    EXPECT_EQ(parse_any_result(version_1(name)), parse_result(version_1(name)));
  }
}

TEST(ResultFile, AnOutlineHasEverythingButCasesAndMeasurements) {
  Result expected = parse_result(version_1());
  ASSERT_FALSE(expected.runs.at(0).cases.empty());
  for (gpuvet::Run& run : expected.runs) {
    run.cases.clear();
    run.measurements.clear();
  }
  EXPECT_EQ(parse_result(version_1(), ResultDetail::outline), expected);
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

TEST(ResultFile, ReadingOnlyTimesKeepsRoundsAndFlags) {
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
    EXPECT_EQ(parse_result(version_1(name), ResultDetail::times), expected);
    const std::string reordered = json::parse(version_1(name)).dump(1);
    EXPECT_EQ(parse_result(reordered, ResultDetail::times), expected);
  }
}

TEST(ResultFile, ReadingOnlyTimesStillChecksEveryRow) {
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
    EXPECT_EQ(usage_error_of([&] { parse_result(document.dump(), ResultDetail::times); }),
              error_with(pointer, value));
    EXPECT_NE(error_with(pointer, value), "");
  }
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
  ASSERT_GT(leaves.size(), 100);
  for (const auto& leaf : leaves.items()) {
    const json::json_pointer pointer(leaf.key());
    const std::string parent = pointer.parent_pointer().back();
    if (std::isdigit(pointer.back().front()) == 0 && parent != "variables" &&
        parent != "telemetry") {
      EXPECT_TRUE(contains(schema, '"' + pointer.back() + "\": {"));
    }
  }
}

TEST(ResultFile, ReadsFilesResavedByEditorsAndShells) {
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
  // The version is the cause even if the rows, which come first, are unreadable too.
  const char* const newer = R"({"benchmarks": [7], "gpuvet": {"format_version": 2}})";
  EXPECT_TRUE(contains(usage_error_of([&] { parse_result(newer); }), "format_version is 2"));
}

TEST(ResultFile, NamesTheFieldThatIsWrong) {
  EXPECT_EQ(error_with("/gpuvet/runs/0/device/name", 5),
            "gpuvet.runs[0].device.name must be a string");
  EXPECT_EQ(error_with("/gpuvet/runs/0/stack", json::object()),
            "gpuvet.runs[0].stack.simulated is missing");
  EXPECT_EQ(error_with("/benchmarks/1/real_time", 0),
            "benchmarks[1].real_time must be a positive time");
  EXPECT_EQ(error_with("/benchmarks/1", 7), "benchmarks[1] must be an object");
  EXPECT_EQ(error_with("/benchmarks/0/time_unit", "h"),
            "benchmarks[0].time_unit must be ns, us, ms or s");
  EXPECT_TRUE(contains(error_with("/benchmarks/0/run_type", "Iteration"), "run_type must be"));
  EXPECT_TRUE(contains(error_with("/context/num_cpus", 1e10), "context.num_cpus must be"));
  EXPECT_TRUE(contains(error_with("/gpuvet/runs/0/conformance/0/outcome", "fine"), "'fine'"));
  EXPECT_TRUE(contains(error_with("/benchmarks", json::array()), "no row for cublas:1/gemm"));
  EXPECT_TRUE(contains(error_with("/gpuvet/runs/0/measurements/0/outcome", "failed"),
                       "not a passed measurement"));
}

TEST(ResultFile, AnyValueOfTheWrongTypeIsAUsageError) {
  // These are written for Google Benchmark's tools, and never read.
  const std::set<std::string> unread{"caches",   "family_index",     "per_family_instance_index",
                                     "run_name", "repetitions",      "repetition_index",
                                     "threads",  "flops_per_second", "bytes_per_second"};
  std::set<std::string> pointers;
  const json leaves = json::parse(version_1()).flatten();
  for (const auto& leaf : leaves.items()) {
    for (auto pointer = json::json_pointer(leaf.key()); !pointer.empty(); pointer.pop_back()) {
      const bool is_row_label = pointer.back() == "label" && leaf.key().starts_with("/benchmarks");
      if (!unread.contains(pointer.back()) && !is_row_label) {
        pointers.insert(pointer.to_string());
      }
    }
  }
  ASSERT_GT(pointers.size(), 100);
  for (const std::string& pointer : pointers) {
    // The message names the field as gpuvet.runs[0].label, where the pointer is
    // /gpuvet/runs/0/label.
    std::string message = replace_all(error_with(pointer, nullptr), "]", "");
    message = '/' + replace_all(replace_all(message, "[", "/"), ".", "/");
    EXPECT_TRUE(message.starts_with(pointer + " must be ")) << pointer << ": " << message;
  }
}

TEST(ResultFile, RefusesWhatIsNotAResult) {
  const auto error_for = [](const std::string& text) {
    return usage_error_of([&] { parse_result(text); });
  };
  EXPECT_EQ(error_for(" \n"), "it is empty");
  EXPECT_TRUE(
      contains(error_for(version_1().substr(0, 400)), "not valid JSON: parse error at line 6"));
  EXPECT_TRUE(contains(error_for("[1]"), "gpuvet did not write it"));
}

TEST(ResultFile, OneSimulatedRunMarksTheResultSimulated) {
  json document = json::parse(version_1());
  document["gpuvet"]["simulated"] = false;
  EXPECT_TRUE(parse_result(document.dump()).simulated);
}

}  // namespace
}  // namespace gpuvet::test
