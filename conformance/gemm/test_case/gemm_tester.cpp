#include "conformance/gemm/test_case/gemm_tester.h"

#include <algorithm>

#include <fmt/format.h>

#include "conformance/gemm/test_case/fitting.h"
#include "core/hash.h"
#include "core/os/guarded_memory.h"
#include "core/text/text.h"
#include "reference/error_bound.h"
#include "reference/output_check.h"

namespace gpuvet::conformance {
namespace {

/// The rest is left for other processes and for the library's workspace.
constexpr double share_of_free_memory = 0.5;

void require_bytes(const Shape& shape, std::string_view what, double needed, double available) {
  if (needed > available) {
    throw Unsupported(SkipReason::out_of_memory, fmt::format("{} needs {} of {}", to_string(shape),
                                                             format_bytes(needed), what));
  }
}

}  // namespace

void require_host_memory(const Shape& shape, double bytes) {
  require_bytes(shape, "host memory, over half of what is free", bytes,
                share_of_free_memory * static_cast<double>(available_memory_bytes()));
}

GemmTester::~GemmTester() {
  if (is_queued_) {
    stream_.try_synchronize();
  }
}

std::optional<Failure> GemmTester::run(const GemmTestCase& test) {
  try {
    start(test);
    return finish();
  } catch (const VendorError& error) {
    return failure_of(error);
  }
}

void GemmTester::require_memory(const GemmTestCase& test) {
  const bool inexact_sums = gemm_.capabilities().inexact_sums;
  double checking = 0;
  double host = 0;
  double device = 0;
  double largest = 0;
  for (const GemmProblem& group : groups_of(test.problem)) {
    checking = std::max(checking, bytes_to_check(group, test.values, inexact_sums));
    for (const std::optional<OperandLayout>& layout : layouts_of(group, test.placement)) {
      if (layout) {
        host += 3 * layout->host_bytes();  // The upload, the download, and a CPU device's buffer.
        device += layout->device_bytes();
        largest = std::max(largest, layout->device_bytes());
      }
    }
  }
  host += checking;
  if (host + device < small_allocation_bytes) {
    return;
  }
  groups_.clear();
  const auto require = [&](std::string_view what, double needed, double available) {
    require_bytes(test.problem.shape, what, needed, available);
  };
  require_host_memory(test.problem.shape, host * jobs_);
  constexpr double address_space = 0x1p46;
  require("address space", device, address_space);
  if (const MemoryLimits limits = device_.memory_limits(); !limits.untouched_is_free) {
    require("device memory, over half of what is free", device,
            share_of_free_memory * static_cast<double>(limits.free_bytes));
    require("memory in one buffer, more than the device allows", largest + GuardedMemory::granule,
            static_cast<double>(limits.largest_buffer_bytes));
  }
}

void GemmTester::start(const GemmTestCase& test, int calls) {
  if (std::exchange(is_queued_, false)) {  // The previous test case threw an exception.
    stream_.synchronize();
  }
  const GemmCapabilities capabilities = gemm_.capabilities();
  capabilities.require(test.problem);
  if (!suits_placement(test, capabilities.limits)) {
    throw NotApplicable("the function does not take unaligned matrices");
  }
  if (!is_conclusive(test.problem, test.values)) {
    throw NotApplicable(fmt::format("{} has no exact answer", to_string(test.problem)));
  }
  const bool unsigned_right = test.problem.dtype == DType::int8 && capabilities.unsigned_int8_right;
  if (test.placement == Placement::shared && unsigned_right) {
    throw NotApplicable("the library reads A and B as different types");
  }
  std::ranges::for_each(groups_, &GroupOperands::drop_inputs);
  require_memory(test);

  const std::vector<GemmProblem> problems = groups_of(test.problem);
  const std::uint64_t seed = hash(id_of(test), seed_);
  groups_.resize(problems.size());
  for (std::size_t i = 0; i < problems.size(); ++i) {
    groups_[i].prepare(
        device_, {problems[i], test.values, test.placement}, seed + i,
        {.unsigned_right = unsigned_right, .inexact_sums = capabilities.inexact_sums});
  }
  is_queued_ = true;
  std::vector<GemmGroup> call;
  for (GroupOperands& group : groups_) {
    call.push_back(group.upload(stream_));
    call.back().problem.alpha /= calls;
  }
  for (int i = 0; i < calls; ++i) {
    gemm_.enqueue(call);
  }
}

std::optional<Failure> GemmTester::finish() {
  for (GroupOperands& group : groups_) {
    group.download(stream_);
  }
  stream_.synchronize();
  is_queued_ = false;

  std::optional<Failure> first;
  const auto keep_first = [&](std::size_t group, std::optional<Failure> failure) {
    if (failure && !first) {
      first = std::move(failure);
      first->message.insert(0, groups_.size() > 1 ? fmt::format("group {}: ", group) : "");
    }
  };
  // Every guard page is checked, so that no stray access is left for the next test case.
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    keep_first(i, groups_[i].check_guard_pages());
  }
  for (std::size_t i = 0; i < groups_.size() && !first; ++i) {
    keep_first(i, groups_[i].check_memory());
  }
  for (std::size_t i = 0; i < groups_.size() && !first; ++i) {
    keep_first(i, groups_[i].check_values(seed_));
  }
  return first;
}

int GemmTester::effective_bits() const {
  std::optional<int> fewest;
  for (const GroupOperands& group : groups_) {
    if (const int bits = group.effective_bits(); bits > 0) {  // An empty group has none.
      fewest = std::min(bits, fewest.value_or(bits));
    }
  }
  return fewest.value_or(0);
}

}  // namespace gpuvet::conformance
