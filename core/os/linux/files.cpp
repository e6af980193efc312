#include "core/os/files.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <random>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "core/error.h"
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

/// Runs `action`, and words an OS error for the user.
template <class Action>
auto explain_failure(std::string_view verb, const fs::path& path, Action action) {
  try {
    return action();
  } catch (const std::system_error& error) {
    throw UsageError(fmt::format("cannot {} {}: {}", verb, path.string(), error.code().message()));
  }
}

/// Holds back Ctrl-C and its kin, so that they leave no draft behind.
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

/// A hidden file beside the destination, which either replaces it or is removed.
class Draft : Immovable {
 public:
  // Resolving links first replaces the file that a link names, not the link.
  explicit Draft(const fs::path& path) : destination_(fs::weakly_canonical(fs::absolute(path))) {
    if (fs::is_directory(destination_) || !destination_.has_filename()) {
      throw std::system_error(std::make_error_code(std::errc::is_a_directory));
    }
    fs::create_directories(destination_.parent_path());
    path_ = destination_.parent_path() / fmt::format(".gpuvet-{:08x}.tmp", std::random_device{}());
    file_ = open_file(path_, O_WRONLY | O_CREAT | O_EXCL);
  }
  ~Draft() { ::unlink(path_.c_str()); }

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
  return explain_failure("read", path, [&] {
    const auto require_fit = [&](std::uintmax_t bytes) {
      if (bytes > max_bytes) {
        throw UsageError(fmt::format("cannot read {}: it is over the limit of {}", path.string(),
                                     format_bytes(static_cast<double>(max_bytes))));
      }
    };
    const Descriptor file = open_file(path, O_RDONLY);
    require_fit(fs::is_regular_file(path) ? fs::file_size(path) : 0);

    std::string contents;
    std::array<char, 1 << 16> block{};
    while (const ssize_t count = ::read(file.number(), block.data(), block.size())) {
      if (count > 0) {
        require_fit(contents.append(block.data(), count).size());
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

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return error ? path : real;
}

void write_file_atomically(const fs::path& path, std::string_view contents) {
  explain_failure("write", path, [&] {
    if (is_stream(path)) {
      open_file(path, O_WRONLY).write_all(contents);
    } else {
      Draft(path).commit(contents);
    }
  });
}

void check_writable(const fs::path& path) {
  explain_failure("write", path, [&] {
    if (!is_stream(path)) {
      const Draft discarded(path);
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
