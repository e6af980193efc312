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

  testing::AssertionResult says(const std::string& text) const;
};

/// Runs the launcher.
Transcript launch(const std::vector<std::string>& arguments);

/// A scenario's text, with `fields` after the two that are required.
std::string scenario_text(const std::string& vendor, const std::string& fields = "");

/// The libraries keep their state for the life of a process, so this runs the current test again
/// under the launcher, where it calls `body` and exits. A test may call it only once.
/// The run is ended, as timed out, if it has not finished shortly after `expect_hang`.
Transcript simulate(const std::string& scenario, const std::function<void()>& body);

/// The same, on a scenario that gpuvet ships.
Transcript simulate_named(const std::string& name, const std::function<void()>& body);

/// What `simulate` is made of. `prepare` gets a scratch folder, and returns the environment and the
/// words that go before the test program's own.
Transcript rerun(const std::function<Command(const fs::path&)>& prepare,
                 const std::function<void()>& body);
bool is_rerun();

/// For a body: a file in the simulated machine's library folder.
fs::path staged(const std::string& file);
/// A library as it is shipped.
std::string in_place(const std::string& file);

/// For a body that is about to make a call that should never return.
void expect_hang();

/// The body's expectations held, and the summary counts exactly these misuses and no leaks.
void expect_misuses(const Transcript& run, const std::vector<std::string>& misuses);
inline void expect_clean(const Transcript& run) {
  expect_misuses(run, {});
}

/// The same, for exactly these leaks and no misuse.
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
