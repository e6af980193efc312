#include "reference/wrong_elements.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/text/text.h"

namespace gpuvet {
namespace {

/// Such as "row 3", "rows 0-7, 64" or "all rows".
std::string describe_marked(const std::vector<bool>& marked, const std::string& noun) {
  constexpr std::size_t most_stretches = 4;
  const auto total = static_cast<std::size_t>(std::ranges::count(marked, true));
  if (total == marked.size() && total > 1) {
    return fmt::format("all {}s", noun);
  }
  std::vector<std::string> stretches;
  for (auto start = std::ranges::find(marked, true);
       start != marked.end() && stretches.size() <= most_stretches;) {
    const auto end = std::find(start, marked.end(), false);
    stretches.push_back(
        fmt::format("{}{}", start - marked.begin(),
                    end - start > 1 ? fmt::format("-{}", end - marked.begin() - 1) : ""));
    start = std::find(end, marked.end(), true);
  }
  if (stretches.size() > most_stretches) {
    stretches.back() = fmt::format("... ({} in all)", total);
  }
  return fmt::format("{}{} {}", noun, total > 1 ? "s" : "", join(stretches, ", "));
}

}  // namespace

std::string format_value(Number number, long double value) {
  if (std::isnan(value)) {
    return "NaN";
  }
  return number == Number::f64 || number == Number::i32
             ? fmt::format("{}", static_cast<double>(value))
             : fmt::format("{}", static_cast<float>(value));
}

double WrongElements::check(const Expectation& expected) {
  const auto error = static_cast<double>(std::abs(
      output_[view_.index(expected.member, expected.row, expected.column)] - expected.value));
  if (!(error <= expected.tolerance)) {
    first_ = first_.value_or(expected);
    ++count_;
    mark(expected.member, expected.row, expected.column);
  }
  return error;
}

void WrongElements::suspect(const Selection& lines) {
  counted_all_ = false;
  for (const auto& [indices, marked] :
       {std::pair{&lines.members, &members_}, {&lines.rows, &rows_}, {&lines.columns, &columns_}}) {
    for (const std::int64_t index : *indices) {
      marked->at(index) = true;
    }
  }
}

void WrongElements::mark(std::int64_t member, std::int64_t row, std::int64_t column) {
  members_.resize(view_.batch);
  rows_.resize(view_.rows);
  columns_.resize(view_.columns);
  members_[member] = true;
  rows_[row] = true;
  columns_[column] = true;
}

Defect WrongElements::describe() const {
  if (!first_) {
    return std::nullopt;
  }
  const Expectation& first = *first_;
  const bool is_batch = view_.batch > 1;
  return fmt::format(
      "C({}, {}){}: expected {} {}, got {}\n{}{} of {} elements wrong, in {} and {}{}", first.row,
      first.column, is_batch ? fmt::format(" of batch member {}", first.member) : "",
      format_value(output_.number, first.value),
      first.tolerance == 0 ? "exactly" : fmt::format("within {:.3g}", first.tolerance),
      format_value(output_.number, output_[view_.index(first.member, first.row, first.column)]),
      counted_all_ ? "" : "at least ", count_, view_.rows * view_.columns * view_.batch,
      describe_marked(rows_, "row"), describe_marked(columns_, "column"),
      is_batch ? " of " + describe_marked(members_, "member") : "");
}

}  // namespace gpuvet
