// Faults that need a history, or company.

#include <algorithm>
#include <future>
#include <latch>

#include <fmt/format.h>

#include "conformance/trial_suite.h"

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

struct Mishap {
  Trial trial;
  Flaw flaw;
};

using MaybeMishap = std::optional<Mishap>;

class StateSuite : public TrialSuite {
 protected:
  static void expect_no_mishap(const char* circumstance, const std::function<MaybeMishap()>& work) {
    expect_no_defect([&]() -> Defect {
      if (const MaybeMishap mishap = work()) {
        report_flaw(mishap->trial, mishap->flaw, circumstance);
      }
      return std::nullopt;
    });
  }

  static MaybeMishap run_on(Workbench& bench, const Trial& trial) {
    const std::optional<Flaw> flaw = bench.run(trial);
    return flaw ? MaybeMishap({trial, *flaw}) : std::nullopt;
  }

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
};

using state = StateSuite;

TEST_P(state, new_contents) {
  expect_no_mishap("when the buffers get new contents", [&]() -> MaybeMishap {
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
        if (MaybeMishap mishap = run_on(bench, trial)) {
          return mishap;
        }
      }
    }
    return std::nullopt;
  });
}

// Each call adds to what the one before left, with no wait between them.
TEST_P(state, repeats) {
  const bool sums_in_c = output_of(list_.dtype()) == accumulator_of(list_.dtype());
  const int calls = !sums_in_c ? 16 : list_.dtype() == DType::f32 ? 10'000 : 1100;
  Trial trial = list_.add(list_.next_form(), {5, 4, 3}, Style::plain);
  trial.problem.alpha = calls;
  trial.problem.beta = 1;
  expect_no_mishap("after many calls in a row", [&]() -> MaybeMishap {
    Workbench bench = new_workbench();
    bench.start(trial, calls);
    const std::optional<Flaw> flaw = bench.finish();
    trial.problem.alpha = 1;  // As each call had it.
    return flaw ? MaybeMishap({trial, *flaw}) : std::nullopt;
  });
}

TEST_P(state, same_bits) {
  const std::string_view promise = engine().gemm().abilities().promise_of_same_bits;
  if (promise.empty()) {
    return skip(SkipReason::not_applicable,
                "the library does not promise the same bits from each call");
  }
  expect_no_mishap("when a call is repeated", [&]() -> MaybeMishap {
    // A long k over a small C is where libraries split the sum.
    for (const Shape shape : {Shape{33, 31, 35}, {16, 16, 4100}, {130, 64, 1030}}) {
      Trial trial = list_.add(list_.next_form(), shape, Style::plain);
      trial.values = list_.dtype() == DType::int8 ? Values::small_integers : Values::reals;
      Workbench bench = new_workbench();
      std::vector<std::byte> first;
      for (int call = 0; call < 3; ++call) {
        if (MaybeMishap mishap = run_on(bench, trial)) {
          return mishap;
        }
        if (call > 0 && !std::ranges::equal(first, bench.output())) {
          report({.message = fmt::format("two calls of {} differ, against {}",
                                         to_string(trial.problem), promise),
                  .finding = finding_class::contract,
                  .cause = "a repeated call gives other bits"});
          return std::nullopt;
        }
        first.assign(bench.output().begin(), bench.output().end());
      }
    }
    return std::nullopt;
  });
}

TEST_P(state, new_handles) {
  expect_no_mishap("after handles were made and released", [&]() -> MaybeMishap {
    for (int handle = 0; handle < (list_.dtype() == DType::f32 ? 70 : 3); ++handle) {
      Lane lane(case_seed() + handle);
      if (MaybeMishap mishap =
              run_on(lane.bench, list_.add(list_.next_form(), {17, 9, 5}, second_style()))) {
        return mishap;
      }
    }
    Workbench bench = new_workbench();
    return run_on(bench, list_.trials().front());
  });
}

TEST_P(state, streams) {
  expect_no_mishap("with several streams at once", [&]() -> MaybeMishap {
    std::vector<std::unique_ptr<Lane>> lanes(lane_count);
    std::ranges::generate(
        lanes, [seed = case_seed()]() mutable { return std::make_unique<Lane>(seed++); });
    const std::vector<Trial>& trials = work_for_lanes();
    for (std::size_t first = 0; first + lane_count <= trials.size(); first += lane_count) {
      for (int i = 0; i < lane_count; ++i) {
        lanes[i]->bench.start(trials[first + i]);
      }
      for (int i = lane_count - 1; i >= 0; --i) {
        if (const std::optional<Flaw> flaw = lanes[i]->bench.finish()) {
          return Mishap{trials[first + i], *flaw};
        }
      }
    }
    return std::nullopt;
  });
}

TEST_P(state, threads) {
  expect_no_mishap("from several threads at once", [&]() -> MaybeMishap {
    const std::vector<Trial>& trials = work_for_lanes();
    std::latch all_started(lane_count);
    const auto work = [&](std::uint64_t seed) -> MaybeMishap {
      all_started.arrive_and_wait();
      engine().device().make_current();
      Lane lane(seed);
      for (std::size_t i = 0; i < trials.size(); ++i) {
        if (MaybeMishap mishap = run_on(lane.bench, trials[(seed + i) % trials.size()])) {
          return mishap;
        }
      }
      return std::nullopt;
    };
    std::vector<std::future<MaybeMishap>> threads(lane_count);
    std::ranges::generate(threads, [&, seed = case_seed() / 2]() mutable {
      return std::async(std::launch::async, work, seed++);
    });
    std::exception_ptr error;
    for (std::future<MaybeMishap>& thread : threads) {
      try {
        if (MaybeMishap mishap = thread.get()) {
          return mishap;  // The futures wait for the other threads.
        }
      } catch (const std::exception&) {
        error = std::current_exception();
      }
    }
    if (error) {
      std::rethrow_exception(error);
    }
    return std::nullopt;
  });
}

GPUVET_FOR_EACH_TYPE(state);

}  // namespace
}  // namespace gpuvet::conformance
