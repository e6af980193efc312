#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sim/engine/types.h"

namespace gpuvet::sim {

class Allocation;

struct Stream {
  int device = 0;
  StreamHandle handle = StreamHandle::null;  // Null for the device's default stream.
  bool blocking = true;                      // Whether it takes turns with the default stream.
  ContextHandle context = ContextHandle::null;
};

struct Work {
  Stream stream;
  double seconds = 0;  // On the virtual clock.
  std::vector<const Allocation*> uses;
  std::function<void()> run;
  bool is_gemm = false;
  bool is_host_function = false;
};

/// All that one device has been asked to do. Work runs only when something waits for it, so a
/// program that leaves out a synchronisation gets stale data every time, not once in a while.
class WorkQueue {
 public:
  using Ticket = std::uint64_t;

  Ticket submit(Work work);

  /// Each of these runs what it names and what that must follow, and nothing else.
  void finish(Ticket ticket);
  void finish(const Stream& stream);
  void finish_all();

  /// Whether the work is done. It never is at the first time of asking, and always at the second.
  bool poll(Ticket ticket);
  bool poll(const Stream& stream);

  /// Drops all work and any sticky error, as the end of a context does.
  void reset();

  bool uses(const Allocation& allocation) const;
  /// How many GEMMs wait in other streams.
  int gemms_beside(StreamHandle stream) const;

  /// Drops all work for good, as a fault on a device does.
  void poison() { poisoned_ = true; }
  bool is_poisoned() const { return poisoned_; }
  /// Seconds of work done so far.
  double clock() const { return clock_; }

 private:
  struct Entry {
    Ticket ticket;
    Work work;
    bool due = false;
    bool polled = false;
  };

  void run_due();

  std::vector<Entry> pending_;
  Ticket last_ticket_ = 0;
  double clock_ = 0;
  bool poisoned_ = false;
};

}  // namespace gpuvet::sim
