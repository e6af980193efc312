#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace gpuvet {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  /// Creates the file if it is missing. Throws std::system_error.
  static Descriptor append_to(const char* path);

  int number() const { return number_; }
  bool is_open() const { return number_ >= 0; }

  /// Keeps the descriptor from programs that this process starts.
  void close_on_exec() const;

  /// Throws std::system_error.
  void write_all(std::string_view bytes) const;

  /// Returns the next line without its newline, or "" at end of file. It is unbuffered, so it makes
  /// one system call per byte. Throws std::system_error.
  std::string read_line() const;

 private:
  int number_;
};

/// Throws std::system_error for errno.
[[noreturn]] void throw_errno(const char* call);

}  // namespace gpuvet
