#include "conformance/harness/harness.h"
#include "core/text/text.h"
#include "loaders/api/errors.h"

namespace gpuvet::conformance {
namespace {

struct LibraryCase : Named {
  LibrarySpec spec;
};

std::vector<LibraryCase> library_cases() {
  std::vector<LibraryCase> cases;
  for (const LibrarySpec& spec : subject.worker->target().libraries) {
    cases.push_back({{spec.stem}, spec});
  }
  return cases;
}

/// Discovery sees an empty machine of the case's own, whatever the real one has.
class LoaderFixture : public testing::TestWithParam<LibraryCase> {
 protected:
  void SetUp() override {
    try {
      folder_ = root_.emplace().path() / "usr/lib";
      fs::create_directories(folder_);
    } catch (const std::system_error&) {
      skip(SkipReason::not_run, "no temporary folder can be made; set TMPDIR");
    }
  }

  /// The problem's code is empty if the library loaded.
  Diagnostic load() const {
    const LoadContext context{{{sim_root_variable, root_->path()}}};
    try {
      load_target_library(GetParam().spec, context);
      return {};
    } catch (const LoadError& error) {
      return error.problem();
    }
  }

  std::optional<TemporaryFolder> root_;
  fs::path folder_;
};

using loader = LoaderFixture;

TEST_P(loader, missing_library) {
  const Diagnostic problem = load();
  EXPECT_EQ(problem.code, diagnostic_code::not_found);
  EXPECT_TRUE(problem.cause.starts_with(GetParam().spec.stem + ".so")) << problem.cause;
  EXPECT_EQ(problem.details, std::vector{"looked  " + folder_.string()});
}

TEST_P(loader, missing_symbols) {
  const LibrarySpec& spec = GetParam().spec;
  fs::create_symlink(install_prefix() / "lib/gpuvet/sim/libgpuvet_unrelated.so",
                     folder_ / (spec.stem + ".so.1"));
  const Diagnostic problem = load();
  ASSERT_EQ(problem.code, diagnostic_code::missing_symbol) << problem.cause;
  EXPECT_EQ(problem.details.front(), "lacks   " + join(spec.interfaces.front(), ", "));
}

INSTANTIATE_TEST_SUITE_P(, loader, testing::ValuesIn(library_cases()), case_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(loader);  // A built-in target has no libraries.

}  // namespace
}  // namespace gpuvet::conformance
