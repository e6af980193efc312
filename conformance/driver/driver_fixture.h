#pragma once

#include "conformance/harness/harness.h"

namespace gpuvet::conformance {

/// Opens the session's device through its driver API, with one small kernel that copies four ints.
class DriverFixture : public testing::Test {
 protected:
  using Payload = std::array<int, 4>;

  static constexpr const char* global_name = "gpuvet_words";
  static constexpr Payload initial_global{2, 3, 5, 7};
  static constexpr Payload sample_payload{-11, 13, 1 << 30, 19};

  /// Runs `check`. Skips the case if the target lacks a feature, and fails it if an installed
  /// library does not load. A vendor's error is advisory, unless it is a bad address or is fatal.
  void expect(const std::function<void()>& check);

  /// Created on first use.
  KernelDevice& device();
  Module& module();

  /// Both synchronise the stream.
  static void launch_copy(const Module& module, Stream& stream, const Buffer& from, Buffer& to,
                          const LaunchShape& shape = {}, bool opt_in = false);
  static Payload download(Stream& stream, const Buffer& buffer);

  /// Loads the module, uploads, launches, downloads and compares. `current` must be current.
  void expect_copy_on(KernelDevice& current, const LaunchShape& shape = {}, bool opt_in = false);

  static void expect_payload(const Payload& got, const Payload& expected, const char* what);
  static void fail_with(const std::string& message);

 private:
  const std::string& image();

  std::unique_ptr<KernelDevice> device_;
  std::unique_ptr<Module> module_;
  std::string image_;
};

}  // namespace gpuvet::conformance
