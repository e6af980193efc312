#pragma once

#include "conformance/harness/harness.h"

namespace gpuvet::conformance {

/// The subject's device through its driver API, with one small kernel that copies words.
class DriverFixture : public testing::Test {
 protected:
  using Words = std::array<int, 4>;

  static constexpr const char* global_name = "gpuvet_words";
  static constexpr Words initial_global{2, 3, 5, 7};
  static constexpr Words sample_words{-11, 13, 1 << 30, 19};

  /// Skips the case if the target lacks something, and fails it if an installed library does not
  /// load. A vendor's error is an advisory, unless it is a bad address or leaves the device dead.
  void expect(const std::function<void()>& check);

  /// Each is made when first asked for.
  KernelDevice& device();
  Module& module();

  /// Waits for the stream, like the next.
  static void launch_copy(const Module& module, Stream& stream, const Buffer& from, Buffer& to,
                          const LaunchShape& shape = {}, bool opt_in = false);
  static Words fetch(Stream& stream, const Buffer& buffer);

  /// A whole round on the current device: load, upload, launch, download and compare.
  void expect_copy_on(KernelDevice& current, const LaunchShape& shape = {}, bool opt_in = false);

  static void expect_words(const Words& got, const Words& expected, const char* what);
  static void fail_with(const std::string& message);
  static void advise_if(const Defect& defect);

 private:
  const std::string& image();

  std::unique_ptr<KernelDevice> device_;
  std::unique_ptr<Module> module_;
  std::string image_;
};

}  // namespace gpuvet::conformance
