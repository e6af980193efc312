#include "core/os/files.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <random>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/os/descriptor.h"
#include "core/text/text.h"

namespace gpuvet {
namespace {

constexpr std::size_t max_system_file_bytes = 16 << 20;

Descriptor open_file(const fs::path& path, int flags) {
  Descriptor file(::open(path.c_str(), flags | O_CLOEXEC, 0666));
  if (!file.is_open()) {
    throw_errno("open");
  }
  return file;
}

/// Runs `action`, and converts an OS error to a UsageError that names the path.
template <class Action>
auto with_path_in_errors(std::string_view verb, const fs::path& path, Action action) {
  try {
    return action();
  } catch (const std::system_error& error) {
    throw UsageError(fmt::format("cannot {} {}: {}", verb, path.string(), error.code().message()));
  }
}

/// Blocks SIGINT, SIGTERM and SIGHUP while it exists, so that they leave no temporary file behind.
class DeferredInterrupts : Immovable {
 public:
  DeferredInterrupts() {
    sigset_t interrupts;
    sigemptyset(&interrupts);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      sigaddset(&interrupts, signal);
    }
    sigprocmask(SIG_BLOCK, &interrupts, &previous_);
  }
  ~DeferredInterrupts() { sigprocmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

/// A temporary file beside the destination. commit() renames it; otherwise it is removed.
class PendingFile : Immovable {
 public:
  // Resolving links first replaces the file that a link names, not the link.
  explicit PendingFile(const fs::path& path)
      : destination_(fs::weakly_canonical(fs::absolute(path))) {
    if (fs::is_directory(destination_) || !destination_.has_filename()) {
      throw std::system_error(std::make_error_code(std::errc::is_a_directory));
    }
    fs::create_directories(destination_.parent_path());
    path_ = destination_.parent_path() / fmt::format(".gpuvet-{:08x}.tmp", std::random_device{}());
    file_ = open_file(path_, O_WRONLY | O_CREAT | O_EXCL);
  }
  ~PendingFile() { ::unlink(path_.c_str()); }

  void commit(std::string_view contents) {
    file_.write_all(contents);
    if (::fsync(file_.number()) != 0) {
      throw_errno("fsync");
    }
    if (const fs::file_status old = fs::status(destination_); fs::exists(old)) {
      fs::permissions(path_, old.permissions());
    }
    fs::rename(path_, destination_);
  }

 private:
  DeferredInterrupts deferred_;
  fs::path destination_;
  fs::path path_;
  Descriptor file_;
};

/// Pipes and devices such as /dev/stdout must be written to, never replaced.
bool is_stream(const fs::path& path) {
  return fs::is_other(fs::status(path));
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  return with_path_in_errors("read", path, [&] {
    const auto check_size = [&](std::uintmax_t bytes) {
      if (bytes > max_bytes) {
        throw UsageError(fmt::format("cannot read {}: it is over the limit of {}", path.string(),
                                     format_bytes(static_cast<double>(max_bytes))));
      }
    };
    const Descriptor file = open_file(path, O_RDONLY);
    check_size(fs::is_regular_file(path) ? fs::file_size(path) : 0);

    std::string contents;
    std::array<char, 1 << 16> block{};
    while (const ssize_t count = ::read(file.number(), block.data(), block.size())) {
      if (count > 0) {
        check_size(contents.append(block.data(), count).size());
      } else if (errno != EINTR) {
        throw_errno("read");
      }
    }
    return contents;
  });
}

std::optional<std::string> try_read_file(const fs::path& path) {
  try {
    return read_file(path, max_system_file_bytes);
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

std::string read_part(const fs::path& path, std::uint64_t offset, std::size_t count) {
  const Descriptor file = open_file(path, O_RDONLY);
  const std::uint64_t size = fs::file_size(path);
  std::string bytes(std::min<std::uint64_t>(count, size - std::min(offset, size)), '\0');
  const ssize_t got = bytes.empty() ? 0
                                    : ::pread(file.number(), bytes.data(), bytes.size(),
                                              static_cast<off_t>(offset));
  if (got < 0) {
    throw_errno("read");
  }
  bytes.resize(got);
  return bytes;
}

bool is_same_file(const fs::path& first, const fs::path& second) {
  std::error_code ignored;
  return fs::equivalent(first, second, ignored);
}

bool is_program(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0;
}

bool can_create_files_in(const fs::path& folder) {
  std::error_code ignored;
  fs::path nearest = fs::absolute(folder, ignored);
  while (nearest.has_relative_path() && !fs::exists(nearest, ignored)) {
    nearest = nearest.parent_path();
  }
  return fs::is_directory(nearest, ignored) && ::access(nearest.c_str(), W_OK | X_OK) == 0;
}

std::error_code try_open_read_write(const fs::path& path) {
  const Descriptor file(::open(path.c_str(), O_RDWR | O_CLOEXEC));
  return {file.is_open() ? 0 : errno, std::generic_category()};
}

bool make_private_folder(const fs::path& folder) {
  ::mkdir(folder.c_str(), S_IRWXU);
  struct stat status{};
  return ::lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == ::geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return error ? path : real;
}

void write_file_atomically(const fs::path& path, std::string_view contents) {
  with_path_in_errors("write", path, [&] {
    if (is_stream(path)) {
      open_file(path, O_WRONLY).write_all(contents);
    } else {
      PendingFile(path).commit(contents);
    }
  });
}

void check_writable(const fs::path& path) {
  with_path_in_errors("write", path, [&] {
    if (!is_stream(path)) {
      const PendingFile discarded(path);
    }
  });
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    entries.push_back(entry->path());
  }
  std::ranges::sort(entries);
  return entries;
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::absolute(fs::temp_directory_path()) / "gpuvet-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) {
    throw_errno("creating a temporary folder");
  }
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace gpuvet
