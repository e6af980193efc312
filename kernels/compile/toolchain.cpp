#include "kernels/compile/toolchain.h"

#include <fmt/format.h>

#include "core/text/text.h"

namespace gpuvet::kernels {
namespace {

class RunTimeBuilder final : public Builder {
 public:
  RunTimeBuilder(BuilderInfo info, std::unique_ptr<Compiler> compiler)
      : Builder(std::move(info)), compiler_(std::move(compiler)) {}

  Compiled build(const BuildJob& job) const override {
    std::vector<std::string> options = job.flags();
    for (const fs::path& folder : job.include_folders) {
      options.push_back("-I" + folder.string());
    }
    return compiler_->compile(job.text, job.architecture, options);
  }

 private:
  std::unique_ptr<Compiler> compiler_;
};

/// NVRTC's version omits the patch level, so the file's name and size complete its identity.
std::unique_ptr<Builder> as_builder(std::unique_ptr<Compiler> compiler) {
  const LibraryInfo& library = compiler->library().info;
  const fs::path file = library.path;
  std::error_code ignored;
  BuilderInfo info{to_lower(library.name), fmt::format("{} {}", library.name, library.version),
                   fmt::format("{} {} {}", library.version, file.filename().string(),
                               fs::file_size(file, ignored)),
                   library.version};
  return std::make_unique<RunTimeBuilder>(std::move(info), std::move(compiler));
}

std::optional<Diagnostic> as_failure(const std::runtime_error& error) {
  if (const auto* load = dynamic_cast<const LoadError*>(&error)) {
    return load->diagnostic().code == diagnostic_code::not_found
               ? std::nullopt
               : std::optional(load->diagnostic());
  }
  if (dynamic_cast<const VendorError*>(&error) != nullptr) {
    return Diagnostic{diagnostic_code::compile_failed, error.what(), "reinstall the compiler"};
  }
  return std::nullopt;
}

}  // namespace

Toolchain::Toolchain(Platform platform, const LoadContext& context, int driver_version)
    : Toolchain(platform, [=, &context](BuilderKind kind) {
        return kind == BuilderKind::offline
                   ? find_offline_builder(platform, context)
                   : as_builder(descriptor_of(platform).compilers.load(context, driver_version));
      }) {}

const Builder* Toolchain::builder(BuilderKind kind) {
  const auto [entry, is_new] = builders_.try_emplace(kind);
  if (is_new) {
    try {
      entry->second = find_(kind);
    } catch (const std::runtime_error& error) {
      missing_.emplace_back(error.what());
      if (!failure_) {
        failure_ = as_failure(error);
      }
    }
  }
  return entry->second.get();
}

}  // namespace gpuvet::kernels
