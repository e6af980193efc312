#include "loaders/rocm/libraries.h"

#include <fmt/format.h>

#include "core/text/text.h"
#include "loaders/discovery/library_file.h"
#include "loaders/rocm/hip.h"
#include "loaders/rocm/specs.h"

namespace gpuvet::rocm {
namespace {

/// From ROCm 7 on, hipRTC is only in a library of its own.
constexpr int last_hip_with_compiler = 6;

/// A BLAS's own soname says nothing of the ROCm release, but the HIP that it asks for does.
PlaceCheck object_to_other_hip_than(const Place& hip) {
  return [hip](const Place& blas) {
    const std::string needed = needed_name(blas.path, hip_spec().stem);
    const auto loaded = major_in_name(resolved(hip.path));
    return !needed.empty() && loaded && major_in_name(needed) != loaded ? "it needs " + needed : "";
  };
}

/// Streams and buffers of one HIP mean nothing to a library that runs on another.
Library load_on_hip(const LibrarySpec& spec, const LoadContext& context, const Library& hip) {
  const auto mixed = [&](const fs::path& blas, const std::string& theirs) {
    return Diagnostic{diagnostic_code::mixed_install,
                      fmt::format("{} runs on {}, but the HIP found first is {}", blas.string(),
                                  theirs, hip.info.path),
                      fmt::format("name one install: --target {}@FOLDER", to_lower(spec.name)),
                      {describe(hip.info.attempts.front())}};
  };
  const std::vector<Copy> copies =
      locate_target_library(spec, context, {hip.found, {object_to_other_hip_than(hip.found)}});
  if (const Copy& first = copies.front(); !object_to_other_hip_than(hip.found)(first).empty()) {
    Diagnostic problem = mixed(first.path, needed_name(first.path, hip_spec().stem));
    problem.attempts = attempts_at(copies, problem.code);
    throw LoadError(problem);
  }
  Library blas = load_library(spec, copies, context);
  const char* const shared_function = HipApi{}.device_alloc.name;
  if (const void* theirs = blas.file.symbol(shared_function);
      theirs != nullptr && theirs != hip.file.symbol(shared_function)) {
    throw LoadError(blas.blame(mixed(blas.info.path, mapped_file_of(theirs))));
  }
  return blas;
}

/// Some builds of HIP leave the compiler out, which is no fault of theirs.
bool has_compiler(const Place& hip, const LoadContext& context) {
  const Library library = load_library(hip_spec(), {{hip, find_flaw(hip.path)}}, context);
  return library.file.symbol(HiprtcApi{}.create_program.name) != nullptr;
}

}  // namespace

Bound<RocblasApi> load_rocblas(const LoadContext& context, const Library& hip) {
  Bound<RocblasApi> rocblas(
      load_on_hip(rocblas_spec(), context.pins_lt ? context.without_pin() : context, hip));
  context.announce(LoadStep::initialise, "asking for the version");
  std::vector<char> text(ask(rocblas.api, rocblas.api.version_size));
  checked(rocblas.api, rocblas.api.version, text.data(), text.size());
  rocblas.info.version = field_text(text);
  if (rocblas.info.version.ends_with('.')) {  // A build from a tarball has no commit to add.
    rocblas.info.version.pop_back();
  }
  return rocblas;
}

std::optional<LibraryInfo> hipblaslt_under(const Library& rocblas) {
  const void* const matmul = rocblas.file.symbol(HipblasLtApi{}.matmul.name);
  if (matmul == nullptr) {
    return std::nullopt;
  }
  const fs::path file = mapped_file_of(matmul);
  return LibraryInfo{hipblaslt_spec().name, version_in_name(file), file, "the needs of rocBLAS"};
}

Bound<HipblasLtApi> load_hipblaslt(const LoadContext& context, const Library& hip) {
  const LoadContext own = context.pins_lt ? context : context.without_pin();
  // Before its symbols are checked, since a release that old may rightly lack some.
  if (version_less(hip.info.version, "6")) {
    Diagnostic problem{diagnostic_code::version_mismatch,
                       "the hipBLASLt of ROCm 5 has other numbers for its types",
                       hipblaslt_spec().install_hint};
    problem.attempts =
        attempts_at(locate_target_library(hipblaslt_spec(), own, {hip.found}), problem.code);
    throw LoadError(problem);
  }
  Bound<HipblasLtApi> lt(load_on_hip(hipblaslt_spec(), own, hip));
  lt.info.version = version_in_name(lt.info.path);  // Asking it takes a handle, and so a device.
  return lt;
}

std::unique_ptr<VendorCompiler<HiprtcApi>> load_hiprtc(const LoadContext& context) {
  const std::optional<Place> hip = find_hip(context);
  const Preferences preferences{hip, {object_to_other_major_than(hip)}};
  std::vector<Copy> copies = find_copies(hiprtc_spec(), context, preferences);
  if (hip && major_in_name(hip->path) <= last_hip_with_compiler &&
      (copies.empty() || !copies.front().objection.empty()) && has_compiler(*hip, context)) {
    copies.insert(copies.begin(), {*hip, find_flaw(hip->path)});
  }
  Library library = load_library(
      hiprtc_spec(), copies.empty() ? locate_library(hiprtc_spec(), context, preferences) : copies,
      context);
  library.info.version = version_in_name(library.info.path);  // Every release calls itself 9.0.
  context.announce(LoadStep::initialise, "asking for the version");
  return std::make_unique<VendorCompiler<HiprtcApi>>(library);
}

}  // namespace gpuvet::rocm
