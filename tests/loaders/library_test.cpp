#include "loaders/discovery/library.h"

#include "loaders/api/errors.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

/// Uses a library name that no machine has, so that the real system folders add no copies.
class LibrarySearch : public ProgramTest {
 protected:
  void add(const std::string& name, const std::string& contents = good_library()) {
    write_file_atomically(path(name), contents);
  }
  static std::string good_library() {
    return read_file(build_folder() / "lib/gpuvet/sim/libgpuvet_unrelated.so", 1 << 24);
  }
  fs::path chosen() const { return load_target_library(spec_, context_).info.path; }
  Diagnostic diagnostic() const {
    try {
      return {"loaded", chosen()};
    } catch (const LoadError& error) {
      return error.diagnostic();
    }
  }

  LibrarySpec spec_{"Example",
                    "libgpuvet_example",
                    {{"EXAMPLE_HOME"}, {"/opt/example*"}},
                    {{"gpuvet_unrelated"}}};
  LoadContext context_{
      {{"LD_LIBRARY_PATH", path("first").string() + "::" + path("second").string()},
       {"EXAMPLE_HOME", path("home")}}};
};

TEST_F(LibrarySearch, TakesTheNewestMajorOfTheFirstFolderThatHasOne) {
  add("home/lib/libgpuvet_example.so.99");
  EXPECT_EQ(chosen(), fs::canonical(path("home/lib/libgpuvet_example.so.99")));
  add("first/libgpuvet_example.so");
  add("second/libgpuvet_example.so.9");
  add("second/libgpuvet_example.so.13");
  EXPECT_EQ(chosen(), fs::canonical(path("second/libgpuvet_example.so.13")));
  EXPECT_EQ(load_target_library(spec_, context_).info.origin, "LD_LIBRARY_PATH, entry 3");
}

TEST_F(LibrarySearch, SkipsACopyForAnotherMachine) {
  std::string foreign = good_library();
  foreign[4] = 1;  // 32-bit
  add("first/libgpuvet_example.so.1", foreign);
  add("second/libgpuvet_example.so.1");
  EXPECT_EQ(chosen(), fs::canonical(path("second/libgpuvet_example.so.1")));
}

TEST_F(LibrarySearch, ReportsABrokenFirstCopyAndNamesTheLaterOne) {
  add("second/libgpuvet_example.so.1");
  add("first/libgpuvet_example.so.1", "");
  EXPECT_EQ(diagnostic().code, "empty-file");
  EXPECT_TRUE(
      contains(describe(diagnostic().attempts.at(1)), "unused  " + path("second").string()));
  add("first/libgpuvet_example.so.1", std::string(200, 'x'));
  EXPECT_EQ(diagnostic().code, "not-a-library");
  fs::create_symlink("gone.so", path("first/libgpuvet_example.so.2"));
  EXPECT_EQ(diagnostic().code, "dangling-link");
}

TEST_F(LibrarySearch, APinNeverFallsBackToTheSearch) {
  add("first/libgpuvet_example.so.1");
  context_.pin = path("pinned");
  EXPECT_EQ(diagnostic().code, "pin-failed");
  add("pinned/other");
  EXPECT_EQ(diagnostic().code, "pin-failed");
  add("pinned/lib/libgpuvet_example.so.1");
  EXPECT_EQ(chosen(), fs::canonical(path("pinned/lib/libgpuvet_example.so.1")));
  context_.pin = path("pinned/other");
  EXPECT_EQ(chosen(), fs::canonical(path("pinned/other")));
}

TEST_F(LibrarySearch, ASimulatedMachineSeesOnlyItsOwnRoot) {
  add("first/libgpuvet_example.so.1");
  context_.environment[sim_root_variable] = path("root");
  EXPECT_EQ(diagnostic().code, "not-found");
  add("root/opt/example-9.2/lib64/libgpuvet_example.so.1");
  add("root/opt/example-12.0/lib64/libgpuvet_example.so.1");
  EXPECT_TRUE(contains(chosen(), "example-12.0"));
  add("root/etc/ld.so.conf.d/a.conf", "# comment\r\n /vendor # why\r\n");
  add("root/vendor/libgpuvet_example.so.1");
  EXPECT_TRUE(contains(chosen(), "root/vendor"));
}

}  // namespace
}  // namespace gpuvet::test
