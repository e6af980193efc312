#include "sim/scenario/condition.h"

#include <algorithm>
#include <array>

#include "core/text/text.h"

namespace gpuvet::sim {
namespace {

constexpr std::size_t max_choices = 16;

struct WordFact {
  const char* name;
  std::string_view GemmFacts::* member;
  std::array<std::string_view, 7> words;
};

constexpr std::array<WordFact, 4> word_facts{
    {{"type", &GemmFacts::type, {"f16", "bf16", "tf32", "f32", "f64", "i8", "fp8"}},
     {"op_a", &GemmFacts::op_a, {"n", "t", "c"}},
     {"op_b", &GemmFacts::op_b, {"n", "t", "c"}},
     {"layout", &GemmFacts::layout, {"column", "row"}}}};

constexpr std::array<std::pair<const char*, double GemmFacts::*>, 25> number_facts{
    {{"m", &GemmFacts::m},
     {"n", &GemmFacts::n},
     {"k", &GemmFacts::k},
     {"batch", &GemmFacts::batch},
     {"outputs", &GemmFacts::outputs},
     {"products", &GemmFacts::products},
     {"alpha", &GemmFacts::alpha},
     {"beta", &GemmFacts::beta},
     {"lda", &GemmFacts::lda},
     {"ldb", &GemmFacts::ldb},
     {"ldc", &GemmFacts::ldc},
     {"stride_a", &GemmFacts::stride_a},
     {"stride_b", &GemmFacts::stride_b},
     {"stride_c", &GemmFacts::stride_c},
     {"address_a", &GemmFacts::address_a},
     {"address_b", &GemmFacts::address_b},
     {"address_c", &GemmFacts::address_c},
     {"math_mode", &GemmFacts::math_mode},
     {"algorithm", &GemmFacts::algorithm},
     {"calls", &GemmFacts::calls},
     {"tf32_calls", &GemmFacts::tf32_calls},
     {"repeats", &GemmFacts::repeats},
     {"handles", &GemmFacts::handles},
     {"other_thread", &GemmFacts::other_thread},
     {"in_flight", &GemmFacts::in_flight}}};

std::vector<JsonField> one_or_more(const JsonField& field) {
  if (!field.is_list()) {
    return {field};
  }
  std::vector<JsonField> entries = field.elements(max_choices);
  if (entries.empty()) {
    field.reject("must not be empty");
  }
  return entries;
}

Condition read_word_condition(const JsonField& field, const WordFact& fact) {
  const auto end = std::ranges::find(fact.words, "");
  Condition condition{.word = fact.member};
  for (const JsonField& entry : one_or_more(field)) {
    const auto word = std::find(fact.words.begin(), end, entry.text(max_choices));
    if (word == end) {
      entry.reject("must be one of: " + join({fact.words.begin(), end}, ", "));
    }
    condition.one_of.push_back(*word);
  }
  return condition;
}

Condition read_number_condition(const JsonField& field, double GemmFacts::* member) {
  const auto value_of = [](const JsonField& entry) { return entry.number(-1e300, 1e300); };
  if (!field.is_object()) {
    return {.number = member, .min = value_of(field), .max = value_of(field)};
  }
  field.allow_only({"min", "max", "not", "multiple_of", "not_multiple_of", "remainder"});
  Condition condition{.number = member};
  if (const auto min = field.find("min")) {
    condition.min = value_of(*min);
  }
  if (const auto max = field.find("max")) {
    condition.max = max->number(condition.min, HUGE_VAL);
  }
  if (const auto values = field.find("not")) {
    for (const JsonField& entry : one_or_more(*values)) {
      condition.none_of.push_back(value_of(entry));
    }
  }
  if (const auto divisor = field.find("not_multiple_of")) {
    condition.not_multiple_of = static_cast<double>(divisor->integer(1, INT32_MAX));
  }
  if (field.find("multiple_of") || field.find("remainder")) {
    const std::int64_t divisor = field.require("multiple_of").integer(1, INT32_MAX);
    const auto remainder = field.find("remainder");
    condition.multiple_of = static_cast<double>(divisor);
    condition.remainder = static_cast<double>(remainder ? remainder->integer(0, divisor - 1) : 0);
  }
  return condition;
}

}  // namespace

bool Condition::holds(const GemmFacts& facts) const {
  if (word != nullptr) {
    return std::ranges::count(one_of, facts.*word) != 0;
  }
  const double value = facts.*number;
  return value >= min && value <= max && std::ranges::count(none_of, value) == 0 &&
         (multiple_of == 0 || std::fmod(value, multiple_of) == remainder) &&
         (not_multiple_of == 0 || std::fmod(value, not_multiple_of) != 0);
}

std::vector<Condition> read_conditions(const JsonField& when) {
  std::vector<std::string_view> names;
  std::vector<Condition> conditions;
  for (const WordFact& fact : word_facts) {
    names.emplace_back(fact.name);
    if (const auto field = when.find(fact.name)) {
      conditions.push_back(read_word_condition(*field, fact));
    }
  }
  for (const auto& [name, member] : number_facts) {
    names.emplace_back(name);
    if (const auto field = when.find(name)) {
      conditions.push_back(read_number_condition(*field, member));
    }
  }
  when.allow_only(names);
  return conditions;
}

}  // namespace gpuvet::sim
