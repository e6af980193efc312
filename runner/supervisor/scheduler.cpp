#include "runner/supervisor/scheduler.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "results/compare/pairing.h"

namespace gpuvet {
namespace {

bool is_one_stack(const Run& first, const Run& second) {
  return first.target == second.target && first.device_stack.stack == second.device_stack.stack;
}

/// True if the two stacks report the same UUID for at least one GPU. Some APIs, such as HIP and
/// OpenCL, give one GPU different UUIDs, so their UUIDs cannot be compared.
bool agree_on_uuids(const Run& first, const Run& second, const std::vector<Run*>& runs) {
  return std::ranges::any_of(runs, [&](const Run* one) {
    return is_one_stack(*one, first) && std::ranges::any_of(runs, [&](const Run* other) {
             return is_one_stack(*other, second) && is_same_card(*one, *other);
           });
  });
}

class RunQueue {
 public:
  explicit RunQueue(const std::vector<Run*>& runs) : all_(runs), waiting_(runs) {}

  void serve(const std::function<void(Run&)>& work) {
    while (Run* const run = take()) {
      std::exception_ptr error;
      try {
        work(*run);
      } catch (...) {
        error = std::current_exception();
      }
      const std::lock_guard lock(mutex_);
      first_error_ = first_error_ ? first_error_ : error;
      std::erase(running_, run);
      changed_.notify_all();
    }
  }

  void rethrow() const {
    if (first_error_) {
      std::rethrow_exception(first_error_);
    }
  }

 private:
  /// Waits for a run that may start. Returns null if none is left.
  Run* take() {
    std::unique_lock lock(mutex_);
    for (; !waiting_.empty() && !first_error_; changed_.wait(lock)) {
      const auto next = std::ranges::find_if(waiting_, [&](const Run* run) {
        return std::ranges::all_of(
            running_, [&](const Run* other) { return can_run_together(*run, *other, all_); });
      });
      if (next != waiting_.end()) {
        running_.push_back(*next);
        waiting_.erase(next);
        return running_.back();
      }
    }
    return nullptr;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  const std::vector<Run*>& all_;
  std::vector<Run*> waiting_;
  std::vector<Run*> running_;
  std::exception_ptr first_error_;
};

}  // namespace

bool can_run_together(const Run& first, const Run& second, const std::vector<Run*>& runs) {
  const DeviceInfo& one = first.device_stack.device;
  const DeviceInfo& other = second.device_stack.device;
  if (one.kind == DeviceKind::cpu || other.kind == DeviceKind::cpu) {
    return false;
  }
  // An index tells devices apart only within one stack: another API may number them differently.
  return (is_one_stack(first, second) && one.index != other.index) ||
         (!one.uuid.empty() && !other.uuid.empty() && !is_same_card(first, second) &&
          agree_on_uuids(first, second, runs));
}

int max_concurrent_runs(const std::vector<Run*>& runs, std::optional<std::int64_t> jobs) {
  std::vector<const Run*> together;
  for (const Run* run : runs) {
    if (run->device_stack.device.kind != DeviceKind::cpu &&
        std::ranges::all_of(
            together, [&](const Run* other) { return can_run_together(*run, *other, runs); })) {
      together.push_back(run);
    }
  }
  return static_cast<int>(
      std::clamp<std::int64_t>(std::ssize(together), 1, jobs.value_or(INT32_MAX)));
}

void for_each_run(const std::vector<Run*>& runs, std::optional<std::int64_t> jobs,
                  const std::function<void(Run&)>& work) {
  RunQueue queue(runs);
  std::vector<std::jthread> threads;
  for (int more = max_concurrent_runs(runs, jobs) - 1; more > 0; --more) {
    threads.emplace_back([&] { queue.serve(work); });
  }
  queue.serve(work);
  threads.clear();
  queue.rethrow();
}

}  // namespace gpuvet
