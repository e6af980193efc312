#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tests/sim/support/simulation.h"

namespace gpuvet::sim {

/// Two kernels, 400 bytes of static shared memory in the first, and two variables.
inline constexpr const char* sample_source = R"(
__device__ int table[4];
__device__ float scale = 2;
// extern "C" __global__ void commented_out() {}
extern "C" __global__ void stage(int* out) {
  __shared__ int tile[100];
  tile[threadIdx.x] = table[1];
  __syncthreads();
  *out = tile[3] + scale;
}
extern "C" __global__ void __launch_bounds__(128) spill(int* out) {
  extern __shared__ int room[];
  *out = room[1];
})";

/// One program of NVRTC or hipRTC.
class Compilation : Immovable {
 public:
  Compilation(std::string library, const char* source, const std::vector<const char*>& options)
      : library_(std::move(library)),
        prefix_(library_.find("nvrtc") != std::string::npos ? "nvrtc" : "hiprtc") {
    EXPECT_EQ(
        call(library_, prefix_ + "CreateProgram", &program_, source, "a.cu", 0, nullptr, nullptr),
        0);
    status_ = call(library_, prefix_ + "CompileProgram", program_, static_cast<int>(options.size()),
                   options.data());
  }
  ~Compilation() {
    using Destroy = int (*)(void**);
    reinterpret_cast<Destroy>(find_function(library_, prefix_ + "DestroyProgram"))(&program_);
  }

  int status() const { return status_; }

  /// `part` is "ProgramLog", "PTX", "CUBIN" or "Code".
  std::string get(const std::string& part) const {
    std::size_t size = 0;
    EXPECT_EQ(call(library_, prefix_ + "Get" + part + "Size", program_, &size), 0);
    std::string bytes(size + 1, '?');
    EXPECT_EQ(call(library_, prefix_ + "Get" + part, program_, bytes.data()), 0);
    EXPECT_EQ(bytes.back(), '?') << "it wrote past the size that it gave";
    bytes.pop_back();
    return bytes;
  }

 private:
  std::string library_;
  std::string prefix_;
  void* program_ = nullptr;
  int status_ = 0;
};

}  // namespace gpuvet::sim
