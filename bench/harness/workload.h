#pragma once

#include <map>
#include <stdexcept>

#include "reference/wrong_elements.h"
#include "worker/operands/operands.h"

namespace gpuvet::bench {

/// Thrown when a call's output is wrong. No time may be recorded for such a call.
class WrongOutput : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

inline void throw_if_wrong(const Defect& defect) {
  if (defect) {
    throw WrongOutput(*defect);
  }
}

/// An untimed warm-up call wakes the device just before the timed calls. It gives a different
/// answer or writes elsewhere, so its output cannot be mistaken for a timed call's.
enum class CallKind { warm_up, timed };

/// One call with its data already on the device, ready to be repeated. Any method may throw
/// WrongOutput, VendorError or Unsupported. Running out of memory counts as Unsupported.
class Workload : Immovable {
 public:
  explicit Workload(const DeviceSite& site) : site_(site) {}
  virtual ~Workload() = default;

  const DeviceSite& site() const { return site_; }
  Device& device() const { return site_.device; }
  Stream& stream() const { return site_.stream; }

  virtual void enqueue(CallKind kind) = 0;

  /// Overwrites the output, so that check_output() fails until a timed call has written it again.
  virtual void poison_output() = 0;
  /// Waits for the device, and throws WrongOutput if the output is wrong.
  virtual void check_output() = 0;

  /// Makes and checks the first, untimed calls. Runs again after each change of algorithm.
  virtual void verify() {
    poison_output();
    enqueue(CallKind::timed);
    check_output();
  }

  /// Prepares for samples of this many calls. Returns how many of them check_output() will check.
  virtual std::int64_t set_calls_per_sample(std::int64_t /*calls*/) { return 1; }

  /// Comes before each loop of timed calls and its warm-up calls, and is not timed. Returns how
  /// many calls the loop may make: at least 1, and at most `calls`.
  virtual std::int64_t begin_loop(std::int64_t calls) { return calls; }
  /// Like begin_loop() with the same calls, but cheap: the output need not be right afterwards.
  virtual void repeat_loop() {}

  /// The time already measured for a step that a process cannot repeat, such as starting a driver.
  virtual std::optional<Seconds> measured_time() const { return std::nullopt; }

  /// The algorithms that the library suggests, best first. Empty if it offers no choice.
  virtual std::vector<AlgorithmRecord> list_algorithms() { return {}; }
  virtual void use_algorithm(const AlgorithmRecord& /*algorithm*/) {}

  virtual std::optional<OccupancyRecord> occupancy() const { return std::nullopt; }

  /// What the checks so far have observed, to be added to each Sample::telemetry.
  virtual std::map<std::string, double> readings() const { return {}; }

 private:
  DeviceSite site_;
};

}  // namespace gpuvet::bench
