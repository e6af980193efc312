#include "tests/sim/support/driver_calls.h"
#include "tests/sim/support/vendor_test.h"

namespace gpuvet::sim {
namespace {

/// CUDA registers memory through its driver, and HIP through its runtime.
class HostMemory : public VendorTest {
 protected:
  int register_range(float* start, std::size_t count) const {
    if (is_nvidia()) {
      must("SetDevice", 0);
      must_cu("Init", 0U);
    }
    const std::size_t bytes = count * sizeof(float);
    return is_nvidia() ? cu("MemHostRegister_v2", start, bytes, 2U)
                       : runtime("HostRegister", start, bytes, 2U);
  }
  int unregister_range(float* start) const {
    return is_nvidia() ? cu("MemHostUnregister", start) : runtime("HostUnregister", start);
  }
  int map(float** mapped, float* pointer) const {
    return is_nvidia() ? cu("MemHostGetDevicePointer_v2", mapped, pointer, 0U)
                       : runtime("HostGetDevicePointer", mapped, pointer, 0U);
  }
};

TEST_P(HostMemory, ARangeIsRegisteredOnce) {
  const Transcript result = run([&] {
    Floats values(8);
    float* mapped = nullptr;
    EXPECT_EQ(register_range(&values[2], 2), 0);
    EXPECT_EQ(register_range(values.data(), 3), 712);
    EXPECT_EQ(register_range(&values[3], 3), 712);
    EXPECT_EQ(register_range(&values[4], 0), 1);
    EXPECT_EQ(map(&mapped, &values[4]), 1);
    EXPECT_EQ(register_range(&values[4], 2), 0);
    EXPECT_EQ(unregister_range(&values[4]), 0);
    EXPECT_EQ(unregister_range(&values[2]), 0);
    EXPECT_EQ(unregister_range(&values[2]), 713);
    EXPECT_EQ(map(&mapped, &values[2]), 1);
  });
  expect_misuses(result, {"not the start of a registered range"});
}

TEST_P(HostMemory, AMappedRangePassesForDeviceMemory) {
  expect_clean(run([&] {
    Floats values{1, 2};
    float* mapped = nullptr;
    EXPECT_EQ(register_range(values.data(), 2), 0);
    EXPECT_EQ(map(&mapped, &values[1]), 0);
    EXPECT_EQ(download(mapped, 1), Floats{2});
    EXPECT_EQ(unregister_range(values.data()), 0);
  }));
}

TEST_P(HostMemory, OnlyHipWaitsBeforeUnregistering) {
  const Transcript result = run([&] {
    Floats values(1);
    EXPECT_EQ(register_range(values.data(), 1), 0);
    float* const buffer = upload({5});
    EXPECT_EQ(copy(values.data(), buffer, 1, to_host), 0);
    EXPECT_EQ(values[0], 0);
    EXPECT_EQ(unregister_range(values.data()), 0);
    EXPECT_EQ(values[0], 5);
    must("Free", buffer);
  });
  expect_misuses(result, pick<std::vector<std::string>>({"unregistered while queued work"}, {}));
}

TEST_P(HostMemory, ARegistrationThatIsLeftIsALeak) {
  const auto body = [&] {
    static float value = 0;
    EXPECT_EQ(register_range(&value, 1), 0);
  };
  expect_leaks(run(body), {"4 bytes of registered memory"});
}

TEST_P(HostMemory, PollingFinishesTheWorkAtTheSecondTry) {
  expect_clean(run([&] {
    void* const stream = make_stream();
    void* const event = create("EventCreate");
    float* const buffer = upload({5});
    float* const host = pin(1);
    must("StreamQuery", stream);
    must("EventQuery", event);
    for (const auto& [query, object] : {std::pair{"StreamQuery", stream}, {"EventQuery", event}}) {
      *host = 0;
      EXPECT_EQ(copy(host, buffer, 1, to_host, stream), 0);
      must("EventRecord", event, stream);
      EXPECT_EQ(runtime(query, object), 600);
      EXPECT_EQ(*host, 0);
      must(query, object);
      EXPECT_EQ(*host, 5);
    }
    must("GetLastError");
    must("EventDestroy", event);
    must("StreamDestroy", stream);
    must("Free", buffer);
    EXPECT_EQ(unpin(host), 0);
  }));
}

GPUVET_FOR_EACH_VENDOR(HostMemory);

}  // namespace
}  // namespace gpuvet::sim
