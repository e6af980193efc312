#include "reference/wrong_elements.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/text/text.h"

namespace gpuvet {

std::string describe_marked(const std::vector<bool>& marked, const std::string& noun) {
  constexpr std::size_t max_spans = 4;
  const auto total = static_cast<std::size_t>(std::ranges::count(marked, true));
  if (total == marked.size() && total > 1) {
    return fmt::format("all {}s", noun);
  }
  std::vector<std::string> spans;
  for (auto start = std::ranges::find(marked, true);
       start != marked.end() && spans.size() <= max_spans;) {
    const auto end = std::find(start, marked.end(), false);
    spans.push_back(
        fmt::format("{}{}", start - marked.begin(),
                    end - start > 1 ? fmt::format("-{}", end - marked.begin() - 1) : ""));
    start = std::find(end, marked.end(), true);
  }
  if (spans.size() > max_spans) {
    spans.back() = fmt::format("... ({} in all)", total);
  }
  return fmt::format("{}{} {}", noun, total > 1 ? "s" : "", join(spans, ", "));
}

std::string format_value(Number number, long double value) {
  if (std::isnan(value)) {
    return "NaN";
  }
  return number == Number::f64 || number == Number::i32
             ? fmt::format("{}", static_cast<double>(value))
             : fmt::format("{}", static_cast<float>(value));
}

std::string describe_position(const MatrixView& view, const Expectation& element, char name) {
  return fmt::format("{}({}, {}){}", name, element.row, element.column,
                     view.batch > 1 ? fmt::format(" of batch member {}", element.batch_index) : "");
}

std::string describe_miss(Number number, long double expected, double tolerance, double got) {
  return fmt::format("expected {} {}, got {}", format_value(number, expected),
                     tolerance == 0 ? "exactly" : fmt::format("within {:.3g}", tolerance),
                     format_value(number, got));
}

std::string describe_difference(const MatrixView& view, Number number, const Expectation& expected,
                                double got, char name) {
  return fmt::format("{}: {}", describe_position(view, expected, name),
                     describe_miss(number, expected.value, expected.tolerance, got));
}

double WrongElements::check(const Expectation& expected) {
  const auto error = static_cast<double>(std::abs(
      output_[view_.index(expected.batch_index, expected.row, expected.column)] - expected.value));
  if (!(error <= expected.tolerance)) {
    first_ = first_.value_or(expected);
    ++count_;
    mark(expected.batch_index, expected.row, expected.column);
  }
  return error;
}

void WrongElements::add_unlocated(const Selection& inexact) {
  counted_all_ = false;
  for (const auto& [indices, marked] : {std::pair{&inexact.batch_indices, &batch_indices_},
                                        {&inexact.rows, &rows_},
                                        {&inexact.columns, &columns_}}) {
    for (const std::int64_t index : *indices) {
      marked->at(index) = true;
    }
  }
}

void WrongElements::mark(std::int64_t batch_index, std::int64_t row, std::int64_t column) {
  batch_indices_.resize(view_.batch);
  rows_.resize(view_.rows);
  columns_.resize(view_.columns);
  batch_indices_[batch_index] = true;
  rows_[row] = true;
  columns_[column] = true;
}

Defect WrongElements::describe() const {
  if (!first_) {
    return std::nullopt;
  }
  const double got = output_[view_.index(first_->batch_index, first_->row, first_->column)];
  return fmt::format("{}\n{}{} of {} elements wrong, in {} and {}{}",
                     describe_difference(view_, output_.number, *first_, got, name_),
                     counted_all_ ? "" : "at least ", count_,
                     view_.rows * view_.columns * view_.batch, describe_marked(rows_, "row"),
                     describe_marked(columns_, "column"),
                     view_.batch > 1 ? " of " + describe_marked(batch_indices_, "member") : "");
}

}  // namespace gpuvet
