#pragma once

#include <functional>

#include "bench/harness/pacing.h"
#include "bench/harness/workload.h"
#include "model/result/result.h"

namespace gpuvet::bench {

/// Whether events can be this far apart around calls that the host saw take `wall`.
bool is_plausible(Seconds device, Seconds wall);

/// A simulated device's clock has nothing to do with the host's.
enum class Clock { real, simulated };

struct TrialPlan {
  Timer timer = Timer::held_events;
  Clock clock = Clock::real;
  Pacing pacing = steady_state;
  /// Whether this process's own threads do the work.
  bool is_on_host = false;
  const Monitor* monitor = nullptr;
  int peers = 0;  // gpuvet's other workers on the device.
  /// Hears of each run of calls before it starts, with their number.
  std::function<void(double calls)> announce = [](double /*calls*/) {};
};

/// Times a workload, and throws what that does.
class Trial : Immovable {
 public:
  /// Verifies the workload and warms up. Adds what checking costs, now and later, to `check_time`.
  Trial(std::unique_ptr<Workload> workload, TrialPlan plan, Seconds& check_time);

  const Workload& workload() const { return *workload_; }

  /// Poisons the output, times a run of calls, and checks what they left there.
  Sample sample();

  /// Of each sample's calls, those whose output is checked.
  std::int64_t checked_calls() const { return checked_calls_; }

  /// The fastest of those that the library suggested; nothing if it offers no choice.
  const std::optional<AlgorithmRecord>& algorithm() const { return algorithm_; }

 private:
  struct Timing {
    Seconds measured{};
    Seconds wall{};  // From when the device could start.
    Seconds cpu{};
    Seconds to_enqueue_one{};  // On the host, over the first few calls.
  };

  /// Runs once, as soon as the device has calls to work on.
  using UnderLoad = std::function<void()>;

  void verify();
  void calibrate();
  void choose_among(const std::vector<AlgorithmRecord>& algorithms);
  void warm_up();
  Timing time_calls(UnderLoad under_load = {});
  /// Nothing if the stream was to be held and was not.
  std::optional<Timing> time_batch(std::int64_t calls, UnderLoad& under_load);
  void add_energy(Sample& sample, Seconds load_before) const;
  bool is_believable(const Timing& timing) const;
  /// Runs a step of the workload, and counts it as checking.
  void as_checking(void (Workload::*step)());

  std::unique_ptr<Workload> workload_;
  TrialPlan plan_;
  Seconds& check_time_;
  std::unique_ptr<Event> start_;
  std::unique_ptr<Event> stop_;
  std::optional<AlgorithmRecord> algorithm_;
  std::int64_t calls_ = 1;
  std::int64_t checked_calls_ = 1;
  Seconds load_{};  // How long the device has been busy without a long pause.
  bool holding_ = false;
  bool hold_failed_ = false;
  bool is_warm_ = false;
  bool is_unsettled_ = false;
  ScopedWait wait_;
};

}  // namespace gpuvet::bench
