#include "model/config/gemm_choice.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/os/files.h"
#include "core/text/text.h"
#include "model/problem_id.h"

namespace gpuvet {
namespace {

GemmProblem parse_shape_word(const std::string& word) {
  if (word.find('_') == std::string::npos) {
    return with_storage({.shape = parse_shape(word)});
  }
  const GemmProblem problem = parse_problem(word);
  if (problem.flops() == 0 || problem.alpha != 1 || problem.beta != 0 || problem.scale_a != 1 ||
      problem.scale_b != 1 || problem != with_tight_strides(problem)) {
    throw UsageError(fmt::format(
        "cannot time '{}': it must not be empty, and takes no alpha, beta, scale or stride", word));
  }
  return problem;
}

std::vector<DType> parse_dtypes(const std::string& word) {
  if (word == "fp8") {  // A device has one of the two, and skips the other.
    return {DType::e4m3, DType::e4m3_fnuz};
  }
  if (word != "all") {
    return {parse_enum<DType>(word, "dtype")};
  }
  std::vector<DType> all;
  std::ranges::transform(names_of(DType{}), std::back_inserter(all),
                         [](const auto& entry) { return entry.first; });
  return all;
}

int parse_algorithms(const std::string& text) {
  constexpr int most = 256;
  const std::int64_t count = parse_integer(trim(text)).value_or(0);
  if (count < 1 || count > most) {
    throw UsageError(fmt::format("bad count of algorithms '{}': give 1 to {}", text, most));
  }
  return static_cast<int>(count);
}

double parse_warm_up(const std::string& text) {
  constexpr double longest = 3600;
  const double seconds = parse_number(text).value_or(-1);
  if (seconds < 0 || seconds > longest) {
    throw UsageError(fmt::format("bad warm-up '{}': give 0 to {} seconds", text, longest));
  }
  return seconds;
}

std::vector<Arrangement> parse_arrangements(const std::string& text) {
  const std::string word = to_lower(text);
  std::vector<Arrangement> found;
  for (const Layout layout : {Layout::column_major, Layout::row_major}) {
    for (const Transpose a : {Transpose::no, Transpose::yes}) {
      for (const Transpose b : {Transpose::no, Transpose::yes}) {
        const std::string name = to_lower(to_string(Arrangement{layout, a, b}));
        if (word == "all" || name == word || name == "col_" + word || name == word + "_nn") {
          found.push_back({layout, a, b});
        }
      }
    }
  }
  if (found.empty()) {
    throw UsageError(fmt::format(
        "bad layout '{}': give NN, NT, TN or TT, with row_ before it for row-major; or all", text));
  }
  return found;
}

}  // namespace

bool names_shape_sets(std::string_view text) {
  std::error_code ignored;
  // A bare word that is no file is a misspelt set.
  return std::ranges::any_of(names_of(ShapeSet{}),
                             [&](const auto& set) { return set.second == text; }) ||
         (text.find_first_of("./") == std::string_view::npos && !fs::exists(text, ignored));
}

std::string to_string(const Arrangement& arrangement) {
  return fmt::format("{}_{}{}", name_of(arrangement.layout), name_of(arrangement.transpose_a),
                     name_of(arrangement.transpose_b));
}

GemmChoice GemmWords::interpret(std::string_view sets,
                                const std::vector<GemmProblem>& from_file) const {
  GemmChoice choice{.sets = {},
                    .cache = parse_enum<CacheMode>(cache, "cache mode"),
                    .algorithms = parse_algorithms(algorithms),
                    .warm_up_seconds = parse_warm_up(warm_up)};
  for (const std::string& set : split(sets, ',')) {
    append_new(choice.sets, parse_enum<ShapeSet>(trim(set), "shape set"));
  }
  for (const std::string& word : shapes) {
    append_new(choice.problems, parse_shape_word(word));
  }
  for (const GemmProblem& problem : from_file) {
    append_new(choice.problems, problem);
  }
  for (const std::string& word : dtypes) {
    for (const DType dtype : parse_dtypes(word)) {
      append_new(choice.dtypes, dtype);
    }
  }
  for (const std::string& word : layouts) {
    for (const Arrangement& arrangement : parse_arrangements(word)) {
      append_new(choice.arrangements, arrangement);
    }
  }
  return choice;
}

std::string shape_word(const GemmProblem& problem) {
  return problem == with_storage({.shape = problem.shape}) ? to_string(problem.shape)
                                                           : problem_id(problem);
}

}  // namespace gpuvet
