#include "tests/sim/support/simulation.h"

#include <cstdlib>
#include <fstream>

#include "core/os/shared_library.h"
#include "core/text/text.h"

namespace gpuvet::sim {
namespace {

constexpr const char* inner_variable = "GPUVET_SIM_TEST_INNER";

Transcript transcribe(Command command, const fs::path& scratch) {
  // Sharding and repeats are for the outer run alone.
  std::erase_if(command.environment,
                [](const auto& variable) { return variable.first.starts_with("GTEST_"); });
  command.environment[inner_variable] = "1";
  command.environment["TMPDIR"] = scratch;  // A launcher that is killed leaves its root behind.

  ChildProcess child(command);
  auto event = child.wait(Seconds(60));
  EXPECT_NE(event, ChildProcess::Event::timed_out) << "it hung without calling expect_hang";
  if (event == ChildProcess::Event::line) {
    event = child.wait(Seconds(0.2));
  }
  child.kill();
  return {child.status().shell_code(), child.output(), event == ChildProcess::Event::timed_out};
}

}  // namespace

testing::AssertionResult Transcript::contains(const std::string& text) const {
  return testing::AssertionResult(output.find(text) != std::string::npos)
         << "looked for '" << text << "' in:\n"
         << output;
}

Transcript launch(const std::vector<std::string>& arguments) {
  Command command{.arguments = arguments};
  command.arguments.insert(command.arguments.begin(), GPUVET_SIM_LAUNCHER);
  const TemporaryFolder scratch;
  Transcript run = transcribe(command, scratch.path());
  EXPECT_TRUE(list_folder(scratch.path()).empty()) << "the root was left behind";
  return run;
}

std::string scenario_text(const std::string& vendor, const std::string& fields) {
  return R"({"format_version": 1, "vendor": ")" + vendor + '"' + (fields.empty() ? "" : ", ") +
         fields + '}';
}

bool is_rerun() {
  return std::getenv(inner_variable) != nullptr;
}

Transcript rerun(const std::function<Command(const fs::path&)>& prepare,
                 const std::function<void()>& body) {
  if (is_rerun()) {
    body();
    std::exit(testing::Test::HasFailure() ? 1 : 0);
  }
  const TemporaryFolder scratch;
  Command command = prepare(scratch.path());
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  command.arguments.push_back(fs::read_symlink("/proc/self/exe"));
  command.arguments.push_back(std::string("--gtest_filter=") + test.test_suite_name() + '.' +
                              test.name());
  return transcribe(command, scratch.path());
}

Transcript simulate(const std::string& scenario, const std::function<void()>& body) {
  const auto prepare = [&](const fs::path& scratch) {
    const fs::path file = scratch / "scenario.json";
    std::ofstream(file) << scenario;
    return Command{.arguments = {GPUVET_SIM_LAUNCHER, file, "--"}};
  };
  return rerun(prepare, body);
}

Transcript simulate_named(const std::string& name, const std::function<void()>& body) {
  return rerun(
      [&](const fs::path&) { return Command{.arguments = {GPUVET_SIM_LAUNCHER, name, "--"}}; },
      body);
}

fs::path staged(const std::string& file) {
  return fs::path(value_of(current_environment(), sim_root_variable)) / "usr/lib" / file;
}

std::string shipped_library(const std::string& file) {
  return GPUVET_SIM_LIBRARIES "/" + file;
}

void expect_hang() {
  Descriptor(ChildProcess::channel_descriptor).write_all("about to hang\n");
}

void expect_misuses(const Transcript& run, const std::vector<std::string>& misuses) {
  EXPECT_EQ(run.status, 0) << run.output;
  EXPECT_TRUE(run.contains("sim: 1 process used the simulated libraries: 0 leaks, " +
                           count_of(misuses.size(), "misuse") + '\n'));
  for (const std::string& misuse : misuses) {
    EXPECT_TRUE(run.contains(misuse));
  }
}

void expect_leaks(const Transcript& run, const std::vector<std::string>& leaks) {
  EXPECT_EQ(run.status, 0) << run.output;
  EXPECT_TRUE(run.contains(": " + count_of(leaks.size(), "leak") + ", 0 misuses\n"));
  for (const std::string& leak : leaks) {
    EXPECT_TRUE(run.contains("): " + leak));
  }
}

void* find_function(const std::string& library, const std::string& name) {
  try {
    return SharedLibrary(library).symbol(name.c_str());
  } catch (const SharedLibrary::OpenError&) {
    return nullptr;
  }
}

}  // namespace gpuvet::sim
