#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "tests/sim/support/simulation.h"

namespace gpuvet::sim {

using Floats = std::vector<float>;

enum CopyKind { to_device = 1, to_host = 2, within_device = 3, inferred = 4 };

/// A test that runs on each vendor's newest release, through the calls that they have in common.
class VendorTest : public testing::TestWithParam<std::string> {
 protected:
  static constexpr void* default_stream = nullptr;

  bool is_nvidia() const { return GetParam() == "nvidia"; }
  template <class T>
  T pick(T nvidia, T amd) const {
    return std::move(is_nvidia() ? nvidia : amd);
  }

  Transcript run(const std::function<void()>& body) const { return run("", body); }
  Transcript run(const std::string& fields, const std::function<void()>& body) const {
    return simulate(scenario_text(GetParam(), fields), body);
  }

  /// `name` is without its "cuda" or "hip".
  template <class... Arguments>
  int runtime(const std::string& name, Arguments... arguments) const {
    return call(pick("libcudart.so.13", "libamdhip64.so.7"), pick("cuda", "hip") + name,
                arguments...);
  }

  template <class... Arguments>
  int blas(const char* cublas, const char* rocblas, Arguments... arguments) const {
    return call(pick("libcublas.so.13", "librocblas.so.5"), pick(cublas, rocblas), arguments...);
  }

  template <class... Arguments>
  void must(const std::string& name, Arguments... arguments) const {
    EXPECT_EQ(runtime(name, arguments...), 0) << name;
  }

  template <class... Arguments>
  void* create(const std::string& name, Arguments... arguments) const {
    void* object = nullptr;
    must(name, &object, arguments...);
    return object;
  }

  float* allocate(std::size_t count) const {
    return static_cast<float*>(create("Malloc", count * sizeof(float)));
  }
  float* pin(std::size_t count) const {
    return static_cast<float*>(create(pick("HostAlloc", "HostMalloc"), count * sizeof(float), 0U));
  }
  int unpin(void* pointer) const { return runtime(pick("FreeHost", "HostFree"), pointer); }
  void* make_stream() const { return create("StreamCreateWithFlags", 1U); }
  int sync(void* stream = default_stream) const { return runtime("StreamSynchronize", stream); }

  int copy(float* to, const float* from, std::size_t count, int kind,
           void* stream = default_stream) const {
    return runtime("MemcpyAsync", to, from, count * sizeof(float), kind, stream);
  }

  float* upload(const Floats& values) const {
    float* const buffer = allocate(values.size());
    EXPECT_EQ(copy(buffer, values.data(), values.size(), to_device), 0);
    EXPECT_EQ(sync(), 0);
    return buffer;
  }

  Floats download(const float* buffer, std::size_t count) const {
    Floats values(count);
    EXPECT_EQ(copy(values.data(), buffer, count, to_host), 0);
    EXPECT_EQ(sync(), 0);
    return values;
  }
};

#define GPUVET_FOR_EACH_VENDOR(suite)                                        \
  INSTANTIATE_TEST_SUITE_P(Vendors, suite, testing::Values("nvidia", "amd"), \
                           [](const auto& test) { return test.param; })

}  // namespace gpuvet::sim
