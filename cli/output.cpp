#include "cli/output.h"

#include <iostream>

#include <fmt/format.h>

#include "core/os/terminal.h"
#include "core/text/text.h"
#include "results/changes/annotations.h"
#include "results/format/result_file.h"
#include "results/terminal/color.h"

namespace gpuvet::cli {
namespace {

void write_stdout(const std::string& bytes) {
  if (!(std::cout << bytes << std::flush)) {
    throw UsageError("cannot write to standard output");
  }
}

void print_json(const CommandOutput& output, ExitCode code) {
  Json document{{"exit_code", static_cast<int>(code)}};
  if (output.verdict) {
    document.update(verdict_json(*output.verdict, output.simulated));
  }
  if (!output.error.empty()) {
    document["error"] = output.error;
  }
  document.update(output.json());
  write_stdout(json_for_log(to_document(document)));
}

void print_text(const RunConfig& config, const CommandOutput& output) {
  const bool has_color = shows_color(StandardStream::output);
  std::string text =
      safe_for_log(config.quiet                                     ? output.quiet_text
                   : config.verbose && !output.verbose_text.empty() ? output.verbose_text
                                                                    : output.text);
  text = has_color ? highlight_keywords(text) : text;
  if (!output.verdict) {
    return write_stdout(text);
  }
  const std::string headline = colored(safe_for_log(describe(*output.verdict, output.simulated)),
                                       has_color ? tone_of(output.verdict->code) : Tone::plain);
  write_stdout(config.quiet ? headline + '\n'
                            : fmt::format("{0}\n\n{1}\n\n{0}\n", headline, trim(text)));
}

/// The runner reads stderr too, which keeps the annotations out of a file that stdout goes to.
void print_annotations(const CommandOutput& output, ExitCode code) {
  constexpr std::size_t max_annotations = 10;  // GitHub shows no more errors of one step.
  std::vector<Annotation> annotations = output.annotations;
  if (output.verdict && code != ExitCode::ok) {
    annotations.insert(annotations.begin(),
                       {"gpuvet", describe(*output.verdict, output.simulated)});
  }
  if (!output.error.empty()) {
    annotations.insert(annotations.begin(), {"gpuvet", output.error});
  }
  annotations.resize(std::min(annotations.size(), max_annotations));
  for (Annotation& annotation : annotations) {
    annotation.title += output.simulated ? " (simulated)" : "";
    std::cerr << workflow_command(annotation);
  }
}

}  // namespace

void print_remark(const RunConfig& config, const std::string& text) {
  std::cerr << (config.quiet ? "" : safe_for_log(text));
}

Json verdict_json(const Verdict& verdict, bool simulated) {
  return {{"verdict", verdict_word(verdict)},
          {"reason", verdict.reason},
          {"causes", to_conclusion(verdict).causes},
          {"simulated", simulated}};
}

ExitCode conclude(const RunConfig& config, const CommandOutput& output) {
  const ExitCode code =
      output.exit_code.value_or(output.verdict ? output.verdict->code : ExitCode::ok);
  if (config.json) {
    print_json(output, code);
  } else {
    print_text(config, output);
  }
  if (on_github_actions()) {
    print_annotations(output, code);
  }
  if (!output.error.empty()) {
    std::cerr << safe_for_log(fmt::format("gpuvet: {}\n", output.error));
  }
  return code;
}

CommandOutput output_of(const Result& result, const Verdict& verdict, std::string text) {
  return {.verdict = verdict,
          .simulated = result.simulated,
          .text = std::move(text),
          .json = [&result] { return parse_json(serialise(result)); },
          .annotations = annotations_of(result)};
}

}  // namespace gpuvet::cli
