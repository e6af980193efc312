#include "conformance/harness/in_flight.h"

#include <atomic>

#include "conformance/harness/harness.h"

namespace gpuvet::conformance {
namespace {

std::atomic<const std::function<std::string()>*> replay_in_flight = nullptr;

}  // namespace

InFlightTest::InFlightTest(std::function<std::string()> replay, bool is_announced)
    : replay_(std::move(replay)), is_announced_(is_announced) {
  if (is_announced_) {
    send_in_flight(replay_());
  }
  replay_in_flight = &replay_;
}

InFlightTest::~InFlightTest() {
  replay_in_flight = nullptr;
  if (is_announced_) {
    send_in_flight();
  }
}

std::string take_test_in_flight() {
  const auto* const replay = replay_in_flight.exchange(nullptr);
  return replay == nullptr ? "" : (*replay)();
}

}  // namespace gpuvet::conformance
