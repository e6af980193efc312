#include "conformance/driver/driver_fixture.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text/text.h"
#include "kernels/copy_words.h"

namespace gpuvet::conformance {

void DriverFixture::expect(const std::function<void()>& check) {
  expect_no_error([&] {
    try {
      check();
    } catch (const LoadError& error) {
      if (error.diagnostic().code == diagnostic_code::not_found) {
        throw NotApplicable(error.what());
      }
      report({.message = explain("the library", error.diagnostic()),
              .finding = finding_class::contract,
              .cause = "an installed library does not work"});
    } catch (const VendorError& error) {
      if (failure_of(error).finding == std::string_view(finding_class::memory) ||
          !device_context().stream().try_synchronize()) {
        throw;
      }
      advise(std::string(first_line(error.what())));
    }
  });
  module_.reset();
  if (std::exchange(device_, nullptr)) {
    device_context().device().make_current();
    device_context().device().clear_last_error();
  }
}

KernelDevice& DriverFixture::device() {
  if (!device_) {
    device_ = device_context().backend().open_kernel_device(session.device_stack->device.index);
  }
  return *device_;
}

const std::string& DriverFixture::image() {
  if (image_.empty()) {
    const std::string& architecture = session.device_stack->device.architecture;
    const auto compiler = device_context().backend().load_compiler();
    image_ = compiler->compile(kernels::copy_words_source, architecture, {}).image;
  }
  return image_;
}

Module& DriverFixture::module() {
  if (!module_) {
    KernelDevice& current = device();
    module_ = current.load_module(image());
  }
  return *module_;
}

void DriverFixture::launch_copy(const Module& module, Stream& stream, const Buffer& from,
                                Buffer& to, const LaunchShape& shape, bool opt_in) {
  const ScopedWait wait(stream);
  const std::unique_ptr<Kernel> kernel = module.kernel(kernels::copy_words_name);
  int last_shared_word = 0;  // Without opt-in, a wrongly accepted launch must stay in bounds.
  if (opt_in) {
    kernel->allow_shared_bytes(static_cast<int>(shape.shared_bytes));
    last_shared_word = std::max(static_cast<int>(shape.shared_bytes / sizeof(int)) - 1, 0);
  }
  kernel->launch(stream, shape, from.handle(), to.handle(), int{std::tuple_size_v<Payload>},
                 last_shared_word);
  stream.synchronize();
}

DriverFixture::Payload DriverFixture::download(Stream& stream, const Buffer& buffer) {
  Payload payload{-1, -1, -1, -1};
  stream.download(buffer, std::as_writable_bytes(std::span(payload)));
  stream.synchronize();
  return payload;
}

void DriverFixture::expect_copy_on(KernelDevice& current, const LaunchShape& shape, bool opt_in) {
  const std::unique_ptr<Module> own_module = current.load_module(image());
  Buffer from = current.allocate(sizeof(Payload));
  Buffer to = current.allocate(sizeof(Payload));
  const auto stream = current.create_stream();
  stream->upload(std::as_bytes(std::span(sample_payload)), from);
  stream->fill(to, poison_byte);
  launch_copy(*own_module, *stream, from, to, shape, opt_in);
  if (shape.grid[0] > 0) {
    expect_payload(download(*stream, to), sample_payload, "a kernel's copy");
  }
}

void DriverFixture::expect_payload(const Payload& got, const Payload& expected, const char* what) {
  if (got != expected) {
    fail_with(fmt::format("{}: expected {}, got {}", what, expected, got));
  }
}

void DriverFixture::fail_with(const std::string& message) {
  report({.message = message,
          .finding = finding_class::wrong_result,
          .cause = "wrong data through the driver API"});
}

}  // namespace gpuvet::conformance
