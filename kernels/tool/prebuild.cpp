#include <iostream>

#include <fmt/format.h>

#include "core/text/text.h"
#include "kernels/catalog.h"
#include "kernels/compile/image_file.h"
#include "kernels/occupancy/architecture.h"
#include "kernels/tool/commands.h"

namespace gpuvet::kernels {
namespace {

void prebuild_for(const std::string& word, BuilderKind kind, const fs::path& folder,
                  const LoadContext& context) {
  constexpr std::string_view ptx_prefix = "compute_";
  const bool is_ptx = word.starts_with(ptx_prefix);
  const Architecture architecture =
      parse_architecture(is_ptx ? "sm_" + word.substr(ptx_prefix.size()) : word);
  Toolchain toolchain(architecture.platform, context);
  const Builder* const builder = toolchain.builder(kind);
  if (builder == nullptr) {
    throw Error(ExitCode::unavailable, toolchain.missing().front());
  }
  const Processor processor = gpu_processor(architecture.platform, architecture.name);
  const std::vector<KernelSpec> specs =
      is_ptx ? std::vector{main_gemm(processor)} : all_kernels(processor);
  const std::string& title = builder->info().title;
  for (const KernelSpec& spec : specs) {
    const BuildJob job{architecture.platform, spec.text, is_ptx ? word : architecture.name,
                       spec.register_cap};
    Image image{.compiler = title};
    try {
      image = {builder->build(job), title};
    } catch (const std::runtime_error& error) {
      throw Error(ExitCode::finding,
                  fmt::format("{} failed on {} for {}: {}", title, spec.name, word, error.what()));
    }
    write_file_atomically(folder / image_name(spec.name, job, builder->info()),
                          encode_image(image));
  }
  std::cout << printable(
      fmt::format("{}: {} by {}\n", word, count_of(specs.size(), "kernel"), title));
}

}  // namespace

ExitCode prebuild(const std::vector<std::string>& architectures, BuilderKind kind,
                  const fs::path& folder, const LoadContext& context) {
  for (const std::string& architecture : architectures) {
    prebuild_for(architecture, kind, folder, context);
  }
  return ExitCode::ok;
}

}  // namespace gpuvet::kernels
