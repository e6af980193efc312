#include "core/os/descriptor.h"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

namespace gpuvet {

Descriptor::~Descriptor() {
  if (is_open()) {
    ::close(number_);
  }
}

void Descriptor::close_on_exec() const {
  ::fcntl(number_, F_SETFD, FD_CLOEXEC);
}

Descriptor Descriptor::append_to(const char* path) {
  Descriptor file(::open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!file.is_open()) {
    throw_errno(path);
  }
  return file;
}

void Descriptor::write_all(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(number_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      throw_errno("write");
    }
  }
}

std::string Descriptor::read_line() const {
  for (std::string line;;) {
    char byte = 0;
    const ssize_t count = ::read(number_, &byte, 1);
    if (count == 0 || byte == '\n') {
      return line;
    }
    if (count > 0) {
      line += byte;
    } else if (errno != EINTR) {
      throw_errno("read");
    }
  }
}

void throw_errno(const char* call) {
  throw std::system_error(errno, std::generic_category(), call);
}

}  // namespace gpuvet
