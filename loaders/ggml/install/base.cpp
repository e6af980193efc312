#include "loaders/ggml/install/base.h"

#include <fmt/format.h>

#include "core/os/process_maps.h"
#include "core/text/text.h"
#include "loaders/discovery/library_file.h"
#include "loaders/ggml/install/layouts.h"
#include "loaders/ggml/install/log.h"
#include "model/layer.h"

namespace gpuvet::ggml {
namespace {

/// Such as "0.12.0.b9222". Many builds of llama.cpp share a version of ggml, and before July 2025
/// ggml had none. The parts are joined so that versions sort by age, as waivers need.
std::string release_name(const GgmlApi& api, const fs::path& folder) {
  std::string version = api.version ? text_or_empty(api.version()) : "";
  if (const std::optional<std::int64_t> build = llama_build_number(folder)) {
    return fmt::format("{}.b{}", version.empty() ? "0.0" : version, *build);
  }
  return version;
}

}  // namespace

std::optional<std::int64_t> llama_build_number(const fs::path& folder) {
  // A build counts the commits of its own repository, so a shallow clone or a packager's recipe
  // gives a small and wrong number. libggml-base first appeared after this build.
  constexpr std::int64_t lowest_plausible = 4000;
  std::string number;
  for (const fs::path& record : list_folder(folder.parent_path() / "conda-meta")) {
    if (const std::vector<std::string> words = split(record.filename().string(), '-');
        words.size() == 3 && words.front() == "llama.cpp") {
      number = words[1];
    }
  }
  if (number.empty()) {
    number = split(version_in_name(resolved(folder / "libllama.so.0")), '.').back();
  }
  const std::optional<std::int64_t> build = parse_integer(number);
  return build >= lowest_plausible ? build : std::nullopt;
}

BaseLibrary::BaseLibrary(const Install& install, const LoadContext& context)
    : Bound(load_library(base_spec(), install.bases, context)) {
  context.announce(LoadStep::initialise, "asking ggml for its version");
  info = with_fingerprint(info);
  info.version = release_name(api, fs::path(info.path).parent_path());
  if (const std::string commit = api.commit ? text_or_empty(api.commit()) : "";
      !commit.empty() && commit != "unknown") {
    info.build = fmt::format("commit {}, {}", commit, info.build);
  }
  check_functions();
  check_weight_formats();
  capture_log(api);
}

void BaseLibrary::refuse_release(const std::string& why, const std::string& fix) const {
  throw LoadError(with_attempts(
      {diagnostic_code::unsupported_release,
       fmt::format("{} ({}) {}",
                   info.version.empty() ? "a ggml with no version" : "ggml " + info.version,
                   info.path, why),
       fix}));
}

void BaseLibrary::check_functions() const {
  constexpr const char* fix = "use llama.cpp b5649 or later; for a new release, update gpuvet";
  constexpr std::size_t most_shown = 3;
  std::vector<std::string> absent = absent_symbols(api, Need::required);
  if (!absent.empty()) {
    const std::size_t hidden = absent.size() - std::min(absent.size(), most_shown);
    absent.resize(absent.size() - hidden);
    refuse_release(fmt::format("lacks {}{}", join(absent, ", "),
                               hidden > 0 ? fmt::format(" and {} more", hidden) : ""),
                   fix);
  }
  // ggml_backend_tensor_alloc() began to return a status shortly before this function arrived.
  if (file.symbol("ggml_l2_norm") == nullptr) {
    refuse_release("is from March 2025 or earlier, when some functions had other types", fix);
  }
}

void BaseLibrary::check_weight_formats() const {
  for (const WeightFormat& format : weight_formats) {
    if (format.dtype == DType::mxfp4 && !api.has_mxfp4()) {
      continue;
    }
    const std::int64_t elements = api.block_size(format.ggml_type);
    const auto bytes = static_cast<std::int64_t>(api.type_size(format.ggml_type));
    if (elements != format.block_elements || bytes != format.block_bytes) {
      refuse_release(fmt::format("stores {} as {} weights in {} bytes, but the format has {} in {}",
                                 name_of(format.dtype), elements, bytes, format.block_elements,
                                 format.block_bytes),
                     "use a build of llama.cpp that has the standard weight formats");
    }
  }
}

void BaseLibrary::prove_used_by(const Library& backend) const {
  const auto fail = [&](const std::string& cause, const char* fix) {
    throw LoadError(backend.with_attempts({diagnostic_code::mixed_install, cause, fix}));
  };
  std::vector<fs::path> copies;
  if (const void* const function = backend.file.symbol(api.init.name)) {
    copies.push_back(mapped_file_of(function));
  }
  for (const MappedFile& mapped : mapped_files()) {
    if (part_in_name(mapped.path) == "base" && !mapped.deleted) {
      copies.push_back(mapped.path);
    }
  }
  for (const fs::path& copy : copies) {
    if (!is_same_file(copy, info.path)) {
      fail(fmt::format("{} runs on {}, instead of {}", backend.info.path, copy.string(), info.path),
           "take the backend and libggml-base from one build, and unset LD_PRELOAD");
    }
  }
  // All releases share a soname, but not the layout of their structures.
  const std::string own_release = version_in_name(info.path);
  if (const std::string release = version_in_name(backend.info.path);
      release != own_release && split(release, '.').size() > 1 &&
      split(own_release, '.').size() > 1) {
    fail(fmt::format("{} and {} are from different releases", backend.info.path, info.path),
         "remove ggml's libraries, and install one release");
  }
}

}  // namespace gpuvet::ggml
