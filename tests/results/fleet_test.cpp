#include "results/fleet/fleet.h"

#include <random>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "results/fleet/peers.h"
#include "results/format/result_file.h"
#include "tests/support/programs.h"
#include "tests/support/sample_results.h"

namespace gpuvet::test {
namespace {

class FleetTest : public ProgramTest {
 protected:
  FleetTest() {
    for (int number = 0; number < 12; ++number) {
      nodes_.push_back(sample_result({sample_run("cublas", {1000.0 + number, 1002.0 + number})}));
      nodes_.back().context.host_name = fmt::format("n{}", number);
    }
  }

  gpuvet::Run& card(int node) { return nodes_.at(node).runs.front(); }
  void slow_down(int node, double ratio, const std::vector<std::string>& flags = {}) {
    for (Sample& sample : card(node).measurements.back().samples) {
      sample.nanoseconds *= ratio;
      sample.flags = flags;
    }
  }
  Output examine(const std::string& flags = "") const {
    for (const Result& node : nodes_) {
      write_result(path("fleet") / node.context.host_name / "result.json", node);
    }
    return run("gpuvet fleet fleet " + flags);
  }
  /// The reported anomalies, such as "wrong n4, slow n3".
  std::string named() const {
    std::string text;
    const auto report = nlohmann::json::parse(examine("--json").out);
    for (const auto& finding : report["findings"]) {
      text +=
          fmt::format("{}{} {}", text.empty() ? "" : ", ", finding["trouble"].get<std::string>(),
                      finding["node"].get<std::string>());
    }
    return text;
  }

  std::vector<Result> nodes_;
};

TEST_F(FleetTest, PassesWhenItsNodesAreAlike) {
  const Output output = examine();
  EXPECT_EQ(output.code, 0);
  EXPECT_TRUE(contains(output.out, "PASS: nothing odd among 12 nodes"));
}

TEST_F(FleetTest, HasEachOddNodeNamedAndNoOther) {
  slow_down(3, 1.2);
  slow_down(4, 0.7);
  card(5).cases.front().outcome = Outcome::failed;
  card(6).device_stack.stack.kernel_driver = "0.9";
  card(7).setup.power_limit_milliwatts = 300'000;
  card(8).device_stack.stack.libraries.front().path = "/elsewhere/example.so";
  nodes_[9].conclusion = {1, "1 timing regressed"};
  EXPECT_EQ(named(), "wrong n5, regressed n9, slow n3, differs n6, differs n7");
  const Output output = examine();
  EXPECT_EQ(output.code, 1);
  EXPECT_TRUE(contains(output.out, "n6: kernel driver is 0.9, where 11 of 12 have 1.0"));
  EXPECT_TRUE(contains(output.out, "n3: cublas takes 1.20 times as long as its peers"));
}

TEST_F(FleetTest, IsJudgedWithinLikeHardware) {
  for (const int node : {0, 1, 2}) {
    card(node).device_stack.device.name = "Older GPU";
    card(node).device_stack.stack.kernel_driver = "0.9";
    slow_down(node, 3);
  }
  card(3).device_stack.stack.simulated = true;
  slow_down(3, 100);
  EXPECT_EQ(named(), "differs n3");  // It is the only node of its kind.
  EXPECT_TRUE(contains(examine().out, "not judged: no timing on three devices"));
}

TEST_F(FleetTest, TellsApartTwoModelsOfOneName) {
  for (int node = 0; node < 12; ++node) {
    card(node).device_stack.device.multiprocessors = node < 3 ? 104 : 110;
    slow_down(node, node < 3 ? 1.5 : 1);
  }
  EXPECT_EQ(named(), "differs n0, differs n1, differs n2");
  EXPECT_TRUE(contains(examine().out, "[sm_90, 104 multiprocessors, "));
}

TEST_F(FleetTest, ShowsOneSlowTimingAmongOthers) {
  for (Result& node : nodes_) {
    std::vector<Measurement>& timings = node.runs.front().measurements;
    for (const char* id : {"gemm/second", "gemm/third"}) {
      Measurement another = timings.front();
      another.check.id = id;
      timings.push_back(another);
    }
  }
  slow_down(2, 1.5);
  EXPECT_TRUE(contains(examine().out, "1.49 times as long as its peers on gemm/third"));
}

TEST_F(FleetTest, BlamesAThrottledCardButNotABusyOne) {
  slow_down(1, 2, {sample_flag::throttled});
  slow_down(2, 2, {sample_flag::busy});
  EXPECT_EQ(named(), "slow n1, unjudged n2");
  EXPECT_TRUE(contains(examine().out, "1 device busy or with other timings, not judged"));
}

TEST_F(FleetTest, IsIncompleteWhereANodeCouldNotBeJudged) {
  slow_down(1, 1, {sample_flag::busy});
  card(2).measurements.clear();
  card(3).measurements[0].cache_mode = "cold";
  nodes_[4].incomplete = "stopped by SIGTERM";
  EXPECT_EQ(named(), "unjudged n1, unjudged n2, unjudged n3, unjudged n4");
  EXPECT_EQ(examine().code, 4);
  for (Result& node : nodes_) {
    node.incomplete.clear();
    node.runs[0].measurements.clear();
  }
  EXPECT_EQ(examine().code, 0);
}

TEST_F(FleetTest, OfThreeDoesNotPassANodeAtHalfSpeed) {
  nodes_.resize(3);
  slow_down(1, 1.01);
  slow_down(2, 2);
  EXPECT_EQ(named(), "unjudged n2");
}

TEST_F(FleetTest, NamesANodeThatFellBackToItsCpu) {
  card(7) = sample_run("openblas");
  card(7).device_stack.device = {.kind = DeviceKind::cpu, .name = "Some CPU"};
  EXPECT_EQ(named(), "unusable n7");
  EXPECT_TRUE(contains(examine().out, "n7: it ran only on the CPU, while 11 nodes used a GPU"));
}

TEST_F(FleetTest, MissesACardThatFellOffTheBus) {
  for (Result& node : std::span(nodes_).subspan(1)) {
    gpuvet::Run second_card = node.runs.front();
    second_card.label = "cublas:1";
    node.runs.push_back(second_card);
  }
  EXPECT_TRUE(contains(examine().out, "n0: the number of devices for cublas is 1, where 11 of 12"));
}

TEST_F(FleetTest, OfTwoHasNoUsualVersion) {
  nodes_.resize(2);
  card(0).device_stack.stack.kernel_driver = "0.9";
  EXPECT_EQ(named(), "differs n0, differs n1");
}

TEST_F(FleetTest, NamesDeadAndSilentNodesAndGoesPastABadFile) {
  nodes_[0].runs.clear();
  nodes_[0].unusable = {{{"cublas"}, true, {diagnostic_code::no_device, "the driver sees no GPU"}}};
  write_file_atomically(path("fleet/cut/result.json"), "{\"context\": ");
  write_file_atomically(path("fleet/expected.txt"), "n0\nn1\ncut\n");
  EXPECT_EQ(named(), "missing cut, unusable n0");
  const Output output = examine();
  EXPECT_EQ(output.code, 3);
  EXPECT_TRUE(contains(output.out, "fleet/cut/result.json is not a usable result"));
}

TEST_F(FleetTest, WithOnlyABadFileIsNoPass) {
  write_file_atomically(path("fleet/empty.json"), "");
  EXPECT_EQ(examine().code, 2);
  EXPECT_EQ(run("mkdir none && gpuvet fleet none").code, 2);
  EXPECT_EQ(examine("--expect nowhere.txt").code, 2);
}

TEST_F(FleetTest, KnowsANodeByItsVariable) {
  run("GPUVET_NODE=rack1 gpuvet conform --target eigen --filter device --out one.json");
  EXPECT_EQ(result_in("one.json").context.host_name, "rack1");
}

TEST_F(FleetTest, ReadsItsRosterAsPeopleSaveIt) {
  const auto read = [&](const std::string& text) {
    write_file_atomically(path("roster"), text);
    return fleet::read_roster(path("roster"));
  };
  const std::set<std::string> three{"a", "b", "c"};
  EXPECT_EQ(read("\xef\xbb\xbf# rack 1\r\na, b # new\r\n\r\n\"c\";a"), three);
  EXPECT_EQ(read(std::string("\xff\xfe"
                             "a\0\n\0b\0\t\0c\0",
                             12)),
            three);
  EXPECT_TRUE(contains(usage_error_of([&] { read("a\ngpu[1-4]"); }), "line 2: 'gpu[1-4]' is a"));
  EXPECT_TRUE(contains(usage_error_of([&] { read("\n"); }), "it names no node"));
  EXPECT_EQ(fleet::missing_nodes({"A", "b.site", "c.one", "d"}, {"a.site", "b", "c.two"}),
            (std::vector<std::string>{"c.one", "d"}));
}

TEST(PeerTimes, RarelyCallAHealthyDeviceSlow) {
  std::mt19937_64 random(1);
  std::lognormal_distribution noise(0.0, 0.1);
  for (const int devices : {3, 4, 8, 40}) {
    int alarms = 0;
    for (int attempt = 0; attempt < 300; ++attempt) {
      fleet::PeerTimes times;
      for (int device = 0; device < devices; ++device) {
        times.add("n", sample_run("cublas", {noise(random)}));
      }
      const auto judgement = times.judge(5, 0.01 / static_cast<double>(times.judgements()));
      ASSERT_EQ(judgement.group.judged, devices);
      alarms += judgement.slow.empty() ? 0 : 1;
    }
    EXPECT_LE(alarms, 6) << "of 300 fleets of " << devices;
  }
}

}  // namespace
}  // namespace gpuvet::test
