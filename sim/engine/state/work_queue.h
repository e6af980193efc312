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
  bool blocking = true;                      // True if it synchronises with the default stream.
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

/// The pending work of one device. Work runs only when something waits for it, so a program that
/// omits a synchronisation gets stale data every time, not just occasionally.
class WorkQueue {
 public:
  using Ticket = std::uint64_t;

  Ticket submit(Work work);

  /// Each `finish` runs the named work and the work that is ordered before it, and nothing else.
  void finish(Ticket ticket);
  void finish(const Stream& stream);
  void finish_all();

  /// Returns false the first time that pending work is polled, and finishes it the second time.
  bool poll(Ticket ticket);
  bool poll(const Stream& stream);

  /// Drops all work and clears the sticky error, as destroying a context does.
  void reset();

  bool uses(const Allocation& allocation) const;
  /// Counts the pending GEMMs that are not in `stream`.
  int gemms_in_other_streams(StreamHandle stream) const;

  /// Drops all current and future work until reset(), as a device fault does.
  void set_sticky_error() { sticky_error_ = true; }
  bool has_sticky_error() const { return sticky_error_; }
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
  bool sticky_error_ = false;
};

}  // namespace gpuvet::sim
