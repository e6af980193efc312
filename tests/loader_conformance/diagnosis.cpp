#include "tests/loader_conformance/diagnosis.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/os/child_process.h"
#include "core/text/text.h"
#include "results/format/result_file.h"
#include "results/terminal/doctor_text.h"

namespace gpuvet::test {
namespace {

constexpr const char* shell_prelude = R"(
set -e
ulimit -c 0
R=$GPUVET_SIM_ROOT
cd "$R"
printf %s "$R" >"$OUT/root"
put() { to=$1; shift; mkdir -p "$to"; for file; do cp "$SIM/$file" "$to/"; done; }
move() { to=$1; shift; mkdir -p "$to"; for file; do mv usr/lib/$file "$to/"; done; }
driver() {
  mkdir -p "$1"
  for stem in libcuda libnvidia-ml; do
    cp "$SIM/$stem.so.1" "$1/$stem.so.$2"
    ln -sf "$stem.so.$2" "$1/$stem.so.1"
  done
}
prefer() { export LD_LIBRARY_PATH="$R/$1:$LD_LIBRARY_PATH"; }
)";

/// Drops every variable that could steer the library search or hide a device.
Environment neutral_environment(const fs::path& out) {
  Environment environment = current_environment();
  std::erase_if(environment, [](const auto& variable) {
    const std::string& name = variable.first;
    return name != "PATH" && name != "TMPDIR" && name != "LD_LIBRARY_PATH" &&
           !name.ends_with("SAN_OPTIONS");
  });
  environment["OUT"] = out;
  environment["BIN"] = install_prefix() / "bin";
  environment["SIM"] = install_prefix() / "lib/gpuvet/sim";
  environment["FIXTURES"] = install_prefix() / "lib/gpuvet/fixtures";
  return environment;
}

std::string without(std::string text, const std::string& part) {
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at)) {
    text.erase(at, part.size());
  }
  return text;
}

void expect_phrases(const std::string& text, const Phrases& phrases) {
  for (const std::string& phrase : phrases) {
    EXPECT_NE(text.find(phrase), std::string::npos) << "no \"" << phrase << "\" in:\n" << text;
  }
}

}  // namespace

std::string fault_field(const std::string& call, const std::string& action,
                        const std::string& more) {
  return fmt::format(R"("faults": [{{"call": "{}", "action": "{}"{}{}}}])", call, action,
                     more.empty() ? "" : ", ", more);
}

void Transcript::expect(int code, const Phrases& phrases) const {
  EXPECT_EQ(exit_code, code) << text;
  expect_phrases(text, phrases);
}

Transcript run_on(const SimMachine& machine, const std::string& command) {
  const TemporaryFolder out;
  const auto text_of = [&](const char* name) {
    return try_read_file(out.path() / name).value_or("");
  };
  write_file_atomically(
      out.path() / "scenario.json",
      fmt::format(R"({{"format_version": 1, "vendor": "{}"{}{}}})", machine.vendor,
                  machine.fields.empty() ? "" : ", ", machine.fields));
  write_file_atomically(out.path() / "script", fmt::format("{}{}\n{{ {}\n}} >\"$OUT/text\" 2>&1\n",
                                                           shell_prelude, machine.setup, command));
  const ExitStatus status = run_in_foreground(
      {{"sh", "-c", R"("$BIN/gpuvet" sim "$OUT/scenario.json" -- sh "$OUT/script" 2>"$OUT/log")"},
       neutral_environment(out.path())});

  const std::string log = text_of("log");
  if (!fs::exists(out.path() / "text")) {
    throw std::runtime_error("the machine could not be set up: " + log);
  }
  EXPECT_TRUE(log.find("  leak in") == std::string::npos &&
              log.find("  misuse in") == std::string::npos)
      << log;
  return {status.shell_code(), without(text_of("text"), text_of("root"))};
}

Diagnosis::Diagnosis(const SimMachine& machine, const std::string& flags) {
  Transcript doctor = run_on(machine, R"("$BIN/gpuvet" doctor --json )" + flags);
  exit_code_ = doctor.exit_code;
  while (doctor.text.starts_with('[')) {  // A slow doctor shows its progress.
    doctor.text.erase(0, first_line(doctor.text).size() + 1);
  }
  if (!doctor.text.starts_with('{')) {
    throw std::runtime_error("doctor gave no report: " + doctor.text);
  }
  result_ = parse_result(doctor.text);
}

const ApiReport& Diagnosis::api(const std::string& name) const {
  const auto report = std::ranges::find(result_.apis, name, &ApiReport::api);
  if (report == result_.apis.end()) {
    throw std::runtime_error("nothing about " + name + " in:\n" + describe_stacks(result_));
  }
  return *report;
}

void Diagnosis::expect_diagnostic(const std::string& name, const std::string& code,
                                  const Phrases& phrases) const {
  std::optional<Diagnostic> diagnostic;
  for (const UnusableTarget& unusable : result_.unusable) {
    if (name == "target " + unusable.target.name) {
      diagnostic = unusable.diagnostic;
    }
  }
  diagnostic = name.starts_with("target ") ? diagnostic : api(name).diagnostic;
  if (!diagnostic) {
    FAIL() << name << " has no problem in:\n" << describe_stacks(result_);
  }
  const std::string text = explain(name, *diagnostic);
  EXPECT_EQ(diagnostic->code, code) << text;
  EXPECT_NE(diagnostic->fix, "") << text;
  expect_phrases(text, phrases);
}

void Diagnosis::expect_loaded(const std::string& name, const std::string& path,
                              const std::string& origin) const {
  const ApiReport& report = api(name);
  EXPECT_TRUE(!report.diagnostic && report.library.path == path &&
              report.library.origin.starts_with(origin))
      << name << " is not " << path << " from " << origin << " in:\n"
      << describe_stacks(result_);
}

void Diagnosis::expect_usable(const std::string& label, const Phrases& paths) const {
  const auto run = std::ranges::find(result_.runs, label, &Run::label);
  ASSERT_NE(run, result_.runs.end()) << label << " is not usable in:\n" << describe_stacks(result_);
  for (const std::string& path : paths) {
    EXPECT_EQ(std::ranges::count(run->device_stack.stack.libraries, path, &LibraryInfo::path), 1)
        << label << " does not use " << path << " in:\n"
        << describe_stacks(result_);
  }
}

}  // namespace gpuvet::test
