#pragma once

#include <stdexcept>

#include "reference/wrong_elements.h"
#include "worker/operands/operands.h"

namespace gpuvet::bench {

/// A call's output is wrong, so no time may be recorded for it.
class BadSample : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// Throws BadSample if there is a defect.
inline void require_right(const Defect& defect) {
  if (defect) {
    throw BadSample(*defect);
  }
}

/// A decoy is an untimed call just before the timed ones. It wakes the device, and gives a
/// different answer, so that its output cannot be mistaken for a timed call's.
enum class Turn { decoy, timed };

enum class Timer {
  held_events,  // The calls are all queued before the device starts, so launches cost nothing.
  events,
  host_clock,  // Until the device has finished too.
};

/// One call, resident on a device and ready to be repeated.
/// Throws BadSample, VendorError, or Unsupported, which is also the answer if it does not fit.
class Workload : Immovable {
 public:
  explicit Workload(const GemmSite& site) : site_(site) {}
  virtual ~Workload() = default;

  const GemmSite& site() const { return site_; }

  virtual void enqueue(Turn turn) = 0;

  /// Makes the first calls, untimed, and checks them. It comes before any other call, and again
  /// after each change of algorithm.
  virtual void verify();

  /// Prepares for runs of this many calls. Gives how many of a run's outputs check_output() sees.
  virtual std::int64_t plan_runs_of(std::int64_t /*calls*/) { return 1; }

  /// After the first, the second fails until a run of calls has ended. It waits for the device.
  virtual void poison_output() = 0;
  virtual void check_output() = 0;

  /// For what a process does only once, and has done.
  virtual std::optional<Seconds> time_taken() const { return std::nullopt; }

  /// Those that the library suggests, its favourite first; none if it offers no choice.
  virtual std::vector<AlgorithmRecord> list_algorithms() { return {}; }
  virtual void use_algorithm(const AlgorithmRecord& /*algorithm*/) {}

  virtual std::optional<OccupancyRecord> occupancy() const { return std::nullopt; }

 private:
  GemmSite site_;
};

/// What a workload writes, and the host's copy of it.
class Output {
 public:
  Output(const GemmSite& site, std::size_t bytes);

  Buffer& buffer() { return buffer_; }
  void poison(std::byte value = poison_byte);
  std::span<const std::byte> fetch();

 private:
  Stream& stream_;
  Buffer buffer_;
  PinnedBuffer copy_;
};

}  // namespace gpuvet::bench
