#include "loaders/opencl/opencl_calls.h"
#include "loaders/opencl/opencl_device.h"

namespace gpuvet::opencl {
namespace {

class OpenClKernel final : public Kernel {
 public:
  OpenClKernel(const OpenClApi& api, void* program, void* device, const std::string& name)
      : api_(api),
        kernel_(own(api, create(api.create_kernel, program, name.c_str()), api.release_kernel)),
        parameters_(
            info_value<unsigned>(api, api.kernel_info, kernel_.get(), OpenClApi::kernel_arguments)),
        // Query now: after a launch, the local memory size includes that launch's dynamic part.
        attributes_{
            .max_threads_per_block = group_value<Size>(device, OpenClApi::kernel_group_size),
            .static_shared_bytes =
                group_value<std::uint64_t>(device, OpenClApi::kernel_local_memory),
            .local_bytes = group_value<std::uint64_t>(device, OpenClApi::kernel_private_memory)} {}

  KernelAttributes attributes() const override { return attributes_; }
  void allow_shared_bytes(int /*dynamic_bytes*/) override {}
  std::optional<std::int64_t> resident_blocks(int /*threads*/,
                                              std::size_t /*dynamic_bytes*/) const override {
    return std::nullopt;
  }

 private:
  template <class T>
  int group_value(void* device, unsigned which) const {
    return static_cast<int>(info_value<T>(api_, api_.group_info, kernel_.get(), device, which));
  }

  void enqueue(Stream& stream, const LaunchShape& shape,
               std::span<const KernelArgument> arguments) override {
    unsigned position = 0;
    for (const auto& [value, bytes] : arguments) {
      checked(api_, api_.set_argument, kernel_.get(), position++, bytes, value);
    }
    if (position < parameters_) {  // OpenCL refuses a size of 0.
      checked(api_, api_.set_argument, kernel_.get(), position,
              std::max<Size>(shape.shared_bytes, sizeof(int)), nullptr);
    }
    std::array<Size, 3> group{};
    std::array<Size, 3> whole{};
    for (std::size_t axis = 0; axis < group.size(); ++axis) {
      group[axis] = shape.block[axis];
      whole[axis] = group[axis] * shape.grid[axis];
    }
    checked(api_, api_.launch, stream.handle(), kernel_.get(), 3, nullptr, whole.data(),
            group.data(), 0, nullptr, nullptr);
  }

  const OpenClApi& api_;
  Resource kernel_;
  unsigned parameters_;
  KernelAttributes attributes_;
};

Resource build(const OpenClApi& api, void* context, void* device, const char* source) {
  Resource program =
      own(api, create(api.create_program, context, 1, &source, nullptr), api.release_program);
  try {
    // Without -w, some drivers print a warning count on stderr.
    checked(api, api.build_program, program.get(), 1, &device, "-w", nullptr, nullptr);
  } catch (const VendorError& error) {
    const std::string log =
        info_text(api, api.build_info, program.get(), device, OpenClApi::build_log);
    throw VendorError(error.status(), error.what() + ('\n' + log));
  }
  return program;
}

class OpenClProgram final : public Module {
 public:
  OpenClProgram(const OpenClApi& api, void* device, void* program)
      : api_(api), device_(device), program_(program) {}

  std::unique_ptr<Kernel> kernel(const std::string& name) const override {
    return std::make_unique<OpenClKernel>(api_, program_, device_, name);
  }

  Buffer global(const std::string& /*name*/) const override {
    throw NotApplicable("OpenCL 1.2 has no global variables");
  }

 private:
  const OpenClApi& api_;
  void* device_;
  void* program_;
};

}  // namespace

std::unique_ptr<Module> Programs::load(const std::string& source) {
  const std::lock_guard lock(mutex_);
  Resource& program = built_[source];
  if (!program) {
    program = build(api_, context_, device_, source.c_str());
  }
  return std::make_unique<OpenClProgram>(api_, device_, program.get());
}

}  // namespace gpuvet::opencl
