#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/os/shared_library.h"
#include "loaders/common/api_table.h"
#include "loaders/discovery/library_copies.h"
#include "model/device/stack.h"

namespace gpuvet {

struct Library {
  SharedLibrary file;
  Place found;
  LibraryInfo info;

  bool simulated() const { return file.symbol("gpuvet_simulated") != nullptr; }

  /// The problem, with the record of how this library came to be loaded.
  Diagnostic blame(Diagnostic problem) const {
    problem.attempts.insert(problem.attempts.begin(), info.attempts.begin(), info.attempts.end());
    return problem;
  }
};

/// A library with its table of functions.
template <class Api>
struct Bound : Library {
  explicit Bound(Library library) : Library(std::move(library)), api(bind<Api>(file)) {}

  Api api;
};

/// With a hash of the file for its build, so that one replaced in place reads as another stack.
LibraryInfo with_fingerprint(LibraryInfo library);

/// Loads the first copy or throws LoadError. It never falls back to a later one, which would
/// vet a library that the user's own programs do not get.
Library load_library(const LibrarySpec& spec, const std::vector<Copy>& copies,
                     const LoadContext& context);

/// Loads a target's own library: the pinned one if there is a pin.
Library load_target_library(const LibrarySpec& spec, const LoadContext& context,
                            const Preferences& preferences = {});

/// Loads `spec.soname` from the install of the library that is about to ask for it by name, so
/// that the linker does not give it another's. Nothing if that install has none.
std::optional<Library> load_companion(const LibrarySpec& spec, const Place& user,
                                      const LoadContext& context);

}  // namespace gpuvet
