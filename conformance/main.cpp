#include <algorithm>
#include <cstdlib>
#include <iostream>

#include <fmt/format.h>

#include "conformance/gemm/custom_suite.h"
#include "conformance/gemm/trial_cases.h"
#include "conformance/harness/channel_listener.h"
#include "conformance/harness/direct_log.h"
#include "conformance/harness/exit_code.h"
#include "core/lists.h"
#include "core/os/crash_handler.h"
#include "core/text/text.h"
#include "core/text/wildcard.h"
#include "worker/registry.h"
#include "worker/worker_main.h"

namespace gpuvet::conformance {
namespace {

/// The suites that need no working target start with this. The one of this very name is about the
/// target's libraries.
constexpr std::string_view loader_suite = "loader";

/// These test gpuvet's own loaders, whatever the target, so they run only when asked for by name.
constexpr std::string_view machine_suites = "loader_";

/// The suites that do not apply to a target. It has no such cases, not even skipped ones.
std::vector<std::string> foreign_suites(const Target& target) {
  std::vector<std::string> suites;
  if (!target.own_kernels) {
    suites.emplace_back("own_kernels");
  }
  if (!target.is_lt) {
    suites.emplace_back("algorithms");
  }
  return suites;
}

/// CTest lists every skipped test, so it gets none for a suite that cannot apply.
bool has_ctest_test(const Target& target, const std::string& suite) {
  const bool has_driver_api = descriptor_of(target.platform).loads_images();
  return std::ranges::count(foreign_suites(target), suite) == 0 &&
         (has_driver_api || suite != "driver");
}

const testing::UnitTest& unit_test() {
  return *testing::UnitTest::GetInstance();
}

std::vector<const testing::TestInfo*> all_tests() {
  std::vector<const testing::TestInfo*> tests;
  for (int s = 0; s < unit_test().total_test_suite_count(); ++s) {
    const testing::TestSuite& suite = *unit_test().GetTestSuite(s);
    for (int t = 0; t < suite.total_test_count(); ++t) {
      tests.push_back(suite.GetTestInfo(t));
    }
  }
  return tests;
}

std::vector<std::string> all_ids() {
  std::vector<std::string> ids;
  for (const testing::TestInfo* test : all_tests()) {
    ids.push_back(id_of(*test));
  }
  return ids;
}

std::string suite_of(const std::string& id) {
  return id.substr(0, id.find('.'));
}

/// Every target; or those that GPUVET_TARGET names, and those of a required platform that it omits.
std::vector<TargetSpec> ctest_targets(const std::vector<Requirement>& requirements) {
  std::vector<TargetSpec> named;
  for (const std::string& text : targets_in_environment()) {
    named.push_back(parse_target(text, target_names()));
  }
  std::vector<TargetSpec> targets = named;
  const auto platform_of = [](const TargetSpec& spec) { return target_named(spec.name).platform; };
  for (const Target& target : all_targets()) {
    const bool omitted = required_devices(requirements, target.platform) > 0 &&
                         std::ranges::count(named, target.platform, platform_of) == 0;
    if (!target.only_when_named && (named.empty() || omitted)) {
      targets.push_back({target.name});
    }
  }
  return targets;
}

/// A line for each CTest test: the suite and, if it has a target, whether that may be absent, and
/// its name.
void list_suites(const std::vector<Requirement>& requirements) {
  std::vector<std::string> suites;
  for (const std::string& id : all_ids()) {
    append_new(suites, suite_of(id));
  }
  std::erase_if(suites, [](const std::string& suite) {
    if (suite.starts_with(machine_suites)) {
      std::cout << suite << '\n';
    }
    return suite.starts_with(loader_suite);
  });
  const bool any_named = !targets_in_environment().empty();
  for (const TargetSpec& spec : ctest_targets(requirements)) {
    const auto print = [&](std::string_view suite) {
      std::cout << fmt::format("{} {} {}\n", suite, any_named ? "required" : "optional",
                               to_string(spec));
    };
    if (!target_named(spec.name).libraries.empty()) {
      print(loader_suite);
    }
    for (const std::string& suite : suites) {
      if (has_ctest_test(target_named(spec.name), suite)) {
        print(suite);
      }
    }
  }
}

void leave_out_foreign_suites_unless_named(const Worker& worker) {
  const auto leave_out = [&](std::string_view prefix) {
    std::string& filter = testing::GTEST_FLAG(filter);
    if (worker.options().suite.empty() && filter.find(prefix) == std::string::npos &&
        !testing::GTEST_FLAG(list_tests)) {
      filter += fmt::format("{}{}*", filter.find('-') == std::string::npos ? '-' : ':', prefix);
    }
  };
  leave_out(machine_suites);
  std::ranges::for_each(foreign_suites(worker.target()), leave_out);
}

/// The cases that --suite and GoogleTest's filter both allow.
std::vector<std::string> selected_ids(const WorkerOptions& options) {
  std::vector<std::string> ids = all_ids();
  std::erase_if(ids, [&](const std::string& id) {
    return !(options.suite.empty() || suite_of(id) == options.suite) ||
           !matches_filter(testing::GTEST_FLAG(filter), id);
  });
  return ids;
}

/// GoogleTest prints its filter, so the ids are spelled out only where no pattern will do.
void restrict_filter_to(const std::vector<std::string>& ids, const WorkerOptions& options) {
  std::string& filter = testing::GTEST_FLAG(filter);
  if (!options.resume_after.empty() || !options.skip.empty() ||
      (!options.suite.empty() && filter != "*")) {
    filter = join(ids, ":");
  } else if (!options.suite.empty()) {
    filter = options.suite + ".*";
  }
}

ExitCode run_cases() {
  subject.results.clear();
  const bool has_failure = RUN_ALL_TESTS() != 0;
  if (!subject.worker->is_supervised()) {
    print_totals();
  }
  return has_failure ? ExitCode::finding
                     : exit_code_of(subject.results, subject.worker->options().if_available);
}

void speak_last_words() {
  const std::string replay = take_trial_in_flight();
  if (!subject.worker->is_supervised()) {
    print_death(replay);
  } else if (!replay.empty()) {
    send_in_flight(replay);
  }
}

ExitCode run_on_each_device(Worker& worker) {
  std::vector<ExitCode> codes;
  for (const DeviceStack& device_stack : worker.load()) {
    const std::unique_ptr<GemmContext> engine = worker.open(device_stack);
    subject.engine = engine.get();
    subject.device_stack = &device_stack;
    const std::vector<Waiver>& waivers = worker.options().waivers;
    subject.waivers = worker.is_supervised()
                          ? waivers
                          : waivers_for(waivers, worker.target().name, device_stack, utc_today());
    codes.push_back(run_cases());
    subject.engine = nullptr;
    worker.announce_release();
    subject.operands.reset();
  }
  for (const ExitCode code : {ExitCode::finding, ExitCode::incomplete, ExitCode::ok}) {
    if (std::ranges::count(codes, code) > 0) {
      return code;
    }
  }
  return ExitCode::skipped;
}

ExitCode run(Worker& worker) {
  subject.worker = &worker;
  std::vector<std::string> words = worker.options().framework_arguments;
  std::vector<char*> argv = to_argv(words);
  int argc = static_cast<int>(words.size());
  testing::InitGoogleTest(&argc, argv.data());
  if (argc > 1) {
    throw UsageError(fmt::format("GoogleTest does not know '{}'", argv[1]));
  }
  add_custom_cases(worker.options(), testing::GTEST_FLAG(filter));
  if (worker.options().list) {
    list_suites(worker.options().requirements);
    return ExitCode::ok;
  }

  leave_out_foreign_suites_unless_named(worker);
  const std::vector<std::string> ids = worker.plan(selected_ids(worker.options()));
  if (ids.empty()) {
    if (worker.is_supervised()) {
      return ExitCode::ok;  // It sees the empty plan.
    }
    throw UsageError("no case matches; --gtest_list_tests shows them");
  }
  restrict_filter_to(ids, worker.options());
  if (testing::GTEST_FLAG(list_tests)) {
    return static_cast<ExitCode>(RUN_ALL_TESTS());
  }

  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  listeners.Append(new ChannelListener);
  // GoogleTest would print each case that a finding has. Under a supervisor, what is printed is the
  // libraries' alone.
  if (worker.is_supervised() || testing::GTEST_FLAG(brief)) {
    delete listeners.Release(listeners.default_result_printer());
  }
  set_last_words(speak_last_words);
  std::atexit([] {
    if (!subject.running.id.empty()) {  // A library has called exit().
      speak_last_words();
    }
  });
  const bool needs_device =
      std::ranges::any_of(ids, [](const std::string& id) { return !id.starts_with(loader_suite); });
  return needs_device ? run_on_each_device(worker) : run_cases();
}

}  // namespace
}  // namespace gpuvet::conformance

int main(int argc, char** argv) {
  return gpuvet::worker_main(gpuvet::Role::conformance, argc, argv, gpuvet::conformance::run);
}
