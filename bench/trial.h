#pragma once

#include <functional>

#include "bench/workload.h"
#include "results/result.h"

namespace gpuvet::bench {

/// Whether events can be this far apart around calls that the host saw take `wall`.
bool is_plausible(Seconds device, Seconds wall);

/// A simulated device's clock has nothing to do with the host's.
enum class Clock { real, simulated };

/// Times a workload, and throws what that does.
class Trial : Immovable {
 public:
  /// Hears of each run of calls before it starts, with their number.
  using Announce = std::function<void(double calls)>;

  /// Warms up. Adds what checking costs, now and later, to `check_time`.
  Trial(std::unique_ptr<Workload> workload, Clock clock, Seconds& check_time, Announce announce);

  const Workload& workload() const { return *workload_; }

  /// Poisons the output, times a run of calls, and checks what they left there.
  Sample sample();

 private:
  struct Timing {
    Seconds device;
    Seconds wall;
    Seconds cpu;
  };

  void calibrate(Seconds wanted);
  Timing time_calls();
  /// Runs a step of the workload, counts it as checking, and returns how long it took.
  Seconds as_checking(void (Workload::*step)());

  std::unique_ptr<Workload> workload_;
  Clock clock_;
  Seconds& check_time_;
  Announce announce_;
  std::unique_ptr<Event> start_;
  std::unique_ptr<Event> stop_;
  std::int64_t calls_ = 1;
  ScopedWait wait_;
};

}  // namespace gpuvet::bench
