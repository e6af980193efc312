#include "sim/exercise/formats.h"

#include <fmt/format.h>

#include "core/json/json_text.h"
#include "core/lists.h"
#include "core/text/github_actions.h"
#include "core/text/junit.h"
#include "core/text/text.h"

namespace gpuvet::sim {
namespace {

constexpr int json_version = 1;
constexpr std::size_t quoted_line_bytes = 120;

std::string headline(const RunResult& result, const Finding& finding) {
  return fmt::format("{} {}: {}", name_of(finding.kind), result.run.situation, finding.detail);
}

std::string describe_ignored(const FaultRun& run, const IgnoredCall& ignored) {
  const auto quote = [](const std::string& line) {
    return '"' + line.substr(0, quoted_line_bytes) +
           (line.size() > quoted_line_bytes ? "...\"" : "\"");
  };
  return fmt::format("ignored failure {}: the program went on and exited 0{}", run.situation,
                     ignored.changed_line ? fmt::format(", and printed {} instead of {}",
                                                        quote(ignored.changed_line->printed),
                                                        quote(ignored.changed_line->healthy))
                                          : ", with the same output");
}

std::string describe_use(const StackResult& stack) {
  std::string text =
      fmt::format("{}: the program opens {}, and calls {}\n", stack.scenario,
                  stack.libraries.empty() ? "the libraries" : join(stack.libraries, ", "),
                  count_of(stack.calls.size(), "function"));
  if (!stack.unsimulated_calls.empty()) {
    text += fmt::format("  not simulated, so they returned an error: {}\n",
                        join(stack.unsimulated_calls, ", "));
  }
  if (stack.symbols_left_out != 0) {
    text += fmt::format("  not tested as missing: {} that it looks up but never calls\n",
                        count_of(stack.symbols_left_out, "function"));
  }
  if (!stack.ignored_calls_checked) {
    text +=
        "  not checked for ignored failures: that needs two healthy runs that exit 0 and print "
        "the same number of lines\n";
  }
  return text;
}

std::string list_runs(const StackResult& stack) {
  std::string lines;
  for (const RunResult& result : stack.runs) {
    lines += fmt::format("  {:<8}  {}\n",
                         result.exit_status ? fmt::format("exit {}", *result.exit_status) : "hung",
                         result.run.id);
  }
  return lines;
}

/// The totals and lists of the text report, over all stacks.
struct Listing {
  std::size_t runs = 0;
  std::size_t failed_runs = 0;
  std::string failures;
  Strings leaks;  // Each leak is listed once, although many runs may show it.
  std::string advisories;
  Strings ignored_functions;  // Each is listed once, although it may have two runs.
  std::string ignored;
  Strings ignored_cleanup;

  void add_ignored(const RunResult& result, const IgnoredCall& call) {
    const std::string& function = result.run.failing_call;
    if (call.is_cleanup) {
      append_new(ignored_cleanup, function);
    } else if (std::ranges::count(ignored_functions, function) == 0) {
      ignored_functions.push_back(function);
      ignored += fmt::format("{}\n  {}\n", describe_ignored(result.run, call), result.replay);
    }
  }

  void add(const RunResult& result) {
    ++runs;
    if (result.ignored) {
      add_ignored(result, *result.ignored);
    }
    for (const Finding& finding : result.findings) {
      if (!finding.is_advisory()) {
        failures += headline(result, finding) + '\n';
      } else if (std::ranges::count(leaks, finding.detail) == 0) {
        leaks.push_back(finding.detail);
        advisories += fmt::format("advisory: {}\n  {}\n", headline(result, finding), result.replay);
      }
    }
    if (result.failed()) {
      ++failed_runs;
      failures += fmt::format("  {}\n", result.replay);
    }
  }
};

std::string paragraph(const std::string& lines) {
  return lines.empty() ? "" : lines + '\n';
}

Json run_json(const RunResult& result) {
  Json findings = Json::array();
  for (const Finding& finding : result.findings) {
    findings.push_back({{"kind", name_of(finding.kind)},
                        {"advisory", finding.is_advisory()},
                        {"detail", finding.detail}});
  }
  Json json{{"id", result.run.id},
            {"situation", result.run.situation},
            {"exit_status", result.exit_status ? Json(*result.exit_status) : Json()},
            {"findings", findings},
            {"replay", result.replay}};
  if (result.failed()) {
    json["output"] = result.output;
  }
  if (result.ignored) {
    json["ignored"] = {{"function", result.run.failing_call},
                       {"cleanup", result.ignored->is_cleanup}};
    if (const auto& line = result.ignored->changed_line) {
      json["ignored"]["changed_line"] = {{"healthy", line->healthy}, {"printed", line->printed}};
    }
  }
  return json;
}

junit::TestCase run_case(const RunResult& result) {
  junit::TestCase test{result.run.id};
  const std::string ignored = result.ignored && !result.ignored->is_cleanup
                                  ? describe_ignored(result.run, *result.ignored) + '\n'
                                  : "";
  if (result.failed()) {
    test.status = junit::Status::failed;
  } else if (!result.findings.empty() || !ignored.empty()) {
    test.status = junit::Status::skipped;
    test.label = "advisory: ";
  }
  for (const Finding& finding : result.findings) {
    test.message += headline(result, finding) + '\n';
  }
  test.message += fmt::format("{}replay: {}\n{}", ignored, result.replay, result.output);
  return test;
}

}  // namespace

std::string as_text(const ExerciseReport& exercise, TextDetail detail) {
  std::string uses;
  Listing listing;
  for (const StackResult& stack : exercise.stacks) {
    uses += describe_use(stack) + (detail == TextDetail::every_run ? list_runs(stack) : "");
    std::ranges::for_each(stack.runs, [&](const RunResult& result) { listing.add(result); });
  }
  const std::string gaps = exercise.gaps.empty() ? "" : join(exercise.gaps, "\n") + '\n';
  const std::string runs = count_of(listing.runs, "simulated run");
  const std::string verdict =
      listing.failed_runs != 0  ? fmt::format("findings in {} of {}", listing.failed_runs, runs)
      : exercise.stacks.empty() ? "nothing was exercised"
      : !gaps.empty()           ? fmt::format("exercised only in part: no finding in {}", runs)
                                : fmt::format("no finding in {}", runs);
  if (detail == TextDetail::verdict) {
    return verdict + '\n';
  }
  const std::string cleanup =
      listing.ignored_cleanup.empty()
          ? ""
          : fmt::format("ignored failures of clean-up calls, which are usually harmless: {}\n",
                        join(listing.ignored_cleanup, ", "));
  return safe_for_log(paragraph(uses) + paragraph(listing.failures) +
                      paragraph(listing.advisories) + paragraph(listing.ignored + cleanup) +
                      paragraph(gaps) + verdict + '\n');
}

std::string as_json(const ExerciseReport& exercise) {
  Json stacks = Json::array();
  for (const StackResult& stack : exercise.stacks) {
    Json runs = Json::array();
    std::ranges::transform(stack.runs, std::back_inserter(runs), run_json);
    stacks.push_back({{"scenario", stack.scenario},
                      {"libraries", stack.libraries},
                      {"calls", stack.calls},
                      {"not_simulated", stack.unsimulated_calls},
                      {"symbols_left_out", stack.symbols_left_out},
                      {"ignored_calls_checked", stack.ignored_calls_checked},
                      {"trials", runs}});
  }
  return to_document({{"format_version", json_version},
                      {"simulated", true},
                      {"program", exercise.program},
                      {"exit_code", static_cast<int>(exercise.exit_code())},
                      {"gaps", exercise.gaps},
                      {"stacks", stacks}});
}

std::string as_junit(const ExerciseReport& exercise) {
  const auto status = exercise.gaps.empty() ? junit::Status::passed : junit::Status::failed;
  std::vector<junit::TestSuite> suites{
      {"gpuvet exercise", {{"exercised", status, join(exercise.gaps, "\n")}}}};
  for (const StackResult& stack : exercise.stacks) {
    suites.push_back({stack.scenario + " (simulated)"});
    std::ranges::transform(stack.runs, std::back_inserter(suites.back().cases), run_case);
  }
  return junit::to_xml(suites);
}

}  // namespace gpuvet::sim
