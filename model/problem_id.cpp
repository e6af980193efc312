#include "model/problem_id.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "core/text/text.h"

namespace gpuvet {
namespace {

constexpr std::string_view group_separator = "_and_";

/// The storage of each operand that the problem has, with its letter.
std::vector<std::pair<char, Storage*>> storages_of(GemmProblem& problem) {
  std::vector<std::pair<char, Storage*>> storages{
      {'a', &problem.a}, {'b', &problem.b}, {'c', &problem.c}};
  if (problem.d) {
    storages.emplace_back('d', &*problem.d);
  }
  return storages;
}

/// Calls visit(word, member, value) for each word of an id that stands for one value of a member.
void for_each_keyword(auto& problem, auto visit) {
  visit("ptrarray", problem.batch_api, BatchApi::pointer_array);
  visit("grouped", problem.batch_api, BatchApi::grouped);
  visit("bias", problem.epilogue.bias, Bias::shared);
  visit("batchbias", problem.epilogue.bias, Bias::per_batch);
  visit("relu", problem.epilogue.activation, Activation::relu);
  visit("gelu", problem.epilogue.activation, Activation::gelu);
  visit("rowwise", problem.rowwise_scales, true);
  visit("fastaccum", problem.fast_accumulation, true);
  visit("devicescalars", problem.device_scalars, true);
  visit("alt", problem.alternate, true);
  visit("expertinputs", problem.layer.input_per_expert, true);
  visit("plain", problem.layer.placement, WeightPlacement::plain);
  visit("pinned", problem.layer.placement, WeightPlacement::pinned_host);
  visit("split", problem.layer.placement, WeightPlacement::split);
  visit("f32acc", problem.layer.f32_accumulation, true);
}

/// A layer's counts, each with the word that precedes it in an id.
constexpr std::array<std::pair<const char*, std::int64_t LayerOptions::*>, 4> layer_counts{
    {{"experts", &LayerOptions::experts},
     {"used", &LayerOptions::experts_used},
     {"broadcast", &LayerOptions::broadcast},
     {"sequences", &LayerOptions::sequences}}};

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
  for_each_keyword(problem, [&]<class T>(const char* word, T& member, T value) {
    if (member == T{} && std::erase(words, word) > 0) {
      member = value;
    }
  });
  if (std::erase(words, "outofplace") > 0) {
    problem.d.emplace();
  }
  if (const auto batch = take_word(words, "batch")) {
    problem.batched = true;
    problem.batch = parse_count(*batch);
  }
  for (const auto& [key, member] : layer_counts) {
    if (const auto count = take_word(words, key)) {
      problem.layer.*member = parse_count(*count);
    }
  }
  problem.alpha = parse_scalar(take_word(words, "alpha").value_or("1"));
  problem.beta = parse_scalar(take_word(words, "beta").value_or("0"));
  problem.scale_a = parse_scalar(take_word(words, "scalea").value_or("1"));
  problem.scale_b = parse_scalar(take_word(words, "scaleb").value_or("1"));

  validate_sizes(problem);
  problem = with_storage(problem);
  for (const auto& [name, storage] : storages_of(problem)) {
    if (const auto ld = take_word(words, fmt::format("ld{}", name))) {
      storage->ld = std::clamp<std::int64_t>(parse_count(*ld), -1, max_dimension + 1);
    }
  }
  problem = with_tight_strides(problem);
  for (const auto& [name, storage] : storages_of(problem)) {
    if (const auto stride = take_word(words, fmt::format("stride{}", name))) {
      storage->batch_stride = parse_count(*stride);
    }
  }
  if (!words.empty()) {
    throw std::invalid_argument(fmt::format("'{}' is unknown or repeated", words.front()));
  }
  return problem;
}

std::string id_of_group(GemmProblem problem) {
  std::string text = to_string(problem);
  for (const auto& [key, member] : layer_counts) {
    if (problem.layer.*member != LayerOptions{}.*member) {
      text += fmt::format("_{}{}", key, problem.layer.*member);
    }
  }
  const auto add_differing = [&](const char* key, std::int64_t Storage::* member,
                                 GemmProblem usual) {
    const auto given = storages_of(problem);
    for (std::size_t i = 0; const auto& [name, storage] : storages_of(usual)) {
      if (const std::int64_t value = given[i++].second->*member; value != storage->*member) {
        text += fmt::format("_{}{}{}", key, name, value);
      }
    }
  };
  add_differing("ld", &Storage::ld, with_storage(problem));
  if (problem.batched || problem.layer.experts > 0) {
    add_differing("stride", &Storage::batch_stride, with_tight_strides(problem));
  }
  text += problem.alpha == 1 ? "" : "_alpha" + format_id_scalar(problem.alpha);
  text += problem.beta == 0 ? "" : "_beta" + format_id_scalar(problem.beta);
  text += problem.scale_a == 1 ? "" : "_scalea" + format_id_scalar(problem.scale_a);
  text += problem.scale_b == 1 ? "" : "_scaleb" + format_id_scalar(problem.scale_b);
  text += problem.d ? "_outofplace" : "";
  for_each_keyword(problem, [&](const char* word, auto member, auto value) {
    text += member == value ? fmt::format("_{}", word) : "";
  });
  return text;
}

}  // namespace

std::vector<std::string> words_of_id(std::string_view id) {
  std::vector<std::string> words = split(id, '_');
  if (words.size() > 1) {
    const std::string both = words[0] + '_' + words[1];
    if (std::ranges::any_of(weight_formats, [&](const WeightFormat& format) {
          return name_of(format.dtype) == both;
        })) {
      words.erase(words.begin());
      words.front() = both;
    }
  }
  return words;
}

std::string problem_id(const GemmProblem& problem) {
  std::vector<std::string> ids;
  std::ranges::transform(groups_of(problem), std::back_inserter(ids), id_of_group);
  return join(ids, group_separator);
}

GemmProblem parse_problem(std::string_view text) {
  try {
    std::vector<GemmProblem> groups;
    for (const std::string& group :
         split(replace_all(std::string(text), group_separator, "\n"), '\n')) {
      groups.push_back(parse_words(words_of_id(group)));
    }
    GemmProblem problem = join_groups(std::move(groups));
    validate(problem);
    return problem;
  } catch (const std::invalid_argument& error) {
    throw UsageError(fmt::format("bad problem '{}': {}", text, error.what()));
  }
}

}  // namespace gpuvet
