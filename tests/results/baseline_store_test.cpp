#include "results/store/baseline_store.h"

#include <csignal>

#include "results/compare/comparison.h"
#include "results/format/result_file.h"
#include "tests/support/programs.h"
#include "tests/support/sample_results.h"

namespace gpuvet::test {
namespace {

class Baselines : public ProgramTest {
 protected:
  static gpuvet::Run on(const std::string& uuid, const std::string& driver) {
    gpuvet::Run run = sample_run();
    run.device_stack.device.uuid = uuid;
    run.device_stack.stack.kernel_driver = driver;
    return run;
  }
  std::string driver_found_for(const std::string& uuid) const {
    return store_.find(on(uuid, "new")).value().run().device_stack.stack.kernel_driver;
  }

  BaselineStore store_{path("store")};
};

TEST_F(Baselines, TheSameCardWinsAndThenTheLastSaved) {
  for (const gpuvet::Run& run : {on("a", "9"), on("a", "1"), on("b", "5")}) {
    store_.save(sample_result({run}));
  }
  EXPECT_EQ(driver_found_for("a"), "1");
  EXPECT_EQ(driver_found_for("unseen"), "5");
  EXPECT_EQ(store_.list().size(), 3);
  EXPECT_EQ(current_only(store_.list()).size(), 2);
}

TEST_F(Baselines, EachSweepHasItsOwn) {
  const Result gemm = sample_result({sample_run("cublas"), sample_run("tile-cuda")});
  Result driver = sample_result({sample_run("tile-cuda")});
  driver.settings.sweep = "driver";
  driver.runs.at(0).measurements.at(0).check.id = "driver/copy";
  store_.save(gemm);
  store_.save(driver);
  EXPECT_EQ(current_only(store_.list()).size(), 3);
  EXPECT_EQ(store_.find(gemm.runs.at(1)).value().run(), gemm.runs.at(1));
  EXPECT_EQ(store_.find(gemm.runs.at(1), "driver").value().run(), driver.runs.at(0));
  EXPECT_EQ(store_.saved_with(store_.last_saved_like(gemm).value()).size(), 1);
  EXPECT_TRUE(compare({gemm}, driver, {}).lost_runs.empty());
}

TEST_F(Baselines, AnotherModelOrTargetNeverMatches) {
  store_.save(sample_result());
  gpuvet::Run other_model = sample_run();
  other_model.device_stack.device.name = "Other GPU";
  EXPECT_FALSE(store_.find(other_model).has_value());
  EXPECT_FALSE(store_.find(sample_run("rocblas")).has_value());
}

TEST_F(Baselines, SavingAgainLosesNothing) {
  const Result result = sample_result({sample_run("cublas"), sample_run("clblast")});
  store_.save(result);
  store_.save(result);
  ASSERT_EQ(store_.list().size(), 4);
  EXPECT_EQ(read_result(store_.list().back().path).runs.at(0), result.runs[0]);
}

TEST_F(Baselines, ADevicesNameCannotLeaveTheStore) {
  gpuvet::Run run = sample_run();
  run.device_stack.device.name = "../../Evil GPU/..";
  EXPECT_EQ(store_.save(sample_result({run})).at(0).path.parent_path(),
            path("store/evil-gpu/cublas/1.0-exampleblas-2.0"));
}

TEST_F(Baselines, SimulatedOnesNeverMeetRealOnes) {
  Result simulated = sample_result();
  simulated.simulated = true;
  EXPECT_THROW(store_.save(simulated), UsageError);
  EXPECT_THROW(store_.save(sample_result({})), UsageError);
  EXPECT_FALSE(fs::exists(path("store")));

  const BaselineStore simulated_store(path("store"), true);
  simulated_store.save(simulated);
  EXPECT_TRUE(simulated_store.find(sample_run()));
  EXPECT_FALSE(store_.find(sample_run()));
  EXPECT_TRUE(store_.list().empty());
  EXPECT_THROW(simulated_store.save(sample_result()), UsageError);
}

TEST_F(Baselines, OnlyARunThatLackedABaselineIsSavedWithoutPassing) {
  const auto may_save = [](const std::function<void(Result&)>& change) {
    Result result = sample_result();
    change(result);
    return reason_not_to_save(result).empty();
  };
  const auto concluded = [](Cause cause) {
    return [=](Result& result) { result.conclusion = to_conclusion(decide({{cause, "why"}}, "")); };
  };
  EXPECT_TRUE(may_save([](Result&) {}));
  EXPECT_TRUE(may_save(concluded(Cause::no_baseline)));
  EXPECT_TRUE(may_save(concluded(Cause::not_comparable)));
  EXPECT_FALSE(may_save(concluded(Cause::regression)));
  EXPECT_FALSE(may_save(concluded(Cause::unclear)));
  EXPECT_FALSE(may_save([](Result& r) { r.conclusion = {1, "from an earlier release"}; }));
  EXPECT_FALSE(may_save([](Result& r) { r.runs[0].cases[0].outcome = Outcome::failed; }));
  EXPECT_FALSE(may_save([](Result& r) { r.incomplete = "stopped by SIGINT"; }));
  EXPECT_FALSE(may_save([](Result& r) { r.unusable = {{{"cublas"}, true}}; }));
  EXPECT_FALSE(may_save([](Result& r) { r.runs[0].measurements[0].samples[0].flags = {"busy"}; }));
}

TEST_F(Baselines, ASaveThatFailsOrIsKilledLeavesNone) {
  const Result result = sample_result({sample_run("cublas"), sample_run("rocblas")});
  write_file_atomically(path("store/example-gpu/rocblas"), "a file where a folder belongs");
  EXPECT_TRUE(contains(usage_error_of([&] { store_.save(result); }), "nothing was saved"));
  EXPECT_TRUE(store_.list().empty());

  Result large = result;
  large.runs[1].target.name = "blis";
  large.runs[1].notes = {std::string(300'000, 'x')};
  write_result(path("large.json"), large);
  EXPECT_EQ(run("ulimit -f 250; gpuvet baseline save large.json --baselines store").code,
            128 + SIGXFSZ);
  EXPECT_EQ(run("ls store/example-gpu/cublas/*/*.json | wc -l").out, "1\n");
  EXPECT_TRUE(store_.list().empty());
}

TEST_F(Baselines, SupersededOnesAreNotRead) {
  const Result result = sample_result({sample_run("cublas"), sample_run("rocblas")});
  for (const Baseline& superseded : store_.save(result)) {
    write_file_atomically(superseded.path, "unreadable");
  }
  store_.save(result);
  const Baseline found = store_.find(result.runs[1]).value();
  EXPECT_EQ(found.run(), result.runs[1]);
  EXPECT_EQ(store_.saved_with(found).size(), 1);
}

TEST_F(Baselines, ThoseOfTheFirstReleaseAreFoundWithTheirSiblings) {
  const BaselineStore shipped(source_folder() / "results/baselines");
  const Baseline oldest = shipped.list().back();
  Result whole = read_result(oldest.path);
  EXPECT_EQ(shipped.find(oldest.run()).value().result, whole);
  EXPECT_EQ(shipped.saved_with(oldest).size(), 4);
  whole.runs[0].cases.clear();
  whole.runs[0].measurements.clear();
  EXPECT_EQ(oldest.result, whole);
}

TEST_F(Baselines, AnotherCardMustHaveTheSameSetup) {
  const auto set_up = [](const std::string& uuid, const std::string& driver,
                         const DeviceSetup& setup) {
    gpuvet::Run run = on(uuid, driver);
    run.setup = setup;
    return run;
  };
  const auto found_for = [&](const std::string& uuid, const DeviceSetup& setup) -> std::string {
    const std::optional<Baseline> baseline = store_.find(set_up(uuid, "new", setup));
    return baseline ? baseline->run().device_stack.stack.kernel_driver : "none";
  };
  store_.save(sample_result({set_up("a", "1", {true, "", 700'000})}));
  store_.save(sample_result({set_up("b", "2", {true, "", 350'000})}));
  EXPECT_EQ(found_for("c", {false, "", 700'000}), "1");
  EXPECT_EQ(found_for("c", {true, "", 500'000}), "none");
  EXPECT_EQ(found_for("c", {true, "1g.10gb", 700'000}), "none");
  store_.save(sample_result({set_up("a", "3", {true, "", 350'000})}));
  EXPECT_EQ(found_for("a", {true, "", 700'000}), "3");
}

TEST_F(Baselines, DifferentHardwareMatchesOnlyOnTheSameCard) {
  gpuvet::Run saved = on("a", "1");
  saved.device_stack.device.architecture = "gfx942:xnack-";
  saved.device_stack.device.multiprocessors = 304;
  saved.setup = {.compute_partition = "SPX", .memory_partition = "NPS1"};
  store_.save(sample_result({saved}));
  const auto is_found = [&](const std::function<void(DeviceInfo&, DeviceSetup&)>& change) {
    gpuvet::Run now = saved;
    change(now.device_stack.device, now.setup);
    EXPECT_TRUE(store_.find(now));
    now.device_stack.device.uuid = "b";
    return store_.find(now).has_value();
  };
  EXPECT_FALSE(is_found([](auto& device, auto&) { device.architecture = "gfx950"; }));
  EXPECT_FALSE(is_found([](auto& device, auto&) { device.multiprocessors = 228; }));
  EXPECT_FALSE(is_found([](auto& device, auto&) { device.memory_bytes /= 2; }));
  EXPECT_FALSE(is_found([](auto&, auto& setup) { setup.compute_partition = "CPX"; }));
  EXPECT_FALSE(is_found([](auto&, auto& setup) { setup.memory_partition = "NPS4"; }));
  EXPECT_TRUE(is_found([](auto& device, auto&) { device.architecture = "gfx942:xnack+"; }));
  EXPECT_TRUE(is_found([](auto& device, auto&) { device.memory_bytes -= 64 << 20; }));
  EXPECT_TRUE(is_found([](auto& device, auto& setup) {
    device = {.kind = DeviceKind::gpu, .name = device.name};
    setup = {};
  }));
}

}  // namespace
}  // namespace gpuvet::test
