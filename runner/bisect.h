#pragma once

// Where in an ordered list of installs something changed.

#include <functional>

#include "runner/ab.h"

namespace gpuvet {

/// A change from one install to a later one. Those between could not be told from either.
struct Boundary {
  std::size_t before;
  std::size_t after;
  RunComparison changes;
};

/// Compares two installs by their places in the list.
using CompareInstalls = std::function<RunComparison(std::size_t before, std::size_t after)>;

struct Bisection {
  RunComparison ends;
  std::vector<Boundary> boundaries;  // In order.
  std::vector<Boundary> unsettled;   // Ranges that show no change, but might hold one.
};

/// Halves each range whose ends differ. Precondition: at least two installs.
Bisection bisect(std::size_t installs, const CompareInstalls& compare);

bool is_for_the_worse(const RunComparison& changes);

// Each install is a survey with one run. An install that becomes unusable throws Error.

/// A known failure counts like any other.
Bisection bisect_conformance(const std::vector<Result>& installs, const ConformRequest& request,
                             Timeout timeout, Progress& progress);

Bisection bisect_speed(const std::vector<Result>& installs, AbRequest request, Progress& progress);

}  // namespace gpuvet
