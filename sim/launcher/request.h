#pragma once

#include "sim/launcher/catalog.h"
#include "sim/launcher/words.h"

namespace gpuvet::sim {

/// What the words after `gpuvet sim` ask for.
struct Request {
  enum class Task { run, list, help };

  Task task = Task::run;
  std::string scenario_word;  // Stands for the scenario, with the flags' changes, in a command.
  ScenarioFile file;
  bool traces = false;
  Words program;
};

/// Throws UsageError.
Request read_request(const Words& words);

}  // namespace gpuvet::sim
