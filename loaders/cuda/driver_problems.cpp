#include "loaders/cuda/driver_problems.h"

#include <fmt/format.h>

#include "core/text/text.h"
#include "loaders/discovery/library_file.h"

namespace gpuvet::cuda {
namespace {

std::string release_in(const fs::path& file) {
  constexpr int oldest_release = 100;  // Below that it is a soname, as WSL's "1.1" is.
  return major_in_name(file).value_or(0) >= oldest_release ? version_in_name(file) : "";
}

std::string with_release(const fs::path& file) {
  const std::string release = release_in(resolved(file));
  return release.empty() ? file.string() : fmt::format("{} ({})", file.string(), release);
}

std::string how_to_drop(const Place& found) {
  const std::string folder = found.path.parent_path();
  if (found.source == Source::pin) {
    return "pin another folder";
  }
  if (found.origin == "LD_PRELOAD") {
    return "drop it from LD_PRELOAD";
  }
  return found.source == Source::library_path
             ? fmt::format("drop {} from LD_LIBRARY_PATH", folder)
             : fmt::format("remove it from {}, and run ldconfig", folder);
}

/// Such as "X works"; empty if no hidden copy is any better.
std::string best_hidden_copy(const Library& library, const LoadContext& context,
                             const std::function<Trial(const SharedLibrary&)>& try_copy) {
  std::string best;
  for (const Attempt& copy : library.info.attempts) {
    if (copy.outcome != attempt_outcome::unused || find_flaw(copy.path)) {
      continue;
    }
    context.announce(LoadStep::open_library, "opening " + copy.path);
    Trial trial = Trial::useless;
    try {
      const SharedLibrary file(copy.path);
      context.announce(LoadStep::initialise, "trying another copy");
      trial = try_copy(file);
    } catch (const SharedLibrary::OpenError&) {
      continue;
    }
    if (trial == Trial::works) {
      return with_release(copy.path) + " works";
    }
    if (trial == Trial::real && best.empty()) {
      best = with_release(copy.path) + " is a real driver, though it does not start either";
    }
  }
  return best;
}

}  // namespace

std::string kernel_driver(const LoadContext& context) {
  return std::string(
      trim(try_read_file(context.on_machine("/sys/module/nvidia/version")).value_or("")));
}

std::string release_of(const LibraryInfo& library) {
  return release_in(library.path);
}

Diagnostic stub_problem(const Library& library) {
  return {diagnostic_code::stub_library,
          fmt::format("{} is the stub that is only for linking", library.found.path.string()),
          how_to_drop(library.found)};
}

Diagnostic mismatch_problem(const Library& library, const LoadContext& context) {
  const auto or_unknown = [](const std::string& text) { return text.empty() ? "unknown" : text; };
  const bool is_systems = library.found.source == Source::machine &&
                          library.info.path.find("compat") == std::string::npos;
  return {diagnostic_code::version_mismatch,
          fmt::format("{} is release {}, but the kernel module is {}", library.found.path.string(),
                      or_unknown(release_of(library.info)), or_unknown(kernel_driver(context))),
          is_systems ? "reboot after a driver upgrade, or else reinstall the driver"
                     : how_to_drop(library.found)};
}

void refuse_start(Diagnostic problem, const VendorError& call, const Library& library,
                  const LoadContext& context,
                  const std::function<Trial(const SharedLibrary&)>& try_copy) {
  problem.details.push_back(std::string("call    ") + call.what());
  problem = library.blame(problem);
  if (problem.code == diagnostic_code::stub_library ||
      problem.code == diagnostic_code::version_mismatch) {
    context.set_crash_hint(problem);
    if (const std::string best = best_hidden_copy(library, context, try_copy); !best.empty()) {
      problem.fix += "; " + best;
    } else if (problem.code == diagnostic_code::stub_library) {
      problem.fix += ", and install the NVIDIA driver";
    }
  }
  throw LoadError(problem);
}

}  // namespace gpuvet::cuda
