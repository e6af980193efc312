#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "core/os/descriptor.h"
#include "core/os/files.h"

namespace gpuvet {

/// Only a log or a GGUF file can be larger.
inline constexpr std::size_t max_table_bytes = 1 << 20;

/// Reads a file once and in order, so that it can be a pipe. Throws std::system_error.
class ChunkReader {
 public:
  /// Larger than any table, and even.
  static constexpr std::size_t chunk_bytes = max_table_bytes + 2;

  explicit ChunkReader(const fs::path& path) : file_(std::fopen(path.c_str(), "rbe"), std::fclose) {
    if (!file_) {
      throw_errno("open");
    }
  }

  /// Only the last chunk is short. The view lasts until the next call.
  std::string_view next() {
    const std::size_t size = std::fread(buffer_.data(), 1, buffer_.size(), file_.get());
    if (std::ferror(file_.get()) != 0) {
      throw_errno("read");
    }
    return {buffer_.data(), size};
  }

 private:
  std::string buffer_ = std::string(chunk_bytes, '\0');
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace gpuvet
