#include <thread>

#include "tests/sim/support/driver_calls.h"

namespace gpuvet::sim {
namespace {

TEST(Contexts, EachThreadNeedsItsOwnCurrentOne) {
  expect_clean(in_context(R"("devices": [{}, {}])", [] {
    std::thread([] {
      void* pointer = nullptr;
      EXPECT_EQ(query_cu("CtxGetCurrent"), nullptr);
      EXPECT_EQ(cu("MemAlloc_v2", &pointer, 4UL), 201);
      EXPECT_EQ(cu("StreamSynchronize", nullptr), 201);
      void* const context = enter_device(1);
      EXPECT_EQ(query_cu("CtxGetCurrent"), context);
      EXPECT_EQ(query_cu<int>("CtxGetDevice"), 1);
      must_cu("DevicePrimaryCtxRelease_v2", 1);
    }).join();
    EXPECT_EQ(query_cu<int>("CtxGetDevice"), 0);
  }));
}

TEST(Contexts, TheRuntimeSharesThePrimaryOne) {
  expect_clean(on_nvidia(R"("devices": [{}, {}])", [] {
    const std::string runtime = "libcudart.so.13";
    void* const context = enter_device(1);
    void* buffer = nullptr;
    EXPECT_EQ(call(runtime, "cudaMalloc", &buffer, 4UL), 0);
    void* const stream = query_cu("StreamCreate", 1U);
    must_cu("MemsetD8Async", buffer, static_cast<unsigned char>(1), 4UL, stream);
    must_cu("DevicePrimaryCtxRelease_v2", 1);  // The runtime still holds it.
    int value = 0;
    EXPECT_EQ(call(runtime, "cudaMemcpyAsync", &value, buffer, 4UL, 2, stream), 0);
    must_cu("StreamSynchronize", stream);
    EXPECT_EQ(value, 0x01010101);
    EXPECT_EQ(call(runtime, "cudaStreamDestroy", stream), 0);
    must_cu("MemFree_v2", buffer);
    EXPECT_EQ(call(runtime, "cudaSetDevice", 0), 0);
    EXPECT_NE(query_cu("CtxGetCurrent"), context);
    EXPECT_EQ(query_cu<int>("CtxGetDevice"), 0);
  }));
}

TEST(Contexts, CopiesCheckTheirDirection) {
  const Transcript run = in_context("", [] {
    void* const first = query_cu("MemAlloc_v2", 4UL);
    void* const second = query_cu("MemAlloc_v2", 4UL);
    auto* const host = query_cu<int*>("MemHostAlloc", 8UL, 0U);
    host[0] = 42;
    must_cu("MemcpyHtoDAsync_v2", first, host, 4UL, nullptr);
    must_cu("MemcpyDtoDAsync_v2", second, first, 4UL, nullptr);
    must_cu("MemcpyDtoHAsync_v2", host + 1, second, 4UL, nullptr);
    EXPECT_NE(host[1], 42);
    must_cu("CtxSynchronize");
    EXPECT_EQ(host[1], 42);
    EXPECT_EQ(cu("MemcpyHtoDAsync_v2", first, second, 4UL, nullptr), 1);
    void* nothing = nullptr;
    EXPECT_EQ(cu("MemAlloc_v2", &nothing, 0UL), 1);
    std::size_t total = 0;
    const auto free = query_cu<std::size_t>("MemGetInfo_v2", &total);
    EXPECT_EQ(total - free, 8);
    must_cu("MemFree_v2", first);
    must_cu("MemFree_v2", second);
    must_cu("MemFreeHost", host);
  });
  expect_misuses(run, {"the direction is wrong"});
}

TEST(Contexts, AnEventCanDisableTiming) {
  expect_clean(in_context("", [] {
    for (const unsigned flags : {0U, 2U}) {
      void* const event = query_cu("EventCreate", flags);
      must_cu("EventRecord", event, nullptr);
      EXPECT_EQ(cu("EventQuery", event), 600);
      must_cu("EventSynchronize", event);
      float milliseconds = 0;
      EXPECT_EQ(cu("EventElapsedTime_v2", &milliseconds, event, event), flags == 0 ? 0 : 400);
      must_cu("EventDestroy_v2", event);
    }
  }));
}

TEST(Contexts, MakingNoneCurrentPopsTheStack) {
  expect_clean(in_context("", [] {
    void* const primary = query_cu("CtxGetCurrent");
    must_cu("CtxPushCurrent_v2", primary);
    must_cu("CtxSetCurrent", nullptr);
    EXPECT_EQ(query_cu("CtxGetCurrent"), primary);
    must_cu("CtxSetCurrent", nullptr);
    EXPECT_EQ(query_cu("CtxGetCurrent"), nullptr);
  }));
}

TEST(Contexts, TheLastReleaseDestroysTheContext) {
  const Transcript run = on_nvidia("", [] {
    void* const context = enter_device();
    enter_device();
    must_cu("CtxSetLimit", 0, 2001UL);
    must_cu("DevicePrimaryCtxRelease_v2", 0);
    EXPECT_EQ(query_cu<std::size_t>("CtxGetLimit", 0), 2016);
    must_cu("DevicePrimaryCtxRelease_v2", 0);
    EXPECT_EQ(cu("CtxSynchronize"), 709);
    EXPECT_EQ(cu("CtxSetCurrent", context), 709);
    EXPECT_EQ(cu("DevicePrimaryCtxRelease_v2", 0), 201);
    EXPECT_EQ(enter_device(), context);
    EXPECT_EQ(query_cu<std::size_t>("CtxGetLimit", 0), 1024);
    must_cu("DevicePrimaryCtxRelease_v2", 0);
  });
  expect_misuses(
      run, {"cuCtxSynchronize: the context was released", "cuCtxSetCurrent: ", "is not retained"});
}

TEST(Contexts, RetainsAndObjectsInAReleasedContextAreLeaks) {
  const Transcript run = on_nvidia("", [] {
    enter_device();
    query_cu("MemAlloc_v2", 4UL);
    query_cu("EventCreate", 0U);
    query_cu("StreamCreate", 0U);
    must_cu("DevicePrimaryCtxRelease_v2", 0);
    enter_device();
  });
  expect_leaks(run, {"retain of the primary context on device 0", "event on device 0, left in",
                     "stream on device 0, left in",
                     "4 bytes of device 0 memory, left in a released context"});
}

TEST(Contexts, CreatedOnesStackOnEachOther) {
  const Transcript run = on_nvidia(R"("devices": [{}, {}])", [] {
    must_cu("Init", 0U);
    void* const first = query_cu("CtxCreate_v2", 0U, 0);
    void* const second = query_cu("CtxCreate_v4", nullptr, 0U, 1);
    EXPECT_EQ(query_cu<int>("CtxGetDevice"), 1);
    EXPECT_EQ(query_cu<int>("CtxGetDevice_v2", first), 0);
    EXPECT_EQ(query_cu("CtxPopCurrent_v2"), second);
    must_cu("CtxPushCurrent_v2", second);
    must_cu("CtxDestroy_v2", second);
    EXPECT_EQ(query_cu("CtxGetCurrent"), first);
    EXPECT_EQ(cu("CtxDestroy_v2", second), 201);
    must_cu("CtxDestroy_v2", first);
    EXPECT_EQ(cu("CtxPopCurrent_v2", nullptr), 201);
  });
  expect_misuses(run, {"cuCtxDestroy_v2: the context was destroyed"});
}

TEST(Contexts, AResetFreesWithoutALeak) {
  expect_clean(on_nvidia("", [] {
    void* buffer = nullptr;
    unsigned flags = 0;
    int active = 0;
    must_cu("Init", 0U);
    EXPECT_EQ(call("libcudart.so.13", "cudaMalloc", &buffer, 4UL), 0);
    must_cu("DevicePrimaryCtxGetState", 0, &flags, &active);
    EXPECT_EQ(active, 1);
    EXPECT_EQ(call("libcudart.so.13", "cudaDeviceReset"), 0);
    must_cu("DevicePrimaryCtxGetState", 0, &flags, &active);
    EXPECT_EQ(active, 0);
  }));
}

TEST(Contexts, AReleaseThatFailsStillReleases) {
  const std::string fault =
      R"("faults": [{"call": "cuDevicePrimaryCtxRelease_v2", "action": "fail", "status": 4}])";
  expect_clean(on_nvidia(fault, [] {
    enter_device();
    EXPECT_EQ(cu("DevicePrimaryCtxRelease_v2", 0), 4);
  }));
}

}  // namespace
}  // namespace gpuvet::sim
