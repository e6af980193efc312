#include "runner/supervisor/recorder.h"

#include "results/format/result_file.h"

namespace gpuvet {
namespace {

/// Checkpoints are this many write times apart, so that writing takes at most 5% of a run.
constexpr double cost_multiple = 20;

}  // namespace

Recorder::Recorder(Result& result, fs::path file) : result_(result), file_(std::move(file)) {
  // A pipe or a terminal cannot be overwritten, so it gets only the final result.
  if (std::error_code ignored; fs::exists(file_, ignored) && !fs::is_regular_file(file_, ignored)) {
    file_.clear();
  }
}

void Recorder::checkpoint() {
  const std::lock_guard lock(mutex_);
  write_unless_within(std::max(Seconds(1), cost_multiple * write_cost_));
}

void Recorder::checkpoint_failure() {
  constexpr int failures_written_at_once = 8;
  const std::lock_guard lock(mutex_);
  write_unless_within(++failures_ <= failures_written_at_once ? Seconds()
                                                              : cost_multiple * write_cost_);
}

void Recorder::write_unless_within(Seconds interval) {
  if (file_.empty() || since_write_.elapsed() < interval) {
    return;
  }
  const Stopwatch watch;
  Result snapshot = result_;
  snapshot.incomplete = "gpuvet was still running when it wrote this result";
  drop_unfinished_measurements(snapshot);
  try {
    write_result(file_, snapshot);
  } catch (const UsageError&) {  // NOLINT(bugprone-empty-catch): the final write reports it
  }
  write_cost_ = watch.elapsed();
  since_write_ = {};
}

void drop_unfinished_measurements(Result& result) {
  for (Run& run : result.runs) {
    std::erase_if(run.measurements, [](const Measurement& measurement) {
      return measurement.check.outcome == Outcome::passed && measurement.samples.empty();
    });
  }
}

}  // namespace gpuvet
