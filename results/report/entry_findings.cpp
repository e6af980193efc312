#include <algorithm>
#include <unordered_map>

#include "model/result/findings.h"
#include "model/result/id_parsing.h"
#include "results/report/entries.h"

namespace gpuvet {
namespace {

bool disqualifies(const CaseResult& check) {
  return check.outcome == Outcome::failed && check.finding == finding_class::wrong_result &&
         !dtype_in_id(check.id).empty() && !is_corner_case(check);
}

}  // namespace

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
        reported.dtypes.insert(dtype_in_id(id));
        if (is_disqualifying[id]) {
          reported.disqualifies.insert(dtype_in_id(id));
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
