#include "kernels/compile/offline_builder.h"

#include <fmt/format.h>

#include "core/lists.h"
#include "core/os/program_output.h"
#include "core/text/text.h"
#include "kernels/compile/image_file.h"
#include "loaders/cuda/specs.h"
#include "loaders/rocm/specs.h"

namespace gpuvet::kernels {
namespace {

/// From "Cuda compilation tools, release 13.0, V13.0.88" or "HIP version: 6.3.42134-0"; else empty.
std::string version_in_banner(std::string_view banner) {
  for (const std::string_view label : {", V", "HIP version: "}) {
    if (const std::size_t at = banner.find(label); at != banner.npos) {
      return std::string(trim(first_line(banner.substr(at + label.size()))));
    }
  }
  return "";
}

class OfflineBuilder final : public Builder {
 public:
  OfflineBuilder(BuilderInfo info, Command compiler, Seconds deadline)
      : Builder(std::move(info)), compiler_(std::move(compiler)), deadline_(deadline) {}

  // Both compilers hand their arguments to a shell, so no name of the user's is among them.
  Compiled build(const BuildJob& job) const override {
    const bool is_hip = info().origin == "hipcc";
    const TemporaryFolder folder;
    const fs::path source = folder.path() / (is_hip ? "kernel.hip" : "kernel.cu");
    const fs::path image = folder.path() / "kernel.image";
    write_file_atomically(source, job.text);

    Command command = compiler_;
    std::vector<std::string>& words = command.arguments;
    if (is_hip) {
      append_all(words,
                 {"--offload-arch=" + job.architecture, "--genco", "--no-gpu-bundle-output"});
    } else {
      append_all(words, {"-arch=" + job.architecture, job.wants_ptx() ? "-ptx" : "-cubin"});
    }
    append_all(words, job.flags());
    for (const fs::path& include : job.include_folders) {
      const fs::path link = folder.path() / fmt::format("include{}", words.size());
      fs::create_directory_symlink(fs::absolute(include), link);
      words.push_back("-I" + link.string());
    }
    append_all(words, {"-o", image, source});
    std::string log = run_for_output(command, deadline_);
    return {read_file(image, max_image_bytes), std::move(log)};
  }

 private:
  Command compiler_;
  Seconds deadline_;
};

}  // namespace

std::unique_ptr<Builder> find_offline_builder(Platform platform, const LoadContext& context,
                                              Seconds deadline) {
  const bool is_hip = platform == Platform::rocm;
  const std::string name = is_hip ? "hipcc" : "nvcc";
  const std::optional<Place> program =
      find_program(name, is_hip ? rocm::rocm_roots() : cuda::toolkit_roots(), context);
  if (!program) {
    throw Error(ExitCode::unavailable,
                fmt::format("{} was not found on PATH, under {} or in a standard install folder",
                            name, is_hip ? "HIP_PATH" : "CUDA_PATH"));
  }
  Command compiler{{program->path}, context.environment};
  if (is_hip) {
    compiler.environment["HIP_PLATFORM"] = "amd";  // Or it may hand the work to nvcc.
  }
  std::string banner;
  try {
    banner = run_for_output({{program->path, "--version"}, compiler.environment}, deadline);
  } catch (const Error& error) {
    throw LoadError({diagnostic_code::compile_failed, error.what(), "reinstall " + name});
  }
  const std::string version = version_in_banner(banner);
  std::string identity = banner;
  // Each adds flags to every compilation.
  for (const char* variable :
       {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "HIPCC_COMPILE_FLAGS_APPEND"}) {
    identity += '\n' + value_of(context.environment, variable);
  }
  return std::make_unique<OfflineBuilder>(
      BuilderInfo{name,
                  fmt::format("{} {}", name, version.empty() ? "of an unknown version" : version),
                  identity, version},
      compiler, deadline);
}

}  // namespace gpuvet::kernels
