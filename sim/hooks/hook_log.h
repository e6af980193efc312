#pragma once

#include <array>
#include <cstdio>
#include <cstring>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

namespace gpuvet::sim::hooks {

/// A log file in the hook library's folder. It needs no C++ runtime and keeps no descriptor open.
class HookLog {
 public:
  void name(const char* file) {
    Dl_info library{};
    ::dladdr(this, &library);
    folder_length_ = static_cast<int>(std::strrchr(library.dli_fname, '/') + 1 - library.dli_fname);
    std::snprintf(path_.data(), path_.size(), "%.*s%s", folder_length_, library.dli_fname, file);
  }

  bool shares_folder_with(const char* path) const {
    return std::strncmp(path, path_.data(), folder_length_) == 0;
  }

  /// Appends a line. Safe to call in a signal handler.
  void add(char mark, const char* text) const {
    char newline = '\n';
    const std::array<iovec, 3> line{
        {{&mark, 1}, {const_cast<char*>(text), std::strlen(text)}, {&newline, 1}}};
    const int file = ::open(path_.data(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    [[maybe_unused]] const auto written = ::writev(file, line.data(), line.size());
    ::close(file);
  }

 private:
  std::array<char, 4096> path_{};
  int folder_length_ = 0;
};

}  // namespace gpuvet::sim::hooks
