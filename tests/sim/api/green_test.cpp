#include "tests/sim/support/driver_calls.h"

namespace gpuvet::sim {
namespace {

/// CUdevResource.
struct DevResource {
  std::array<unsigned, 36> words{};

  unsigned type() const { return words[0]; }
  unsigned count() const { return words[24]; }
};

DevResource whole_device(int device = 0) {
  DevResource resource;
  must_cu("DeviceGetDevResource", device, &resource, 1);
  return resource;
}

/// Returns at most `count` groups, followed by the remainder.
std::vector<DevResource> split_up(const DevResource& input, unsigned count, unsigned at_least,
                                  unsigned flags = 0) {
  std::vector<DevResource> groups(count);
  DevResource remainder;
  must_cu("DevSmResourceSplitByCount", groups.data(), &count, &input, &remainder, flags, at_least);
  groups.resize(count);
  groups.push_back(remainder);
  return groups;
}

void* make_green(unsigned at_least) {
  void* const description =
      query_cu("DevResourceGenerateDesc", split_up(whole_device(), 1, at_least).data(), 1U);
  return query_cu("GreenCtxCreate", description, 0, 1U);
}

TEST(GreenContexts, ASplitRoundsUpByComputeCapability) {
  const std::string devices =
      R"("devices": [{}, {"architecture": "sm_80"}, {"architecture": "sm_75"}])";
  expect_clean(in_context(devices, [] {
    for (const auto& [device, asked, granted] :
         {std::tuple{0, 1U, 8U}, {0, 9, 16}, {1, 1, 4}, {1, 5, 6}, {2, 0, 2}, {2, 3, 4}}) {
      EXPECT_EQ(split_up(whole_device(device), 1, asked)[0].count(), granted) << device;
    }
    const DevResource whole = whole_device();
    EXPECT_EQ(split_up(whole, 1, 1, 1)[0].count(), 2);
    const std::vector<DevResource> groups = split_up(whole, 9, 60);
    ASSERT_EQ(groups.size(), 3);
    EXPECT_EQ(groups[2].count(), 4);
    EXPECT_EQ(split_up(whole_device(2), 1, 40)[1].type(), 0);
    unsigned count = 0;
    must_cu("DevSmResourceSplitByCount", nullptr, &count, &whole, nullptr, 0U, 16U);
    EXPECT_EQ(count, 8);
    EXPECT_EQ(cu("DevSmResourceSplitByCount", nullptr, &count, &whole, nullptr, 0U, 133U), 1);
    EXPECT_EQ(cu("DevSmResourceSplitByCount", nullptr, &count, groups.data(), nullptr, 0U, 8U),
              915);
  }));
}

TEST(GreenContexts, OneIsMadeFromPartsOfOneSplit) {
  expect_clean(in_context("", [] {
    std::vector<DevResource> groups = split_up(whole_device(), 2, 16);
    void* description = query_cu("DevResourceGenerateDesc", groups.data(), 2U);
    void* green = nullptr;
    EXPECT_EQ(cu("GreenCtxCreate", &green, description, 0, 0U), 1);
    must_cu("GreenCtxCreate", &green, description, 0, 1U);
    DevResource granted;
    must_cu("GreenCtxGetDevResource", green, &granted, 1);
    EXPECT_EQ(granted.count(), 32);
    EXPECT_EQ(cu("GreenCtxGetDevResource", green, &granted, 0), 914);
    groups[1] = split_up(whole_device(), 2, 16)[1];
    EXPECT_EQ(cu("DevResourceGenerateDesc", &description, groups.data(), 2U), 915);
    must_cu("GreenCtxDestroy", green);
  }));
}

TEST(GreenContexts, OneKeepsThePrimaryContextAlive) {
  expect_clean(on_nvidia("", [] {
    enter_device();
    void* const buffer = query_cu("MemAlloc_v2", 4UL);
    void* const green = make_green(8);
    must_cu("DevicePrimaryCtxRelease_v2", 0);
    must_cu("CtxSetCurrent", query_cu("CtxFromGreenCtx", green));
    void* stream = nullptr;
    EXPECT_EQ(cu("GreenCtxStreamCreate", &stream, green, 0U, 0), 1);
    must_cu("GreenCtxStreamCreate", &stream, green, 1U, 0);
    must_cu("MemsetD8Async", buffer, static_cast<unsigned char>(0), 4UL, stream);
    must_cu("StreamSynchronize", stream);
    must_cu("StreamDestroy_v2", stream);
    must_cu("MemFree_v2", buffer);
    must_cu("GreenCtxDestroy", green);
  }));
}

TEST(GreenContexts, DestroyingOneWithLiveStreamsOrHandlesIsMisuse) {
  const Transcript run = in_context("", [] {
    void* const green = make_green(8);
    EXPECT_EQ(cu("CtxSetCurrent", green), 201);
    must_cu("CtxSetCurrent", query_cu("CtxFromGreenCtx", green));
    query_cu("GreenCtxStreamCreate", green, 1U, 0);
    query_cu("StreamCreate", 1U);
    void* handle = nullptr;
    EXPECT_EQ(call("libcublas.so.13", "cublasCreate_v2", &handle), 0);
    must_cu("GreenCtxDestroy", green);
    EXPECT_EQ(cu("CtxSynchronize"), 709);
    EXPECT_EQ(cu("GreenCtxDestroy", green), 709);
  });
  expect_misuses(
      run, {"needs cuCtxFromGreenCtx", "still has a stream", "0 (2 times)",
            "still has a BLAS handle", "cuCtxSynchronize: ", "the green context was destroyed"});
}

TEST(GreenContexts, AnUndestroyedOneIsALeak) {
  expect_leaks(in_context("", [] { make_green(8); }), {"green context on device 0"});
}

}  // namespace
}  // namespace gpuvet::sim
