#pragma once

#include <map>
#include <string>

#include "core/os/files.h"
#include "sim/scenario/scenario.h"

namespace gpuvet::sim {

/// A simulated library, read into memory so that a modified copy can be written.
class LibraryImage {
 public:
  /// Throws Error if the file is missing or damaged.
  explicit LibraryImage(const fs::path& path);

  /// True if the library exports this vendor function.
  bool exports(const std::string& name) const { return name_offsets_.contains(name); }
  /// Alters the symbol's name, if present, so that neither dlsym nor an ELF reader finds it.
  void remove(const std::string& name);
  /// Makes the file unloadable, or removes all of the vendor's functions from it.
  void corrupt(Corruption corruption);

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
  std::map<std::string, std::size_t> name_offsets_;
};

}  // namespace gpuvet::sim
