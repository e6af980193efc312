#pragma once

#include <gtest/gtest.h>

#include "conformance/harness/session.h"

namespace gpuvet::conformance {

std::string id_of(const testing::TestInfo& test);

/// Reports the start and end of each case to the supervisor, and stores its result in the session.
class ChannelListener : public testing::EmptyTestEventListener {
 public:
  void OnTestStart(const testing::TestInfo& test) override;
  void OnTestEnd(const testing::TestInfo& test) override;
};

}  // namespace gpuvet::conformance
