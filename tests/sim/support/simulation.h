#pragma once

#include <functional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "core/os/child_process.h"

namespace gpuvet::sim {

struct Transcript {
  int status = 0;
  std::string output;  // stdout and stderr.
  bool timed_out = false;

  testing::AssertionResult contains(const std::string& text) const;
};

/// Runs the launcher.
Transcript launch(const std::vector<std::string>& arguments);

/// Returns a scenario's JSON text, with `fields` after the two required ones.
std::string scenario_text(const std::string& vendor, const std::string& fields = "");

/// The libraries keep their state for the life of a process, so this reruns the current test under
/// the launcher, where it calls `body` and exits. A test may call it only once. After
/// `expect_hang`, the run is killed and marked as timed out unless it finishes at once.
Transcript simulate(const std::string& scenario, const std::function<void()>& body);

/// Like `simulate`, on a shipped scenario.
Transcript simulate_named(const std::string& name, const std::function<void()>& body);

/// The basis of `simulate`. `prepare` gets a scratch folder, and returns the environment and the
/// arguments that precede the test program's own.
Transcript rerun(const std::function<Command(const fs::path&)>& prepare,
                 const std::function<void()>& body);
bool is_rerun();

/// Within a body, returns the path of a file in the simulated machine's library folder.
fs::path staged(const std::string& file);
/// Returns the path of a library in the install folder.
std::string shipped_library(const std::string& file);

/// Call this from a body just before a call that should never return.
void expect_hang();

/// Expects that the body passed, and that the summary has exactly these misuses and no leaks.
void expect_misuses(const Transcript& run, const std::vector<std::string>& misuses);
inline void expect_clean(const Transcript& run) {
  expect_misuses(run, {});
}

/// Expects that the body passed, and that the summary has exactly these leaks and no misuse.
void expect_leaks(const Transcript& run, const std::vector<std::string>& leaks);

/// Null if the library or the function is missing.
void* find_function(const std::string& library, const std::string& name);

template <class Result = int, class... Arguments>
Result call(const std::string& library, const std::string& name, Arguments... arguments) {
  void* const function = find_function(library, name);
  if (function == nullptr) {
    throw std::runtime_error(library + " has no " + name);
  }
  return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

}  // namespace gpuvet::sim
