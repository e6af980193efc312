#include "results/report/comparison_group.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include <fmt/format.h>

#include "core/lists.h"
#include "results/compare/rounds.h"

namespace gpuvet {
namespace {

ComparisonGroup::Work work_of(const Measurement& gemm, const ReportEntry& entry) {
  // Sums in f32 are what one vendor does by default, and what the other must be asked for.
  const bool is_usual =
      gemm.math_mode == "f32-sums" || gemm.math_mode == "default" || gemm.math_mode == gemm.dtype;
  return {gemm.dtype, is_usual ? "" : gemm.math_mode, gemm.cache_mode, entry.is_simulated(),
          gemm.method};
}

bool was_tried(const Measurement& gemm) {
  return gemm.is_plain_gemm() && gemm.flops >= 1 && gemm.check.outcome != Outcome::skipped;
}

class GroupBuilder {
 public:
  explicit GroupBuilder(ComparisonGroup::Work work) : group_{std::move(work)} {}

  const ComparisonGroup::Work& work() const { return group_.work; }

  /// Precondition: each contender's come together.
  void add(std::size_t index, const ReportEntry& entry, const Measurement& gemm) {
    if (entry.disqualifying_finding(gemm.dtype) != nullptr) {
      append_new(group_.disqualified, index);
      return;
    }
    if (gemm.samples.empty() || !doubt_about(gemm).empty()) {
      return;
    }
    std::vector<ComparisonGroup::Column>& columns = group_.columns;
    if (columns.empty() || columns.back().entry != index) {
      columns.push_back({index});
    }
    const auto [place, is_new] = places_.try_emplace(gemm.check.id, group_.rows.size());
    if (is_new) {
      group_.rows.push_back({shape_label(gemm), gemm.flops});
    }
    auto& timings = group_.rows[place->second].timings;
    timings.resize(columns.size());
    timings.back() = {&gemm, throughput_of(gemm)};
  }

  ComparisonGroup finish(std::size_t against) && {
    for (ComparisonGroup::Row& row : group_.rows) {
      row.timings.resize(group_.columns.size());
    }
    group_.common_rows = std::ranges::count_if(group_.rows, &ComparisonGroup::Row::is_common);
    for (std::size_t i = 0; i < group_.columns.size(); ++i) {
      group_.reference = group_.columns[i].entry == against ? i : group_.reference;
      if (group_.common_rows > 0) {
        summarise(i);
      }
    }
    return std::move(group_);
  }

 private:
  /// The shapes share their rounds, and so their luck: the mean's interval is that of the ends.
  void summarise(std::size_t column) {
    const auto count = static_cast<double>(group_.common_rows);
    Throughput logs;
    std::optional<double> log_energy = 0.0;
    for (const ComparisonGroup::Row& row : group_.rows) {
      if (row.is_common()) {
        const auto& [gemm, rate] = *row.timings[column];
        logs = {logs.median + std::log(rate.median), logs.low + std::log(rate.low),
                logs.high + std::log(rate.high), logs.is_confident && rate.is_confident};
        log_energy = log_energy && gemm->joules > 0
                         ? std::optional(*log_energy + std::log(*gemm->joules * 1e12 / gemm->flops))
                         : std::nullopt;
      }
    }
    const auto mean = [&](double sum) { return std::exp(sum / count); };
    group_.columns[column].mean = {mean(logs.median), mean(logs.low), mean(logs.high),
                                   logs.is_confident};
    if (log_energy) {
      group_.columns[column].picojoules_per_flop = mean(*log_energy);
    }
  }

  ComparisonGroup group_;
  std::unordered_map<std::string, std::size_t> places_;
};

}  // namespace

Speedup Speedup::of(const Throughput& own, const Throughput& other) {
  return {own.median / other.median, own.low / other.high, own.high / other.low,
          own.is_confident && other.is_confident};
}

bool ComparisonGroup::Row::is_common() const {
  return std::ranges::all_of(timings, [](const auto& timing) { return timing.has_value(); });
}

std::string ComparisonGroup::title() const {
  const auto part = [](const std::string& value, const char* noun) {
    return value.empty() ? "" : fmt::format(", {} {}", value, noun);
  };
  return work.dtype + part(work.math_mode, "math") + part(work.cache_mode, "caches") +
         part(work.method, "timing") + (work.simulated ? ", SIMULATED" : "");
}

std::vector<std::size_t> ComparisonGroup::ranking() const {
  std::vector<std::size_t> order(columns.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t column) {
    return columns[column].mean.value_or(Throughput{}).median;
  });
  return order;
}

std::pair<std::string, double> ComparisonGroup::unit() const {
  const bool is_large = std::ranges::any_of(rows, [](const Row& row) {
    return std::ranges::any_of(
        row.timings, [](const auto& timing) { return timing && timing->rate.median >= 10'000; });
  });
  return {is_large ? "TFLOP/s" : "GFLOP/s", is_large ? 1000 : 1};
}

std::vector<ComparisonGroup> group_timings(const std::vector<ReportEntry>& entries,
                                           std::size_t against) {
  std::vector<GroupBuilder> builders;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    for (const Measurement& gemm : entries[index].run.measurements) {
      if (was_tried(gemm)) {
        const ComparisonGroup::Work work = work_of(gemm, entries[index]);
        const auto found = std::ranges::find(builders, work, &GroupBuilder::work);
        (found != builders.end() ? *found : builders.emplace_back(work))
            .add(index, entries[index], gemm);
      }
    }
  }
  std::vector<ComparisonGroup> groups;
  groups.reserve(builders.size());
  for (GroupBuilder& builder : builders) {
    groups.push_back(std::move(builder).finish(against));
  }
  std::erase_if(groups, [](const ComparisonGroup& group) {
    return group.columns.empty() && group.disqualified.empty();
  });
  return groups;
}

}  // namespace gpuvet
