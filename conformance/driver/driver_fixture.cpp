#include "conformance/driver/driver_fixture.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "conformance/gemm/test_case/workbench.h"
#include "core/text/text.h"
#include "kernels/copy_words.h"

namespace gpuvet::conformance {

void DriverFixture::expect(const std::function<void()>& check) {
  expect_no_defect([&]() -> Defect {
    try {
      check();
    } catch (const LoadError& error) {
      if (error.problem().code == diagnostic_code::not_found) {
        throw NotApplicable(error.what());
      }
      report({.message = explain("the library", error.problem()),
              .finding = finding_class::contract,
              .cause = "an installed library does not work"});
    } catch (const VendorError& error) {
      if (flaw_of(error).finding == std::string_view(finding_class::memory) ||
          !engine().stream().try_synchronize()) {
        throw;
      }
      advise(std::string(first_line(error.what())));
    }
    return std::nullopt;
  });
  module_.reset();
  if (std::exchange(device_, nullptr)) {
    engine().device().make_current();
    engine().device().forget_errors();
  }
}

KernelDevice& DriverFixture::device() {
  if (!device_) {
    device_ = engine().backend().open_kernel_device(subject.device_stack->device.index);
  }
  return *device_;
}

const std::string& DriverFixture::image() {
  if (image_.empty()) {
    image_ =
        engine()
            .backend()
            .load_compiler()
            ->compile(kernels::copy_words_source, subject.device_stack->device.architecture, {})
            .image;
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
  int last_shared_word = 0;  // Untouched in a launch that should have been refused.
  if (opt_in) {
    kernel->allow_shared_bytes(static_cast<int>(shape.shared_bytes));
    last_shared_word = std::max(static_cast<int>(shape.shared_bytes / sizeof(int)) - 1, 0);
  }
  kernel->launch(stream, shape, from.handle(), to.handle(), int{std::tuple_size_v<Words>},
                 last_shared_word);
  stream.synchronize();
}

DriverFixture::Words DriverFixture::fetch(Stream& stream, const Buffer& buffer) {
  Words words{-1, -1, -1, -1};
  stream.download(buffer, std::as_writable_bytes(std::span(words)));
  stream.synchronize();
  return words;
}

void DriverFixture::expect_copy_on(KernelDevice& current, const LaunchShape& shape, bool opt_in) {
  const std::unique_ptr<Module> own_module = current.load_module(image());
  Buffer from = current.allocate(sizeof(Words));
  Buffer to = current.allocate(sizeof(Words));
  const auto stream = current.create_stream();
  stream->upload(std::as_bytes(std::span(sample_words)), from);
  stream->fill(to, poison_byte);
  launch_copy(*own_module, *stream, from, to, shape, opt_in);
  if (shape.grid[0] > 0) {
    expect_words(fetch(*stream, to), sample_words, "a kernel's copy");
  }
}

void DriverFixture::expect_words(const Words& got, const Words& expected, const char* what) {
  if (got != expected) {
    fail_with(fmt::format("{}: expected {}, got {}", what, expected, got));
  }
}

void DriverFixture::fail_with(const std::string& message) {
  report({.message = message,
          .finding = finding_class::wrong_result,
          .cause = "wrong data through the driver API"});
}

void DriverFixture::advise_if(const Defect& defect) {
  if (defect) {
    advise(*defect);
  }
}

}  // namespace gpuvet::conformance
