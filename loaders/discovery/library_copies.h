#pragma once

// Which of a library's copies to load.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "loaders/discovery/library_search.h"

namespace gpuvet {

struct LibrarySpec {
  std::string name;  // As its vendor writes it.
  std::string stem;  // The file name before ".so".
  InstallRoots roots;
  /// The library must export every symbol of at least one of these.
  std::vector<std::vector<std::string>> interfaces;
  std::string install_hint;
  /// Where programs ask for one name only, as they do for a driver. That name wins.
  std::string soname;
  /// For a user-mode driver: the platform whose flag pins it.
  std::optional<Platform> driver_of;
  /// What other builds call it. A wheel may add a dash and a hash to these.
  std::vector<std::string> other_stems;
};

struct Copy : Place {
  std::optional<Diagnostic> flaw;
  std::string objection;
};

/// Why a copy does not suit the rest of the stack; empty if it does.
using PlaceCheck = std::function<std::string(const Place&)>;

struct Preferences {
  /// Another library of the stack. Its install is searched too, and counts as much as it does.
  std::optional<Place> beside;
  /// The gravest first. They choose among the copies from one source, and never overrule a setting.
  std::vector<PlaceCheck> objections;
};

/// Every copy on the machine, of which the first is the one to load.
std::vector<Copy> find_copies(const LibrarySpec& spec, const LoadContext& context,
                              const Preferences& preferences = {});

/// The same, but never empty: throws LoadError.
std::vector<Copy> locate_library(const LibrarySpec& spec, const LoadContext& context,
                                 const Preferences& preferences = {});

/// The same for a target's own library: only the pinned copies, if there is a pin.
std::vector<Copy> locate_target_library(const LibrarySpec& spec, const LoadContext& context,
                                        const Preferences& preferences = {});

/// The pinned copy of a target's own library; nothing if there is no pin. Throws LoadError.
std::optional<Place> pinned_copy(const LibrarySpec& spec, const LoadContext& context,
                                 const Preferences& preferences = {});

/// Against a library of another major version than `partner`, if there is one.
PlaceCheck object_to_other_major_than(const std::optional<Place>& partner);

/// Against a library whose install lacks `partner`, unless a setting chose it.
PlaceCheck object_to_lacking(const LibrarySpec& partner);

/// The record of trying the first copy. `refusal` is a problem code, or empty if it loaded.
std::vector<Attempt> attempts_at(const std::vector<Copy>& copies, const std::string& refusal);

}  // namespace gpuvet
