// The rules for ggml's family of targets, on made-up catalogs and probes.

#include "runner/survey/family.h"

#include "core/text/text.h"
#include "model/device/pci_vendor.h"
#include "model/result/hardware.h"
#include "results/compare/comparison.h"
#include "results/sequences.h"
#include "results/store/baseline_store.h"
#include "results/store/history.h"
#include "results/workload/coverage.h"
#include "runner/health/card_choice.h"
#include "runner/sides.h"
#include "tests/support/programs.h"
#include "tests/support/sample_results.h"

namespace gpuvet::test {
namespace {

std::vector<CatalogEntry> catalog_with_ggml(bool has_gpu = false) {
  const auto backend = [&](const char* name, Platform platform) {
    return CatalogEntry{.name = name,
                        .platform = platform,
                        .only_when_named = true,
                        .gpu_present = has_gpu && platform == Platform::vulkan,
                        .runs_layers = true};
  };
  CatalogEntry family = backend("ggml", Platform::cpu);
  family.is_family = true;
  return {{"cublas", Platform::cuda},
          {"eigen", Platform::cpu},
          family,
          backend("ggml-cuda", Platform::cuda),
          backend("ggml-vulkan", Platform::vulkan),
          backend("ggml-cpu", Platform::cpu)};
}

FamilyMembers install_with(const std::vector<std::string>& names) {
  return {transformed(names, [](const std::string& name) { return FamilyMember{name}; })};
}

class FamilyExpansion : public testing::Test {
 protected:
  /// A required candidate ends in '!', and one that cannot be probed has its diagnostic's code.
  std::string candidates(Cmd command, std::vector<std::string> targets) {
    config_.command = command;
    config_.targets = std::move(targets);
    const auto describe = [](const Candidate& one) {
      return to_string(one.target) + (one.required ? "!" : "") +
             (one.refusal ? ':' + one.refusal->code : "") + (one.is_informational ? "?" : "");
    };
    return join(transformed(choose_candidates(config_, catalog_,
                                              [this](const TargetSpec&) { return install_; }),
                            describe),
                " ");
  }

  RunConfig config_;
  std::vector<CatalogEntry> catalog_ = catalog_with_ggml();
  FamilyMembers install_ = install_with({"ggml-cuda", "ggml-vulkan", "ggml-cpu"});
};

TEST_F(FamilyExpansion, GivesEachBackendOnce) {
  EXPECT_EQ(candidates(Cmd::run, {"ggml@/a"}), "ggml-cuda@/a ggml-vulkan@/a ggml-cpu@/a");
  EXPECT_EQ(candidates(Cmd::run, {"ggml", "ggml-cuda", "ggml"}), "ggml-vulkan ggml-cpu ggml-cuda!");
}

TEST_F(FamilyExpansion, ReportsWhatItCannotProbe) {
  install_ = install_with({"ggml-cann", "ggml-cpu"});
  EXPECT_EQ(candidates(Cmd::run, {"ggml"}), "ggml-cann:unsupported-backend ggml-cpu");
  install_ = {.diagnostic = Diagnostic{diagnostic_code::not_found}};
  EXPECT_EQ(candidates(Cmd::run, {"ggml"}), "ggml!:not-found");
}

TEST_F(FamilyExpansion, ARequirementAppliesToTheFamilyEvenIfItLacksTheBackend) {
  install_ = install_with({"ggml-cpu"});
  config_.require = {"cuda:2"};
  EXPECT_EQ(candidates(Cmd::run, {"ggml@/a"}), "ggml-cuda@/a! ggml-cpu@/a");
  EXPECT_EQ(candidates(Cmd::run, {"ggml@/a", "cublas"}), "ggml-cpu@/a cublas!");
}

TEST_F(FamilyExpansion, RequiringVulkanAddsItsOnlyTarget) {
  config_.require = {"vulkan"};
  EXPECT_EQ(candidates(Cmd::run, {"eigen"}), "eigen! ggml-vulkan!");
  EXPECT_EQ(candidates(Cmd::run, {"ggml-cpu@/a"}), "ggml-cpu@/a! ggml-vulkan@/a!");
}

TEST_F(FamilyExpansion, APinnedDriverPutsItsBackendFirst) {
  config_.drivers.pins[Platform::vulkan] = "/lvp.json";
  EXPECT_EQ(candidates(Cmd::ab, {"ggml"}), "ggml-vulkan! ggml-cuda ggml-cpu");
  EXPECT_EQ(candidates(Cmd::run, {}), "ggml-vulkan!");
}

TEST_F(FamilyExpansion, APinnedDriverIsNeverLeftUnused) {
  install_ = install_with({"ggml-cpu"});
  config_.drivers.pins[Platform::vulkan] = "/lvp.json";
  EXPECT_EQ(candidates(Cmd::conform, {"ggml-cpu@/a"}), "ggml-cpu@/a! ggml-vulkan@/a!");
  EXPECT_TRUE(contains(usage_error_of([this] { candidates(Cmd::burn, {}); }),
                       "the only target for --vulkan-driver"));
  config_.drivers = {};
  config_.drivers.pins[Platform::cuda] = "/driver";
  EXPECT_EQ(candidates(Cmd::ab, {"ggml@/a"}), "ggml-cuda@/a! ggml-cpu@/a");
  EXPECT_EQ(candidates(Cmd::run, {"eigen"}), "eigen!");
}

TEST_F(FamilyExpansion, OnlyDoctorLooksUnaskedAndItJudgesNothingByThat) {
  catalog_ = catalog_with_ggml(true);
  EXPECT_EQ(candidates(Cmd::run, {}), "cublas eigen");
  config_.require = {"cuda"};
  EXPECT_EQ(candidates(Cmd::doctor, {}), "cublas! eigen ggml-cuda? ggml-vulkan? ggml-cpu?");
  config_.require = {"vulkan"};
  EXPECT_EQ(candidates(Cmd::doctor, {}), "cublas eigen ggml-vulkan! ggml-cuda? ggml-cpu?");
}

TEST_F(FamilyExpansion, WorkThatNeedsAGemmIsRefusedByName) {
  const auto error = [this](Cmd command, const char* target) {
    return usage_error_of([&] { candidates(command, {target}); });
  };
  EXPECT_TRUE(contains(error(Cmd::burn, "ggml"), "cannot be used for `gpuvet burn`"));
  EXPECT_TRUE(contains(error(Cmd::health, "ggml-cuda"), "cannot be used for `gpuvet health`"));
  config_.if_available = true;
  EXPECT_EQ(candidates(Cmd::health, {"ggml-cuda"}), "");
  config_ = {.sweep = "driver"};
  EXPECT_TRUE(contains(error(Cmd::bench, "ggml-cuda"), "cannot be used for `--sweep driver`"));
}

class FamilyVerdict : public testing::Test {
 protected:
  CandidateOutcome& add(Platform platform, const char* pin = "") {
    const std::string name = "ggml-" + std::string(name_of(platform));
    return outcomes_.emplace_back(
        CandidateOutcome{{{name, pin}, platform, false, false, TargetRole::family_member, true}});
  }

  static void fail(CandidateOutcome& member, Diagnostic diagnostic) {
    member.failures.push_back(
        {std::move(diagnostic), {member.candidate.platform, TargetRole::family_member}});
  }

  void add_broken(Platform platform, bool gpu_present,
                  Diagnostic diagnostic = {diagnostic_code::no_device}) {
    CandidateOutcome& member = add(platform);
    member.candidate.gpu_present = gpu_present;
    fail(member, std::move(diagnostic));
  }

  /// Each device has its vendor as its name. An empty vendor is the CPU.
  void add_working(Platform platform, const std::vector<std::string_view>& vendors,
                   const char* pin = "") {
    CandidateOutcome& member = add(platform, pin);
    for (const std::string_view vendor : vendors) {
      member.visible.push_back(
          {{static_cast<int>(member.visible.size()),
            vendor.empty() ? DeviceKind::cpu : DeviceKind::gpu, std::string(vendor)}});
    }
    const DeviceChoice choice = choose_devices(member.visible, selector_, 0);
    member.runs = transformed(choice.device_stacks, [](const DeviceStack& one) {
      return gpuvet::Run{.device_stack = one};
    });
    if (choice.diagnostic) {
      fail(member, *choice.diagnostic);
    }
  }

  void settle() {
    settle_members(outcomes_, selector_, [](const DeviceInfo& device) { return device.name; });
  }

  /// The severity of the first member's failure. It then starts a new machine.
  Severity first_severity() {
    settle();
    const ProbeFailure failure = outcomes_.front().failures.at(0);
    details_ = join(failure.diagnostic.details, "\n");
    outcomes_.clear();
    return severity_of(failure.diagnostic, failure.demand);
  }

  DeviceSelector selector_;
  std::vector<CandidateOutcome> outcomes_;
  std::string details_;
};

TEST_F(FamilyVerdict, ABackendForAbsentHardwareIsOnlyNoted) {
  add_broken(Platform::cuda, false, {diagnostic_code::not_found});
  add_working(Platform::cpu, {""});
  EXPECT_EQ(first_severity(), Severity::noted);
  EXPECT_TRUE(contains(details_, "llama.cpp would run on the CPU instead"));
}

TEST_F(FamilyVerdict, AGpuThatNoBackendDrivesIsUnavailable) {
  add_broken(Platform::vulkan, true);
  add_working(Platform::cpu, {""});
  EXPECT_EQ(first_severity(), Severity::unavailable);

  add_broken(Platform::cuda, true);
  add_working(Platform::vulkan, {pci_vendor::intel, ""});
  EXPECT_EQ(first_severity(), Severity::unavailable);

  add_broken(Platform::cuda, true);
  add_working(Platform::vulkan, {pci_vendor::nvidia}, "/another/install");
  EXPECT_EQ(first_severity(), Severity::unavailable);
}

TEST_F(FamilyVerdict, AnotherBackendMayDriveTheGpu) {
  add_broken(Platform::cuda, true);
  add_working(Platform::vulkan, {pci_vendor::nvidia});
  EXPECT_EQ(first_severity(), Severity::noted);
  EXPECT_EQ(details_, "");

  add_broken(Platform::vulkan, true);
  add_working(Platform::rocm, {pci_vendor::amd});
  EXPECT_EQ(first_severity(), Severity::noted);
}

TEST_F(FamilyVerdict, ABackendThatOllamaSkipsNeitherNeedsAGpuNorDrivesOne) {
  add_broken(Platform::vulkan, true);
  outcomes_.back().candidate.is_disabled = true;
  add_working(Platform::cpu, {""});
  EXPECT_EQ(first_severity(), Severity::noted);

  add_broken(Platform::cuda, true);
  add_working(Platform::vulkan, {pci_vendor::nvidia});
  outcomes_.back().candidate.is_disabled = true;
  EXPECT_EQ(first_severity(), Severity::unavailable);
}

TEST_F(FamilyVerdict, AnIntegratedGpuMayFailOnlyBesideACardThatWorks) {
  const auto is_excused = [this](std::string_view other, bool integrated, std::size_t required) {
    outcomes_.clear();
    add_working(Platform::vulkan, {other});
    CandidateOutcome& member = outcomes_.back();
    member.candidate.required = required > 0;
    member.required_devices = required;
    fail(member, {diagnostic_code::crashed});
    member.failures.back().on_integrated_gpu = integrated;
    settle();
    return member.failures.back().is_informational;
  };
  EXPECT_TRUE(is_excused(pci_vendor::nvidia, true, 0));
  EXPECT_TRUE(is_excused(pci_vendor::nvidia, true, 1));
  EXPECT_FALSE(is_excused(pci_vendor::nvidia, true, 2));
  EXPECT_FALSE(is_excused(pci_vendor::nvidia, false, 0));
  EXPECT_FALSE(is_excused("", true, 0));
}

TEST_F(FamilyVerdict, ABrokenFileOfTheInstallFailsWithNoGpuToo) {
  const auto severity = [this](Platform platform, const char* code, bool in_driver = false) {
    add_broken(platform, false, {.code = code, .in_driver = in_driver});
    return first_severity();
  };
  using namespace diagnostic_code;
  EXPECT_EQ(severity(Platform::cuda, empty_file), Severity::failed);
  EXPECT_EQ(severity(Platform::cuda, empty_file, true), Severity::noted);
  EXPECT_EQ(severity(Platform::vulkan, crashed), Severity::failed);
  EXPECT_EQ(severity(Platform::cpu, missing_dependency), Severity::failed);
  EXPECT_EQ(severity(Platform::cpu, unsupported_backend), Severity::unavailable);
}

TEST_F(FamilyVerdict, ADeviceNeedOnlyExistInOneBackend) {
  for (const char* device : {"0", "1"}) {
    selector_ = DeviceSelector(device);
    outcomes_.clear();
    add_working(Platform::cuda, {pci_vendor::nvidia});
    add_working(Platform::vulkan, {pci_vendor::nvidia, pci_vendor::intel});
    add_working(Platform::cpu, {""});
    settle();
    for (const CandidateOutcome& outcome : outcomes_) {
      EXPECT_TRUE(outcome.failures.empty()) << device;
    }
    EXPECT_EQ(outcomes_[1].runs.size(), 1);
    EXPECT_TRUE(outcomes_[2].runs.empty()) << device;
  }
  selector_ = DeviceSelector("2");
  outcomes_.clear();
  add_working(Platform::cuda, {pci_vendor::nvidia});
  EXPECT_EQ(first_severity(), Severity::unavailable);
}

gpuvet::Run ggml_run(const char* name, GgmlRole role = GgmlRole::gpu) {
  gpuvet::Run run = sample_run(name);
  run.ggml_role = role;
  run.device_stack.device.kind = role == GgmlRole::gpu ? DeviceKind::gpu : DeviceKind::cpu;
  return run;
}

gpuvet::Run run_on_lavapipe(const std::string& llvm) {
  gpuvet::Run run = ggml_run("ggml-vulkan");
  run.device_stack.device = {.name = "llvmpipe (LLVM " + llvm + ", 256 bits)"};
  return run;
}

TEST(GgmlResults, ANewLlvmIsNotNewHardware) {
  const TemporaryFolder folder;
  const BaselineStore store(folder.path(), false);
  const Result before = sample_result({run_on_lavapipe("15.0.6")});
  Result after = sample_result({run_on_lavapipe("23.1.0")});
  after.context.date = "2026-02-01T00:00:00.000000Z";
  store.save(before);
  EXPECT_TRUE(store.find(after.runs[0], ""));
  EXPECT_EQ(series_by_card({before, after}).size(), 1);
  EXPECT_EQ(model_name(after.runs[0]), "llvmpipe (256 bits)");
}

TEST(GgmlResults, ABackendThatANewerInstallLacksIsLost) {
  Result before = sample_result({sample_run("ggml-vulkan"), sample_run("ggml-cpu")});
  Result after = sample_result({sample_run("ggml-cpu")});
  before.settings.targets = {"ggml@/old"};
  after.settings.targets = {"ggml@/new"};
  EXPECT_EQ(compare({before}, after, {}).lost_runs,
            std::vector<std::string>{"ggml-vulkan: absent from the new result"});
}

TEST(GgmlResults, TheHeadlineSaysWhatWasDeclinedAndWhatDidNotLoad) {
  gpuvet::Run run = ggml_run("ggml-cpu", GgmlRole::cpu);
  run.cases[0].problems_left_out = 3;
  run.cases.push_back(skipped_case("other", SkipReason::declined, "declined"));
  Result result = sample_result({run});
  result.unusable = {{.target = {"ggml-cuda"},
                      .diagnostic = {diagnostic_code::crashed},
                      .informational = true,
                      .ggml_role = GgmlRole::gpu,
                      .leaves_only_cpu = true}};
  const Verdict verdict = verdict_of(result);
  EXPECT_EQ(verdict.code, ExitCode::ok);
  EXPECT_TRUE(contains(verdict.reason,
                       "; ggml-cpu declined calls in 2 checks; ggml-cuda is unusable, so "
                       "llama.cpp would run on the CPU instead"));
}

TEST(GgmlResults, NoBackendSharesTheWorkOfAGpuBackend) {
  const auto groups = [](std::vector<gpuvet::Run> runs) {
    const Result result = sample_result(std::move(runs));
    return transformed(runs_by_device(result), [](const auto& group) {
      return join(transformed(group, [](const gpuvet::Run* run) { return run->target.name; }), " ");
    });
  };
  using Groups = std::vector<std::string>;
  EXPECT_EQ(groups({run_on_lavapipe("15.0.6"), ggml_run("ggml-cpu", GgmlRole::cpu),
                    ggml_run("ggml-blas", GgmlRole::blas)}),
            (Groups{"ggml-vulkan", "ggml-cpu ggml-blas"}));
  EXPECT_EQ(groups({ggml_run("ggml-cuda"), ggml_run("ggml-vulkan"), sample_run("cublas")}),
            (Groups{"ggml-cuda cublas", "ggml-vulkan cublas"}));
}

TEST(GgmlResults, AComparisonNamesItsBackendAndUsesItsPin) {
  Result side = sample_result({ggml_run("ggml-cpu", GgmlRole::cpu)});
  side.settings.command = Cmd::ab;
  side.runs[0].from_family = true;
  EXPECT_TRUE(contains(verdict_of(side).reason, "; compared ggml-cpu"));
  EXPECT_NO_THROW(check_comparable({side, side}));
  side.settings.drivers.pins[Platform::vulkan] = "/lvp.json";
  EXPECT_TRUE(
      contains(usage_error_of([&] { check_comparable({side, side}); }), "uses no Vulkan driver"));
}

TEST(GgmlResults, AFamilyIsNotComparedOnTheCpuBecauseItsGpuBackendIsUnusable) {
  const auto side_on = [](gpuvet::Run run) {
    run.from_family = true;
    Result result = sample_result({run});
    result.unusable = {{.target = {"ggml-cuda"},
                        .diagnostic = {diagnostic_code::no_device},
                        .ggml_role = GgmlRole::gpu}};
    return keep_one_run(result);
  };
  EXPECT_EQ(side_on(ggml_run("ggml-vulkan")).runs.size(), 1);
  const Result on_cpu = side_on(ggml_run("ggml-cpu", GgmlRole::cpu));
  EXPECT_TRUE(on_cpu.runs.empty());
  EXPECT_EQ(verdict_of(on_cpu).code, ExitCode::unavailable);
  EXPECT_TRUE(contains(on_cpu.unusable.at(0).diagnostic.cause, "name ggml-cpu"));
}

TEST(GgmlResults, OneCardUnderTwoBackendsIsOneGpuAndGetsNoHealthLoad) {
  std::vector<gpuvet::Run> runs{sample_run("ggml-cuda"), sample_run("ggml-vulkan")};
  runs[1].device_stack.device.name += " (NVK GH100)";
  runs[0].device_stack.device.pci_address = runs[1].device_stack.device.pci_address =
      "0000:3b:00.0";
  EXPECT_EQ(count_gpus(runs), 1);
  EXPECT_TRUE(runs_to_check(runs, catalog_with_ggml()).empty());
  runs.push_back(sample_run("cublas"));
  EXPECT_EQ(runs_to_check(runs, catalog_with_ggml()), std::vector{&runs[2]});
}

}  // namespace
}  // namespace gpuvet::test
