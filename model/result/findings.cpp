#include "model/result/findings.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "model/result/conditions.h"
#include "model/result/hardware.h"
#include "model/result/replay.h"

namespace gpuvet {
namespace {

int outcome_rank(Outcome outcome) {
  constexpr std::array ascending{Outcome::skipped, Outcome::passed, Outcome::advisory,
                                 Outcome::known, Outcome::failed};
  return static_cast<int>(std::ranges::find(ascending, outcome) - ascending.begin());
}

std::string cause_of(const CaseResult& result) {
  return result.cause.empty() ? std::string(first_line(result.message)) : result.cause;
}

bool shares_cause(const CaseResult& example, const CaseResult& other) {
  // A wrong result that could not be shrunk is grouped with one that could.
  const bool has_unknown_cause =
      other.finding == finding_class::wrong_result && other.cause.empty();
  return example.outcome == other.outcome && example.finding == other.finding &&
         example.waiver == other.waiver &&
         (has_unknown_cause || cause_of(example) == cause_of(other));
}

/// The number of equal cards that passed the case, or 0 if it failed on several cards and on at
/// least half of them.
std::size_t count_passing_equals(const Result& result, const Run& run, const std::string& id) {
  std::size_t passed = 0;
  std::size_t failed = 1;
  for (const Run* other : equal_cards(run, result.runs)) {
    const std::vector<CaseResult> checks = all_checks(*other);
    if (const auto check = std::ranges::find(checks, id, &CaseResult::id); check != checks.end()) {
      failed += has_failed(*check) ? 1 : 0;
      passed += check->outcome == Outcome::passed ? 1 : 0;
    }
  }
  return failed == 1 || passed > failed ? passed : 0;
}

std::string identify_card(const Run& run) {
  const DeviceInfo& device = run.device();
  const auto part = [](const char* label, const std::string& value) {
    return value.empty() ? "" : fmt::format(", {} {}", label, value);
  };
  const std::string identity =
      part("UUID", device.uuid) + part("PCI", device.pci_address) + part("serial", run.card.serial);
  return identity.empty() ? "" : fmt::format("\ndevice: {}{}", device.index, identity);
}

/// Backends differ widely in precision within the bound, so a pass alone says too little.
std::vector<std::string> describe_layer_precision(const Run& run) {
  constexpr std::string_view precision_cases = "layer.precision/";
  std::vector<std::string> lines;
  for (const CaseResult& check : run.cases) {
    if (check.id.starts_with(precision_cases) && check.outcome == Outcome::passed) {
      lines.push_back(fmt::format("precision of {}: {}", check.gemm_type, check.message));
    }
  }
  return lines;
}

}  // namespace

void merge_into(CaseResult& merged, const CaseResult& later) {
  const std::int64_t problems_left_out =
      merged.problems_left_out.value_or(0) + later.problems_left_out.value_or(0);
  const std::string left_out = merged.left_out.empty() ? later.left_out : merged.left_out;
  if (outcome_rank(later.outcome) > outcome_rank(merged.outcome)) {
    merged = later;
  }
  if (problems_left_out > 0) {
    merged.left_out = left_out;
    merged.problems_left_out = problems_left_out;
  }
}

std::vector<Finding> findings_of(const Run& run) {
  std::vector<CaseResult> failures = all_checks(run);
  std::erase_if(failures, [](const CaseResult& check) { return !has_failed(check); });
  std::ranges::stable_sort(failures, {}, [](const CaseResult& check) {
    return std::pair{check.outcome == Outcome::known, check.cause.empty()};
  });
  std::vector<Finding> findings;
  for (const CaseResult& failure : failures) {
    const auto earlier = std::ranges::find_if(
        findings, [&](const Finding& finding) { return shares_cause(finding.example, failure); });
    (earlier == findings.end() ? findings.emplace_back(Finding{failure}) : *earlier)
        .ids.push_back(failure.id);
  }
  return findings;
}

std::string describe_counts(const std::vector<CaseResult>& cases) {
  std::vector<std::string> parts;
  for (const auto& [outcome, name] : names_of(Outcome{})) {
    const auto total = std::ranges::count_if(cases, [wanted = outcome](const CaseResult& check) {
      return check.outcome == wanted && check.is_applicable();
    });
    if (total > 0 || outcome == Outcome::passed || outcome == Outcome::failed) {
      parts.push_back(fmt::format("{} {}", total, name));
    }
  }
  return join(parts, ", ");
}

std::vector<std::string> remarks_on(const Run& run) {
  std::map<std::pair<Outcome, std::string>, std::size_t> counts;
  for (const CaseResult& check : library_checks(run)) {
    if (!check.is_applicable()) {
      continue;
    }
    if (check.outcome == Outcome::skipped || check.outcome == Outcome::advisory) {
      ++counts[{check.outcome, std::string(first_line(check.message))}];
    } else if (!check.left_out.empty()) {
      ++counts[{check.outcome, check.left_out}];
    }
  }
  std::vector<std::string> remarks;
  remarks.reserve(counts.size());
  for (const auto& [key, total] : counts) {
    remarks.push_back(fmt::format("{} {}{}: {}", total, name_of(key.first),
                                  key.first == Outcome::passed ? " in part" : "", key.second));
  }
  append_all(remarks, describe_layer_precision(run));
  append_all(remarks, run.waiver_notices);
  append_all(remarks, run.notes);
  append_all(remarks, describe_conditions(run));
  return remarks;
}

std::string headline(const Finding& finding) {
  const CaseResult& example = finding.example;
  return fmt::format("{}{}{} in {}{}{}", example.outcome == Outcome::known ? "KNOWN" : "FAILED",
                     example.finding.empty() ? "" : " ", example.finding,
                     finding.ids.size() == 1 ? example.id : count_of(finding.ids.size(), "case"),
                     example.cause.empty() ? "" : ": ", example.cause);
}

std::string evidence(const Result& result, const Run& run, const Finding& finding) {
  constexpr std::size_t ids_shown = 3;
  std::string text = finding.example.message;
  if (std::vector<std::string> ids = finding.ids; ids.size() > 1) {
    ids.resize(std::min(ids.size(), ids_shown));
    text += fmt::format("\ncases: {}{}", join(ids, ", "),
                        finding.ids.size() > ids_shown ? ", ..." : "");
  }
  if (!finding.example.waiver.empty()) {
    text += "\nwaiver: " + finding.example.waiver;
  }
  if (const std::size_t equals = count_passing_equals(result, run, finding.example.id);
      equals > 0 && run.device().kind != DeviceKind::cpu) {
    text += fmt::format("\nsuspect this card: {} passed with the same software",
                        count_of(equals, "equal card"));
  }
  text += identify_card(run);
  const std::string replay = replay_command(result, run, finding.example);
  return replay.empty() ? text : text + "\nreplay: " + replay;
}

}  // namespace gpuvet
