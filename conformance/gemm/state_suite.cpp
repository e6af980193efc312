// Faults that need a history, or company.

#include <algorithm>
#include <atomic>
#include <future>
#include <latch>
#include <mutex>

#include <fmt/format.h>

#include "conformance/gemm/trial_suite.h"
#include "conformance/harness/known_failures.h"
#include "conformance/harness/problem_tally.h"

namespace gpuvet::conformance {
namespace {

constexpr int lane_count = 4;

/// A stream with a handle and buffers of its own.
struct Lane {
  explicit Lane(std::uint64_t seed)
      : stream(engine().device().create_stream()),
        gemm(engine().create_gemm(*stream)),
        bench(engine().device(), *stream, *gemm, seed) {}

  std::unique_ptr<Stream> stream;
  std::unique_ptr<Gemm> gemm;
  Workbench bench;
};

class StateSuite : public TrialSuite {
 protected:
  /// Runs `work`, and then reports what it met. Shrinking waits until then, since it would disturb
  /// the state that is being tested.
  void expect_no_flaw(const char* circumstance, const std::function<void()>& work) {
    expect_no_defect([&]() -> Defect {
      try {
        work();
      } catch (const Unsupported& refusal) {
        tally_.add_refusal(refusal);
      }
      return std::nullopt;
    });
    if (gravest_) {
      report_flaw(gravest_->first, gravest_->second, circumstance);
    }
    if (!is_over_) {
      tally_.report();
    }
  }

  /// Runs one step of a trial, on any thread. False if it is refused or has a flaw.
  bool attempt(const Trial& trial, const std::function<std::optional<Flaw>()>& step) {
    std::optional<Flaw> flaw;
    try {
      flaw = step();
    } catch (const VendorError& error) {
      flaw = flaw_of(error);
    } catch (const Unsupported& refusal) {
      const std::lock_guard lock(mutex_);
      tally_.add_refusal(refusal, trial.problem);
      return false;
    }
    const std::lock_guard lock(mutex_);
    tally_.add_run();
    if (flaw && !is_over_) {
      const bool is_accepted = is_waived(trial, *flaw) || is_unpromised(trial);
      if (!gravest_ || !is_accepted) {
        gravest_ = {trial, *flaw};
      }
      // Only a wrong result is sure to leave the device fit for the next call.
      is_over_ = !is_accepted || flaw->finding != std::string_view(finding_class::wrong_result);
    }
    return !flaw;
  }

  bool run_on(Workbench& bench, const Trial& trial) {
    return !is_over_ && attempt(trial, [&] { return bench.run(trial); });
  }

  bool is_over() const { return is_over_; }

  /// One that every library promises for this type.
  Style second_style() const { return list_.dtype() == DType::int8 ? Style::plain : Style::scaled; }

  /// Long enough to overlap, and large enough for a shared workspace.
  const std::vector<Trial>& work_for_lanes() {
    for (int i = 0; i < 40; ++i) {
      const std::int64_t size = i % 10 == 0 ? 200 : 64;
      list_.add(list_.next_form(),
                {list_.between(size / 2, size), list_.between(size / 2, size),
                 list_.between(size / 2, size)},
                i % 2 == 0 ? Style::plain : second_style());
    }
    return list_.trials();
  }

 private:
  std::mutex mutex_;
  ProblemTally tally_;
  std::optional<std::pair<Trial, Flaw>> gravest_;
  std::atomic<bool> is_over_ = false;
};

using state = StateSuite;

TEST_P(state, new_contents) {
  expect_no_flaw("when the buffers get new contents", [&] {
    for (const Shape shape : {Shape{7, 5, 3},
                              {64, 1, 64},
                              {1, 64, 64},
                              {64, 64, 64},
                              {260, 8, 260},
                              {8, 260, 260},
                              {200, 200, 200}}) {
      const Trial trial = list_.add(list_.next_form(), shape, Style::plain);
      Workbench bench = new_workbench();
      for (int contents = 0; contents < 4; ++contents, bench.change_data()) {
        run_on(bench, trial);
      }
    }
  });
}

// Each call adds to what the one before left, with no wait between them.
TEST_P(state, repeats) {
  const bool sums_in_c = output_of(list_.dtype()) == accumulator_of(list_.dtype());
  const int calls = !sums_in_c ? 16 : list_.dtype() == DType::f32 ? 10'000 : 1100;
  Trial trial = list_.add(list_.next_form(), {5, 4, 3}, Style::plain);
  trial.problem.alpha = calls;
  trial.problem.beta = 1;
  expect_no_flaw("after many calls in a row", [&] {
    Workbench bench = new_workbench();
    Trial one_call = trial;
    one_call.problem.alpha = 1;
    attempt(one_call, [&] {
      bench.start(trial, calls);
      return bench.finish();
    });
  });
}

TEST_P(state, same_bits) {
  const std::string_view promise = engine().gemm().abilities().promise_of_same_bits;
  if (promise.empty()) {
    return skip(SkipReason::not_applicable,
                "the library does not promise the same bits from each call");
  }
  expect_no_flaw("when a call is repeated", [&] {
    // A long k over a small C is where libraries split the sum.
    for (const Shape shape : {Shape{33, 31, 35}, {16, 16, 4100}, {130, 64, 1030}}) {
      Trial trial = list_.add(list_.next_form(), shape, Style::plain);
      trial.values = list_.dtype() == DType::int8 ? Values::small_integers : Values::reals;
      Workbench bench = new_workbench();
      std::vector<std::byte> first;
      for (int call = 0; call < 3 && run_on(bench, trial); ++call) {
        if (call > 0 && !std::ranges::equal(first, bench.output())) {
          report({.message = fmt::format("two calls of {} differ, against {}",
                                         to_string(trial.problem), promise),
                  .finding = finding_class::contract,
                  .cause = "a repeated call gives other bits"},
                 trial.problem);
          break;
        }
        first.assign(bench.output().begin(), bench.output().end());
      }
    }
  });
}

TEST_P(state, new_handles) {
  expect_no_flaw("after handles were made and released", [&] {
    for (int handle = 0; handle < (list_.dtype() == DType::f32 ? 70 : 3) && !is_over(); ++handle) {
      Lane lane(case_seed() + handle);
      run_on(lane.bench, list_.add(list_.next_form(), {17, 9, 5}, second_style()));
    }
    Workbench bench = new_workbench();
    run_on(bench, list_.trials().front());
  });
}

TEST_P(state, streams) {
  expect_no_flaw("with several streams at once", [&] {
    std::vector<std::unique_ptr<Lane>> lanes(lane_count);
    std::ranges::generate(
        lanes, [seed = case_seed()]() mutable { return std::make_unique<Lane>(seed++); });
    const std::vector<Trial>& trials = work_for_lanes();
    for (std::size_t first = 0; first + lane_count <= trials.size() && !is_over();
         first += lane_count) {
      std::array<bool, lane_count> is_started{};
      for (int i = 0; i < lane_count; ++i) {
        is_started[i] = attempt(trials[first + i], [&]() -> std::optional<Flaw> {
          lanes[i]->bench.start(trials[first + i]);
          return std::nullopt;
        });
      }
      for (int i = lane_count - 1; i >= 0; --i) {
        if (is_started[i]) {
          attempt(trials[first + i], [&] { return lanes[i]->bench.finish(); });
        }
      }
    }
  });
}

TEST_P(state, threads) {
  expect_no_flaw("from several threads at once", [&] {
    const std::vector<Trial>& trials = work_for_lanes();
    std::latch all_started(lane_count);
    const auto work = [&](std::uint64_t seed) {
      all_started.arrive_and_wait();
      engine().device().make_current();
      Lane lane(seed);
      for (std::size_t i = 0; i < trials.size(); ++i) {
        run_on(lane.bench, trials[(seed + i) % trials.size()]);
      }
    };
    std::vector<std::future<void>> threads(lane_count);
    std::ranges::generate(threads, [&, seed = case_seed() / 2]() mutable {
      return std::async(std::launch::async, work, seed++);
    });
    for (std::future<void>& thread : threads) {
      thread.get();  // If this throws, the futures wait for the other threads.
    }
  });
}

GPUVET_FOR_EACH_TYPE(state);

}  // namespace
}  // namespace gpuvet::conformance
