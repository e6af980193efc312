#include <algorithm>
#include <unordered_map>

#include "model/problem_id.h"
#include "model/result/findings.h"
#include "results/report/entries.h"

namespace gpuvet {
namespace {

/// The problem that the failure was shrunk to, if it was.
std::optional<GemmProblem> shrunk_problem(const CaseResult& check) {
  try {
    return parse_problem(check.replay.substr(check.replay.find('/') + 1));
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

/// alpha = 0, an empty size, or an offset past 2^31.
bool is_corner_case(const CaseResult& check) {
  if (const std::optional<GemmProblem> p = shrunk_problem(check)) {
    return p->alpha == 0 || p->flops() == 0 ||
           std::max({p->view_a().extent(), p->view_b().extent(), p->view_c().extent()}) > INT32_MAX;
  }
  constexpr std::array corner_case_words{"empty",      "alpha_zero", "_alpha0_",   "_cleared",
                                         "_untouched", "full.far_",  "full.huge_", "x0_"};
  return std::ranges::any_of(corner_case_words, [&](const char* sign) {
    return (check.id + '_').find(sign) != std::string::npos;
  });
}

bool disqualifies(const CaseResult& check) {
  return check.outcome == Outcome::failed && check.finding == finding_class::wrong_result &&
         !dtype_of_case(check.id).empty() && !is_corner_case(check);
}

}  // namespace

std::string dtype_of_case(const std::string& id) {
  const std::string parameter = id.substr(id.find('/') + 1);
  const std::string word = parameter.substr(0, parameter.find('_'));
  const bool is_type = std::ranges::any_of(names_of(DType{}),
                                           [&](const auto& entry) { return entry.second == word; });
  return is_type ? word : "";
}

void ReportEntry::collect_findings(std::size_t& count) {
  std::set<std::pair<std::string, std::vector<std::string>>> seen;
  for (const RunOfResult& source : sources) {
    std::unordered_map<std::string, bool> is_disqualifying;
    for (const CaseResult& check : all_checks(*source.run)) {
      is_disqualifying[check.id] |= disqualifies(check);
    }
    for (const Finding& finding : findings_of(*source.run)) {
      if (!seen.emplace(headline(finding), finding.ids).second) {
        continue;
      }
      ReportedFinding& reported = findings.emplace_back(ReportedFinding{
          ++count, headline(finding), evidence(*source.result, *source.run, finding)});
      for (const std::string& id : finding.ids) {
        reported.dtypes.insert(dtype_of_case(id));
        if (is_disqualifying[id]) {
          reported.disqualifies.insert(dtype_of_case(id));
        }
      }
    }
  }
}

const ReportedFinding* ReportEntry::disqualifying_finding(const std::string& dtype) const {
  const auto found = std::ranges::find_if(
      findings, [&](const ReportedFinding& one) { return one.disqualifies.contains(dtype); });
  return found == findings.end() ? nullptr : &*found;
}

}  // namespace gpuvet
