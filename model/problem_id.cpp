#include "model/problem_id.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "core/text/text.h"

namespace gpuvet {
namespace {

constexpr std::array<std::pair<char, Storage GemmProblem::*>, 3> operand_storages{
    {{'a', &GemmProblem::a}, {'b', &GemmProblem::b}, {'c', &GemmProblem::c}}};

/// Avoids '-' and '.', which are special in GoogleTest's filters and test names.
std::string format_id_scalar(double value) {
  return replace_all(replace_all(fmt::format("{}", value), "-", "neg"), ".", "p");
}

double parse_scalar(const std::string& word) {
  if (const auto value = parse_number(replace_all(replace_all(word, "neg", "-"), "p", "."))) {
    return *value;
  }
  throw std::invalid_argument(fmt::format("'{}' is not a number such as 2 or neg0p5", word));
}

std::int64_t parse_count(const std::string& word) {
  if (const std::optional<std::int64_t> count = parse_integer(word)) {
    return *count;
  }
  throw std::invalid_argument(fmt::format("'{}' is not a whole number", word));
}

/// Removes the first word that starts with `key`, and returns the text after `key`.
std::optional<std::string> take_word(std::vector<std::string>& words, const std::string& key) {
  const auto word = std::ranges::find_if(
      words, [&](const std::string& candidate) { return candidate.starts_with(key); });
  if (word == words.end()) {
    return std::nullopt;
  }
  std::string rest = word->substr(key.size());
  words.erase(word);
  return rest;
}

GemmProblem parse_words(std::vector<std::string> words) {
  const std::vector<std::string> sizes = split(words.size() < 4 ? "" : words[3], 'x');
  if (sizes.size() != 3 || words[2].size() != 2) {
    throw std::invalid_argument("it must start like f32_col_NT_7x5x3");
  }
  GemmProblem problem{parse_enum<DType>(words[0], "dtype"),
                      parse_enum<Layout>(words[1], "layout"),
                      parse_enum<Transpose>(words[2].substr(0, 1), "transpose"),
                      parse_enum<Transpose>(words[2].substr(1), "transpose"),
                      {parse_count(sizes[0]), parse_count(sizes[1]), parse_count(sizes[2])}};
  words.erase(words.begin(), words.begin() + 4);
  if (const auto batch = take_word(words, "batch")) {
    problem.batched = true;
    problem.batch = parse_count(*batch);
  }
  problem.alpha = parse_scalar(take_word(words, "alpha").value_or("1"));
  problem.beta = parse_scalar(take_word(words, "beta").value_or("0"));
  problem.scale_a = parse_scalar(take_word(words, "scalea").value_or("1"));
  problem.scale_b = parse_scalar(take_word(words, "scaleb").value_or("1"));
  problem.alternate = std::erase(words, "alt") > 0;

  validate_sizes(problem);
  problem = with_storage(problem);
  for (const auto& [name, storage] : operand_storages) {
    if (const auto ld = take_word(words, fmt::format("ld{}", name))) {
      (problem.*storage).ld = std::min(parse_count(*ld), max_dimension + 1);
    }
  }
  problem = with_tight_strides(problem);
  for (const auto& [name, storage] : operand_storages) {
    if (const auto stride = take_word(words, fmt::format("stride{}", name))) {
      (problem.*storage).batch_stride = parse_count(*stride);
    }
  }
  if (!words.empty()) {
    throw std::invalid_argument(fmt::format("'{}' is unknown or repeated", words.front()));
  }
  validate(problem);
  return problem;
}

}  // namespace

std::string problem_id(const GemmProblem& problem) {
  std::string text = to_string(problem);
  const GemmProblem tight = with_storage(problem);
  const GemmProblem contiguous = with_tight_strides(problem);
  for (const auto& [name, storage] : operand_storages) {
    if ((problem.*storage).ld != (tight.*storage).ld) {
      text += fmt::format("_ld{}{}", name, (problem.*storage).ld);
    }
  }
  for (const auto& [name, storage] : operand_storages) {
    if (problem.batched && (problem.*storage).batch_stride != (contiguous.*storage).batch_stride) {
      text += fmt::format("_stride{}{}", name, (problem.*storage).batch_stride);
    }
  }
  text += problem.alpha == 1 ? "" : "_alpha" + format_id_scalar(problem.alpha);
  text += problem.beta == 0 ? "" : "_beta" + format_id_scalar(problem.beta);
  text += problem.scale_a == 1 ? "" : "_scalea" + format_id_scalar(problem.scale_a);
  text += problem.scale_b == 1 ? "" : "_scaleb" + format_id_scalar(problem.scale_b);
  return text + (problem.alternate ? "_alt" : "");
}

GemmProblem parse_problem(std::string_view text) {
  try {
    return parse_words(split(text, '_'));
  } catch (const std::invalid_argument& error) {
    throw UsageError(fmt::format("bad problem '{}': {}", text, error.what()));
  }
}

}  // namespace gpuvet
