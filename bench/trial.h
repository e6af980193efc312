#pragma once

#include <functional>

#include "bench/workload.h"
#include "results/result.h"

namespace gpuvet::bench {

/// Whether events can be this far apart around calls that the host saw take `wall`.
bool is_plausible(Seconds device, Seconds wall);

/// A simulated device's clock has nothing to do with the host's.
enum class Clock { real, simulated };

/// A sample lasts at least this long, and this many times as long as its check.
struct SampleLength {
  Seconds shortest;
  double checks;
};

/// Long enough for a GPU's clocks to follow the load, and checking stays near a tenth of a sweep.
inline constexpr SampleLength gpu_sample{Seconds(0.02), 8};
/// A CPU's noise lies between rounds, so its time is better spent on more of those.
inline constexpr SampleLength cpu_sample{Seconds(0.003), 2};
/// So short that the machine rarely changes speed between two that follow each other.
inline constexpr SampleLength interleaved_slice{Seconds(0.003), 1};

struct TrialPlan {
  Timer timer = Timer::held_events;
  Clock clock = Clock::real;
  SampleLength length = gpu_sample;
  /// Whether this process's own threads do the work.
  bool is_on_host = false;
  /// Hears of each run of calls before it starts, with their number.
  std::function<void(double calls)> announce = [](double /*calls*/) {};
  /// Adds the device's state to a sample, as soon as its calls have ended.
  std::function<void(Sample&)> observe = [](Sample& /*sample*/) {};
};

/// Times a workload, and throws what that does.
class Trial : Immovable {
 public:
  /// Warms up. Adds what checking costs, now and later, to `check_time`.
  Trial(std::unique_ptr<Workload> workload, TrialPlan plan, Seconds& check_time);

  const Workload& workload() const { return *workload_; }

  /// Poisons the output, times a run of calls, and checks what they left there.
  Sample sample();

  /// The fastest of those that the library suggested; nothing if it offers no choice.
  const std::optional<AlgorithmRecord>& algorithm() const { return algorithm_; }

  /// Keeps the device busy until its sensor has caught up, and then weighs each run of calls by the
  /// power during it. Nothing if there is no reading, or the host cannot keep it busy.
  std::optional<double> joules_per_call(const std::function<Figure()>& read_milliwatts);

 private:
  struct Timing {
    Seconds measured{};
    Seconds wall{};  // From when the device could start.
    Seconds cpu{};
  };

  void warm_up();
  void choose_among(const std::vector<AlgorithmRecord>& algorithms);
  void calibrate(Seconds wanted);
  Timing time_calls();
  /// Nothing if the stream was to be held and was not.
  std::optional<Timing> time_batch(std::int64_t calls, Turn final_turn);
  bool is_believable(const Timing& timing) const;
  /// Runs a step of the workload, counts it as checking, and returns how long it took.
  Seconds as_checking(void (Workload::*step)());

  std::unique_ptr<Workload> workload_;
  TrialPlan plan_;
  Seconds& check_time_;
  std::unique_ptr<Event> start_;
  std::unique_ptr<Event> stop_;
  std::optional<AlgorithmRecord> algorithm_;
  std::int64_t calls_ = 1;
  bool holding_ = false;
  bool hold_failed_ = false;
  ScopedWait wait_;
};

}  // namespace gpuvet::bench
