#pragma once

// GitHub Actions reads a job's stdout and stderr, and obeys the lines that are workflow commands.

#include <string>
#include <string_view>

namespace gpuvet {

bool on_github_actions();

/// Returns printable(text). On GitHub Actions, it also breaks up anything that the runner would
/// take for a workflow command. Everything printed from a user, a device or a file goes through it.
std::string safe_for_log(std::string_view text);

/// The same for a JSON document, whose values stay as they are.
std::string json_for_log(const std::string& document);

/// A message that GitHub shows on the page of a workflow run.
struct Annotation {
  std::string title;
  std::string message;
  bool is_error = true;  // Otherwise it is a warning.
};

/// The workflow command for the annotation, as one line.
std::string workflow_command(const Annotation& annotation);

}  // namespace gpuvet
