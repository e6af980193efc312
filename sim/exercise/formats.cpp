#include "sim/exercise/formats.h"

#include <fmt/format.h>

#include "core/json/json_text.h"
#include "core/text/junit.h"
#include "core/text/text.h"

namespace gpuvet::sim {
namespace {

constexpr int json_version = 1;

std::string headline(const TrialResult& result, const Finding& finding) {
  return fmt::format("{} {}: {}", name_of(finding.kind), result.trial.situation, finding.detail);
}

std::string describe_use(const StackResult& stack) {
  std::string text =
      fmt::format("{}: the program opens {}, and calls {}\n", stack.scenario,
                  stack.libraries.empty() ? "the libraries" : join(stack.libraries, ", "),
                  count_of(stack.calls.size(), "function"));
  if (!stack.unsimulated_calls.empty()) {
    text +=
        fmt::format("  not simulated, and so refused: {}\n", join(stack.unsimulated_calls, ", "));
  }
  if (stack.symbols_left_out != 0) {
    text += fmt::format("  never removed: {} that it looks up and does not call\n",
                        count_of(stack.symbols_left_out, "function"));
  }
  return text;
}

/// What the text lists, gathered over the stacks.
struct Listing {
  std::size_t trials = 0;
  std::size_t failed_trials = 0;
  std::string failures;
  Words leaks;  // A thing leaks on many paths, and one of them is enough to start from.
  std::string advisories;

  void add(const TrialResult& result) {
    ++trials;
    for (const Finding& finding : result.findings) {
      if (!finding.is_advisory()) {
        failures += headline(result, finding) + '\n';
      } else if (std::ranges::count(leaks, finding.detail) == 0) {
        leaks.push_back(finding.detail);
        advisories += fmt::format("advisory: {}\n  {}\n", headline(result, finding), result.replay);
      }
    }
    if (result.failed()) {
      ++failed_trials;
      failures += fmt::format("  {}\n", result.replay);
    }
  }
};

std::string paragraph(const std::string& lines) {
  return lines.empty() ? "" : lines + '\n';
}

Json trial_json(const TrialResult& result) {
  Json findings = Json::array();
  for (const Finding& finding : result.findings) {
    findings.push_back({{"kind", name_of(finding.kind)},
                        {"advisory", finding.is_advisory()},
                        {"detail", finding.detail}});
  }
  Json json{{"id", result.trial.id},
            {"situation", result.trial.situation},
            {"exit_status", result.exit_status ? Json(*result.exit_status) : Json()},
            {"findings", findings},
            {"replay", result.replay}};
  if (result.failed()) {
    json["output"] = result.output;
  }
  return json;
}

junit::TestCase trial_case(const TrialResult& result) {
  junit::TestCase test{result.trial.id};
  if (result.failed()) {
    test.status = junit::Status::failed;
  } else if (!result.findings.empty()) {
    test.status = junit::Status::skipped;
    test.label = "advisory: ";
  }
  for (const Finding& finding : result.findings) {
    test.message += headline(result, finding) + '\n';
  }
  test.message += fmt::format("replay: {}\n{}", result.replay, result.output);
  return test;
}

}  // namespace

std::string as_text(const Exercise& exercise) {
  std::string uses;
  Listing listing;
  for (const StackResult& stack : exercise.stacks) {
    uses += describe_use(stack);
    std::ranges::for_each(stack.trials, [&](const TrialResult& result) { listing.add(result); });
  }
  const std::string gaps = exercise.gaps.empty() ? "" : join(exercise.gaps, "\n") + '\n';
  const std::string runs = count_of(listing.trials, "simulated run");
  const std::string verdict =
      listing.failed_trials != 0 ? fmt::format("findings in {} of {}", listing.failed_trials, runs)
      : exercise.stacks.empty()  ? "nothing was exercised"
      : !gaps.empty()            ? fmt::format("exercised only in part: no finding in {}", runs)
                                 : fmt::format("no finding in {}", runs);
  return printable(paragraph(uses) + paragraph(listing.failures) + paragraph(listing.advisories) +
                   paragraph(gaps) + verdict + '\n');
}

std::string as_json(const Exercise& exercise) {
  Json stacks = Json::array();
  for (const StackResult& stack : exercise.stacks) {
    Json trials = Json::array();
    std::ranges::transform(stack.trials, std::back_inserter(trials), trial_json);
    stacks.push_back({{"scenario", stack.scenario},
                      {"libraries", stack.libraries},
                      {"calls", stack.calls},
                      {"not_simulated", stack.unsimulated_calls},
                      {"symbols_left_out", stack.symbols_left_out},
                      {"trials", trials}});
  }
  return to_document({{"format_version", json_version},
                      {"simulated", true},
                      {"program", exercise.program},
                      {"exit_code", static_cast<int>(exercise.exit_code())},
                      {"gaps", exercise.gaps},
                      {"stacks", stacks}});
}

std::string as_junit(const Exercise& exercise) {
  const auto status = exercise.gaps.empty() ? junit::Status::passed : junit::Status::failed;
  std::vector<junit::TestSuite> suites{
      {"gpuvet exercise", {{"exercised", status, join(exercise.gaps, "\n")}}}};
  for (const StackResult& stack : exercise.stacks) {
    suites.push_back({stack.scenario + " (simulated)"});
    std::ranges::transform(stack.trials, std::back_inserter(suites.back().cases), trial_case);
  }
  return junit::to_xml(suites);
}

}  // namespace gpuvet::sim
