#pragma once

#include <gtest/gtest.h>

#include "conformance/harness/subject.h"

namespace gpuvet::conformance {

std::string id_of(const testing::TestInfo& test);

/// Tells the supervisor of each case as it starts and as it ends, and keeps its result.
class ChannelListener : public testing::EmptyTestEventListener {
 public:
  void OnTestStart(const testing::TestInfo& test) override;
  void OnTestEnd(const testing::TestInfo& test) override;
};

}  // namespace gpuvet::conformance
