#include <csignal>
#include <latch>
#include <memory>
#include <thread>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/sim/support/vendor_test.h"

namespace gpuvet::sim {
namespace {

using Runtime = VendorTest;
GPUVET_FOR_EACH_VENDOR(Runtime);

constexpr const char* two_devices = R"("devices": [{}, {}])";

TEST_P(Runtime, DevicePointersFaultOnTheHost) {
  const Transcript transcript = run([&] {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(SIGSEGV, SIG_DFL);
    *static_cast<volatile float*>(allocate(1)) = 1;
  });
  EXPECT_EQ(transcript.status, 128 + SIGSEGV);
}

TEST_P(Runtime, FreshMemoryHoldsJunkAndCostsNothingUntilUsed) {
  expect_clean(run([&] {
    const std::size_t count = std::size_t{16} << 30;
    float* const buffer = allocate(count);
    EXPECT_LT(download(buffer + count - 1, 1)[0], -1e8);
    must("Free", buffer);
  }));
}

TEST_P(Runtime, RunsOutOfMemoryAtTheScenariosSize) {
  expect_clean(run(R"("devices": [{"memory_bytes": 400}])", [&] {
    float* const buffer = allocate(75);
    std::size_t free = 0;
    std::size_t total = 0;
    must("MemGetInfo", &free, &total);
    EXPECT_EQ(std::pair(free, total), std::pair(100UL, 400UL));
    void* more = nullptr;
    EXPECT_EQ(runtime("Malloc", &more, 101UL), 2);
    must("Free", buffer);
    must("Free", allocate(100));
    EXPECT_EQ(runtime("GetLastError"), 2);
    EXPECT_EQ(runtime("GetLastError"), 0);
  }));
}

TEST_P(Runtime, ChecksEachCopy) {
  const auto body = [&] {
    float* const buffer = allocate(4);
    Floats host(8);
    EXPECT_EQ(copy(buffer + 1, host.data(), 4, to_device), 1);
    EXPECT_EQ(runtime("MemsetAsync", buffer, 0, 17UL, default_stream), 1);
    EXPECT_EQ(runtime("MemsetAsync", host.data(), 0, 4UL, default_stream), 1);
    EXPECT_EQ(copy(host.data(), buffer, 4, to_device), 1);
    EXPECT_EQ(copy(buffer + 1, buffer, 2, within_device), 1);
    EXPECT_EQ(copy(buffer, host.data(), 4, 5), 21);
    must("Free", buffer);
    EXPECT_EQ(copy(host.data(), buffer, 4, to_host), 1);
  };
  expect_misuses(run(body), {"spans 16 bytes from offset 4 in 16 bytes", "spans 17 bytes",
                             "is not device memory", "the pointers are device to host", "overlap",
                             "already freed"});
}

TEST_P(Runtime, ChecksWhatIsReleased) {
  const auto body = [&] {
    float* const buffer = allocate(4);
    EXPECT_EQ(runtime("Free", buffer + 1), pick(1, 17));
    EXPECT_EQ(unpin(buffer), 1);
    must("Free", buffer);
    EXPECT_EQ(runtime("Free", buffer), pick(1, 17));
    void* const stream = make_stream();
    void* const event = create("EventCreate");
    must("StreamDestroy", stream);
    must("EventDestroy", event);
    EXPECT_EQ(sync(stream), 400);
    EXPECT_EQ(runtime("EventDestroy", event), 400);
  };
  expect_misuses(run(body), {"not the start of a device", "not the start of a pinned",
                             "freed twice", "stream was destroyed", "event was destroyed"});
}

TEST_P(Runtime, KeepsDevicesApart) {
  const auto body = [&] {
    float* const buffer = allocate(1);
    void* const event = create("EventCreate");
    EXPECT_EQ(runtime("SetDevice", 2), 101);
    must("SetDevice", 1);
    EXPECT_EQ(runtime("MemsetAsync", buffer, 0, 4UL, default_stream), 1);
    EXPECT_EQ(runtime("EventRecord", event, default_stream), 400);
    must("EventDestroy", event);
    must("Free", buffer);
  };
  expect_misuses(run(two_devices, body), {"the work is on device 1", "on different devices"});
}

TEST_P(Runtime, WorkWaitsForItsOwnStream) {
  expect_clean(run([&] {
    float* const buffer = upload({1, 2});
    float* const host = pin(1);
    void* const stream = make_stream();
    void* const other = make_stream();
    copy(buffer, buffer + 1, 1, inferred, stream);
    copy(host, buffer, 1, to_host, stream);
    sync(other);
    sync();
    EXPECT_LT(*host, 0);
    sync(stream);
    EXPECT_EQ(*host, 2);
    must("StreamDestroy", stream);
    must("StreamDestroy", other);
    must("Free", buffer);
    unpin(host);
  }));
}

TEST_P(Runtime, TheDefaultStreamWaitsForBlockingStreams) {
  expect_clean(run([&] {
    float* const buffer = upload({1});
    void* const blocking = create("StreamCreateWithFlags", 0U);
    must("MemsetAsync", buffer, 0, 4UL, blocking);
    must("StreamDestroy", blocking);
    EXPECT_EQ(download(buffer, 1), Floats{0});
    must("Free", buffer);
  }));
}

TEST_P(Runtime, OnlyHipCopiesPageableMemoryAtOnce) {
  expect_clean(run([&] {
    float* const buffer = upload({1});
    float host = 0;
    copy(&host, buffer, 1, to_host);
    EXPECT_EQ(host, pick(0, 1));
    sync();
    must("Free", buffer);
  }));
}

TEST_P(Runtime, OnlyHipWaitsBeforeFreeing) {
  const auto body = [&] {
    float* const buffer = allocate(1);
    must("MemsetAsync", buffer, 0, 4UL, default_stream);
    must("Free", buffer);
  };
  expect_misuses(run(body), pick<std::vector<std::string>>({"while queued work uses it"}, {}));
}

TEST_P(Runtime, EventsAreNotReadyUntilAwaited) {
  expect_clean(run([&] {
    void* const start = create("EventCreate");
    void* const end = create("EventCreate");
    float milliseconds = 0;
    EXPECT_EQ(runtime("EventElapsedTime", &milliseconds, start, end), 400);
    must("EventRecord", start, default_stream);
    must("EventRecord", end, default_stream);
    must("EventSynchronize", start);
    EXPECT_EQ(runtime("EventElapsedTime", &milliseconds, start, end), 600);
    must("EventSynchronize", end);
    must("EventElapsedTime", &milliseconds, start, end);
    EXPECT_FLOAT_EQ(milliseconds, 0.005F);
    must("EventDestroy", start);
    must("EventDestroy", end);
  }));
}

TEST_P(Runtime, ServesThreadsAtOnceEachWithItsOwnDevice) {
  expect_clean(run(R"("devices": [{"memory_bytes": 1000}, {"memory_bytes": 1001}])", [&] {
    std::latch all_chosen(4);
    std::vector<std::jthread> threads(4);
    for (int i = 0; i < 4; ++i) {
      threads[i] = std::jthread([&, i] {
        must("SetDevice", i % 2);
        all_chosen.arrive_and_wait();
        std::size_t free = 0;
        std::size_t total = 0;
        must("MemGetInfo", &free, &total);
        EXPECT_EQ(total, 1000 + i % 2);
        for (int round = 0; round < 200; ++round) {
          const Floats values(8, static_cast<float>(round + i));
          float* const buffer = upload(values);
          EXPECT_EQ(download(buffer, 8), values);
          must("Free", buffer);
        }
      });
    }
  }));
}

TEST_P(Runtime, RefusesAForkedChild) {
  const auto body = [&] {
    must("SetDevice", 0);
    if (fork() == 0) {
      _exit(runtime("SetDevice", 0));
    }
    int status = 0;
    wait(&status);
    EXPECT_EQ(WEXITSTATUS(status), 3);
  };
  expect_misuses(run(body), {"forked"});
}

TEST_P(Runtime, CountsLeaksAfterStaticDestructors) {
  const Transcript transcript = run([&] {
    static std::shared_ptr<void> owner;
    owner.reset(allocate(100), [&](void* buffer) { must("Free", buffer); });
    allocate(1);
    allocate(1);
    pin(2);
    make_stream();
    create("EventCreate");
  });
  EXPECT_EQ(transcript.status, 0) << transcript.output;
  for (const char* text : {": 5 leaks, 0 misuses", ": 4 bytes of device 0 memory (2 times)",
                           ": 8 bytes of pinned memory", ": stream on device 0", ": event on"}) {
    EXPECT_TRUE(transcript.contains(text));
  }
}

TEST_P(Runtime, FailsTheNthUseOnOneDevice) {
  const std::string fault = R"(, "faults": [{"action": "fail", "status": 214, "nth": 2,
      "device": 1, "call": ")" +
                            pick<std::string>("cudaFree", "hipFree") + "\"}]";
  // A failed free is not a leak, because the caller can do nothing more.
  expect_clean(run(two_devices + fault, [&] {
    for (const int device : {0, 1}) {
      must("SetDevice", device);
      for (const int use : {1, 2, 3}) {
        EXPECT_EQ(runtime("Free", allocate(1)), device == 1 && use == 2 ? 214 : 0);
      }
    }
  }));
}

TEST_P(Runtime, FindsNoDeviceWithoutAGpu) {
  expect_clean(run(R"("gpu_present": false)", [&] {
    int count = -1;
    EXPECT_EQ(runtime("GetDeviceCount", &count), 100);
    EXPECT_EQ(count, pick(-1, 0));
  }));
}

}  // namespace
}  // namespace gpuvet::sim
