#include "core/os/files.h"

#include <csignal>

#include <sys/resource.h>

#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

using Files = ProgramTest;

void limit_file_size(rlim_t bytes) {
  const rlimit limit{bytes, bytes};
  ::setrlimit(RLIMIT_FSIZE, &limit);
  const rlimit no_core{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core);
}

TEST_F(Files, WritingCreatesFoldersAndLeavesNoTemporaryFile) {
  write_file_atomically(path("a/b/file"), "old");
  write_file_atomically(path("a/b/file"), "new");
  check_writable(path("a/b/other"));
  EXPECT_EQ(text_of("a/b/file"), "new");
  EXPECT_EQ(list_folder(path("a/b")), std::vector{path("a/b/file")});
}

TEST_F(Files, AWriterKilledHalfwayLeavesTheOldContents) {
  write_file_atomically(path("file"), "old");
  EXPECT_EXIT(
      {
        limit_file_size(100);
        write_file_atomically(path("file"), std::string(1000, 'x'));
      },
      testing::KilledBySignal(SIGXFSZ), "");
  EXPECT_EQ(text_of("file"), "old");
}

TEST_F(Files, AFailedWriteIsReportedAndLeavesTheOldContents) {
  write_file_atomically(path("file"), "old");
  const auto write_too_much = [&] {
    std::signal(SIGXFSZ, SIG_IGN);
    limit_file_size(100);
    const std::string error =
        usage_error_of([&] { write_file_atomically(path("file"), std::string(1000, 'x')); });
    std::_Exit(error.ends_with("File too large") ? 0 : 1);
  };
  EXPECT_EXIT(write_too_much(), testing::ExitedWithCode(0), "");
  EXPECT_EQ(text_of("file"), "old");
  EXPECT_EQ(list_folder(path("")).size(), 1);
}

TEST_F(Files, WritingKeepsLinksAndPermissions) {
  constexpr auto private_file = fs::perms::owner_read | fs::perms::owner_write;
  write_file_atomically(path("file"), "old");
  fs::permissions(path("file"), private_file);
  fs::create_symlink("file", path("link"));
  write_file_atomically(path("link"), "new");
  EXPECT_TRUE(fs::is_symlink(path("link")));
  EXPECT_EQ(text_of("file"), "new");
  EXPECT_EQ(fs::status(path("file")).permissions(), private_file);
}

TEST_F(Files, ErrorsNameThePathAndTheCause) {
  write_file_atomically(path("file"), "12345");
  EXPECT_TRUE(contains(usage_error_of([&] { read_file(path("none"), 9); }), "none: No such file"));
  EXPECT_TRUE(contains(usage_error_of([&] { read_file(path("file"), 4); }), "limit of 4 B"));
  EXPECT_TRUE(contains(usage_error_of([&] { read_file("/dev/zero", 4); }), "limit of 4 B"));
  EXPECT_TRUE(contains(usage_error_of([&] { check_writable(path("")); }), "Is a directory"));
  EXPECT_TRUE(contains(usage_error_of([&] { check_writable(path("file/x")); }), "Not a directory"));
}

}  // namespace
}  // namespace gpuvet::test
