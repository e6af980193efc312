#include "sim/engine/state/work_queue.h"

#include <algorithm>
#include <utility>

namespace gpuvet::sim {
namespace {

constexpr double launch_latency_seconds = 5e-6;

bool are_ordered(const Stream& one, const Stream& other) {
  const bool either_default =
      one.handle == StreamHandle::null || other.handle == StreamHandle::null;
  return one.handle == other.handle || (either_default && one.blocking && other.blocking);
}

}  // namespace

WorkQueue::Ticket WorkQueue::submit(Work work) {
  pending_.push_back({++last_ticket_, std::move(work)});
  return last_ticket_;
}

void WorkQueue::finish(Ticket ticket) {
  std::vector<Stream> awaited;  // The streams of the later entries that must run.
  for (std::size_t i = pending_.size(); i-- > 0;) {
    Entry& entry = pending_[i];
    bool known = false;
    entry.due = entry.ticket == ticket;
    for (const Stream& stream : awaited) {
      entry.due = entry.due || are_ordered(entry.work.stream, stream);
      known = known || entry.work.stream.handle == stream.handle;
    }
    if (entry.due && !known) {
      awaited.push_back(entry.work.stream);
    }
  }
  run_due();
}

void WorkQueue::finish(const Stream& stream) {
  finish(submit({.stream = stream}));
}

void WorkQueue::finish_all() {
  for (Entry& entry : pending_) {
    entry.due = true;
  }
  run_due();
}

bool WorkQueue::poll(Ticket ticket) {
  const auto entry = std::ranges::find(pending_, ticket, &Entry::ticket);
  if (entry != pending_.end() && !std::exchange(entry->polled, true)) {
    return false;
  }
  finish(ticket);
  return true;
}

bool WorkQueue::poll(const Stream& stream) {
  const auto last = std::find_if(pending_.rbegin(), pending_.rend(), [&](const Entry& entry) {
    return are_ordered(entry.work.stream, stream);
  });
  if (last != pending_.rend() && !std::exchange(last->polled, true)) {
    return false;
  }
  finish(stream);
  return true;
}

void WorkQueue::reset() {
  pending_.clear();
  sticky_error_ = false;
}

bool WorkQueue::uses(const Allocation& allocation) const {
  return std::ranges::any_of(pending_, [&](const Entry& entry) {
    return std::ranges::count(entry.work.uses, &allocation) != 0;
  });
}

int WorkQueue::gemms_in_other_streams(StreamHandle stream) const {
  return static_cast<int>(std::ranges::count_if(pending_, [&](const Entry& entry) {
    return entry.work.is_gemm && entry.work.stream.handle != stream;
  }));
}

void WorkQueue::run_due() {
  bool after_host_function = false;  // Work behind a host function has no launch latency.
  for (Entry& entry : pending_) {
    if (entry.due && entry.work.run && !sticky_error_) {
      clock_ += (after_host_function ? 0 : launch_latency_seconds) + entry.work.seconds;
      after_host_function = after_host_function || entry.work.is_host_function;
      std::exchange(entry.work.run, nullptr)();  // Runs only once, even if it throws.
    }
  }
  std::erase_if(pending_, [&](const Entry& entry) { return entry.due || sticky_error_; });
}

}  // namespace gpuvet::sim
