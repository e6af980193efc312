#include "model/result/id_parsing.h"

#include <algorithm>
#include <array>

#include "core/text/text.h"
#include "model/problem_id.h"

namespace gpuvet {

bool Measurement::is_plain_gemm() const {
  return check.id.starts_with(gemm_prefix);
}

bool Measurement::is_roof() const {
  return check.id.starts_with(roof_prefix);
}

bool is_measurement_id(std::string_view id) {
  return id.find('.') == std::string_view::npos;
}

std::string dtype_in_id(const std::string& id) {
  const std::string parameter = id.substr(id.find('/') + 1);
  const std::string word = parameter.empty() ? "" : words_of_id(parameter).front();
  const bool is_type = std::ranges::any_of(names_of(DType{}),
                                           [&](const auto& entry) { return entry.second == word; });
  return is_type ? word : "";
}

std::string sweep_in_ids(const Run& run) {
  const std::string id = run.measurements.empty() ? "" : run.measurements.front().check.id;
  return id.empty() ? "gemm" : id.substr(0, id.find('/'));
}

bool measures_roof(const Measurement& probe, std::string_view roof) {
  return probe.is_roof() && probe.check.id.substr(roof_prefix.size()) == roof &&
         !probe.samples.empty() && probe.flops + probe.bytes_moved() >= 1;
}

std::string shape_label(const Measurement& gemm) {
  std::string label = gemm.shape;
  const std::vector<std::string> words =
      words_of_id(gemm.check.id.substr(gemm.check.id.find('/') + 1));
  const auto end_of_first_group = std::find(words.begin() + 1, words.end(), "and");
  for (auto word = words.begin() + 1; word != end_of_first_group; ++word) {
    if (*word != "col" && *word != "NN" && *word != gemm.shape) {
      label += ' ' + *word;
    }
  }
  const auto later_groups = std::count(end_of_first_group, words.end(), "and");
  return later_groups > 0 ? label + " +" + count_of(later_groups, "group") : label;
}

bool is_corner_case(const CaseResult& check) {
  try {
    const GemmProblem p = parse_problem(check.replay.substr(check.replay.find('/') + 1));
    return p.alpha == 0 || p.flops() == 0 ||
           std::max({p.view_a().extent(), p.view_b().extent(), p.view_c().extent()}) > INT32_MAX;
  } catch (const UsageError&) {  // The failure was not shrunk to a single problem.
    constexpr std::array words{"empty",      "alpha_zero", "_alpha0_",   "_cleared",
                               "_untouched", "full.far_",  "full.huge_", "x0_"};
    return std::ranges::any_of(
        words, [&](const char* word) { return (check.id + '_').find(word) != std::string::npos; });
  }
}

}  // namespace gpuvet
