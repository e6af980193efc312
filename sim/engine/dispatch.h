#pragma once

#include <functional>
#include <optional>

#include "sim/engine/machine.h"

namespace gpuvet::sim {

/// Each includes the one before it.
enum class Need { nothing, driver, context };

struct CallTraits {
  Need needs = Need::context;
  /// A release or a wait takes effect even when it is scripted to fail. The caller has done all
  /// that it can, and must not be blamed for a leak or for unfinished work afterwards.
  bool always_acts = false;
  /// Correct programs make this call to learn whether the library has started, so before the start
  /// it is refused without being misuse.
  bool may_come_first = false;
  // The ways in which a call may name another device than the current one, for a fault to match.
  std::optional<int> ordinal;
  ContextHandle context = ContextHandle::null;
  std::function<int(const Scenario&)> device;
  /// For a GEMM: what a fault's conditions are about. Called once, under the lock.
  std::function<const GemmFacts*(Machine&)> gemm;
};

using CallBody = std::function<void(Machine&, const Strikes&)>;

/// Plays the call's faults, runs `body` under the lock, and turns what it throws into an outcome.
Outcome dispatch(const Call& call, const CallTraits& traits, const CallBody& body) noexcept;

/// The same, for a body that no fault alters.
template <class Body>
Outcome dispatch_plain(const Call& call, const CallTraits& traits, const Body& body) noexcept {
  return dispatch(call, traits, [&](Machine& machine, const Strikes&) { body(machine); });
}

/// Plays the faults that act on the whole process. The caller must not hold the lock: other threads
/// go on during a hang, and exit handlers call back in.
void disturb_process(const char* call, const Strikes& strikes);

/// Tells the launcher, once, a fact of one of root_layout's tags. The caller holds the lock.
void note_fact(std::string_view tag, std::string_view fact);

/// For a mistake that does not make the call fail.
void note_misuse(const Call& call, std::string_view mistake);

}  // namespace gpuvet::sim
