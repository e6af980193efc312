#pragma once

#include <map>
#include <string>

#include "core/os/files.h"
#include "sim/scenario/scenario.h"

namespace gpuvet::sim {

/// One of the simulated libraries, read into memory so that a changed copy can be written.
class LibraryImage {
 public:
  /// Throws Error if the file is missing or damaged.
  explicit LibraryImage(const fs::path& path);

  /// Whether it has this one of the vendor's entry points.
  bool exports(const std::string& name) const { return name_offsets_.contains(name); }
  /// Spoils the name, if it is there, so that neither the dynamic linker nor a reader finds it.
  void remove(const std::string& name);
  /// Leaves a file that the dynamic linker refuses, or that has none of the vendor's functions.
  void spoil(Breakage breakage);

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
  std::map<std::string, std::size_t> name_offsets_;
};

}  // namespace gpuvet::sim
