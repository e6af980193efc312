#include "kernels/compile/image_provider.h"

#include <atomic>
#include <future>
#include <latch>
#include <set>

#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

using namespace kernels;

/// Counts its builds. Each image is just the builder's name.
class CountingBuilder final : public Builder {
 public:
  CountingBuilder(const std::string& origin, const std::string& release, std::atomic<int>& builds)
      : Builder({origin, origin + ' ' + release, release}), builds_(builds) {}

  Compiled build(const BuildJob& /*job*/) const override {
    ++builds_;
    if (info().identity == "broken") {
      throw VendorError(6, "a bad line");
    }
    return {info().origin, ""};
  }

 private:
  std::atomic<int>& builds_;
};

class KernelImages : public testing::Test {
 protected:
  /// Gets the kernel as a new process would: with a fresh provider and the shared cache.
  KernelRecord get(const std::string& architecture = "sm_86") {
    Toolchain toolchain(Platform::cuda, [&](BuilderKind kind) {
      const bool is_offline = kind == BuilderKind::offline;
      if (all_started_ != nullptr && !is_offline) {
        all_started_->count_down();
      }
      const std::string& release = is_offline ? nvcc_ : nvrtc_;
      if (release.empty()) {
        throw UsageError("it is not installed");
      }
      return std::make_unique<CountingBuilder>(is_offline ? "nvcc" : "nvrtc", release, builds_);
    });
    return ImageProvider(std::move(toolchain), settings_)
        .provide(spec_, architecture,
                 [&](const std::string& image) {
                   if (all_started_ != nullptr) {
                     all_started_->wait();  // Keeps the first build out of the cache until then.
                   }
                   return refused_.contains(image) ? std::optional<std::string>("error 209")
                                                   : std::nullopt;
                 })
        .record;
  }

  Diagnostic diagnostic() {
    try {
      get();
    } catch (const LoadError& error) {
      return error.diagnostic();
    }
    return {};
  }

  void ship(const std::string& architecture) const {
    write_file_atomically(
        settings_.prebuilt / image_name(spec_.name, {Platform::cuda, spec_.text, architecture}, {}),
        encode_image({{"shipped", ""}, "NVRTC 12.9"}));
  }

  TemporaryFolder folder_;
  ImageSettings settings_{folder_.path() / "new/cache", folder_.path() / "prebuilt"};
  KernelSpec spec_ = empty_probe();
  std::string nvrtc_ = "13";
  std::string nvcc_ = "13";
  std::set<std::string> refused_;
  std::atomic<int> builds_ = 0;
  std::latch* all_started_ = nullptr;
};

TEST_F(KernelImages, GoesFromCacheToPrebuiltToEachCompiler) {
  EXPECT_EQ(get().origin, "nvrtc");
  ship("sm_80");
  EXPECT_EQ(get().origin, "cache");
  refused_ = {"nvrtc"};
  EXPECT_EQ(get().origin, "prebuilt");
  EXPECT_EQ(get().architecture, "sm_80");
  refused_.insert("shipped");
  const KernelRecord last = get();
  EXPECT_EQ(last.origin, "nvcc");
  EXPECT_EQ(last.warnings.at(1),
            "the driver refused an image from prebuilt (NVRTC 12.9): error 209");
  EXPECT_EQ(get().origin, "cache");
}

TEST_F(KernelImages, TheFlagsChangeTheOrder) {
  settings_.compiling = Compiling::never;
  EXPECT_EQ(diagnostic().fix, "drop --no-compile");
  ship("sm_86");
  EXPECT_EQ(get().origin, "prebuilt");
  EXPECT_EQ(builds_, 0);
  settings_.compiling = Compiling::always;
  EXPECT_EQ(get().origin, "nvrtc");
  EXPECT_EQ(get().origin, "nvrtc");
  settings_.compiling = Compiling::never;
  EXPECT_EQ(get().origin, "cache");
}

TEST_F(KernelImages, TheKeyCoversSourceFlagsCompilerAndArchitecture) {
  get();
  spec_.text += ' ';
  get();
  spec_.register_cap = 64;
  get();
  nvrtc_ = "13.1";
  get();
  get("sm_89");
  get("sm_89");
  EXPECT_EQ(builds_, 5);
}

TEST_F(KernelImages, WithNoCompilerAnyCacheEntryIsUsed) {
  get();
  nvrtc_ = nvcc_ = "";
  EXPECT_EQ(get().compiler, "nvrtc 13");
  refused_ = {"nvrtc"};
  EXPECT_TRUE(diagnostic().cause.starts_with("the driver refused an image from cache"));
  spec_.text += ' ';
  EXPECT_EQ(diagnostic().code, "no-compiler");
}

TEST_F(KernelImages, ADamagedEntryIsRebuiltOnce) {
  get();
  const fs::path entry = list_folder(settings_.cache).at(0);
  const std::string whole = read_file(entry, max_image_bytes);
  for (const std::string& damaged :
       {std::string(), whole.substr(0, whole.size() - 1), whole + 'x'}) {
    write_file_atomically(entry, damaged);
    builds_ = 0;
    EXPECT_TRUE(contains(get().warnings.at(0), "was damaged"));
    EXPECT_TRUE(get().warnings.empty());
    EXPECT_EQ(builds_, 1);
  }
}

TEST_F(KernelImages, ACompilersFailureIsNotHiddenByTheNext) {
  nvrtc_ = "broken";
  EXPECT_EQ(diagnostic().code, "compile-failed");
  EXPECT_TRUE(contains(diagnostic().details.at(0), "a bad line"));
}

TEST_F(KernelImages, ConcurrentRunsBuildOnce) {
  std::vector<std::future<KernelRecord>> runs(8);
  std::latch all_started(std::ssize(runs));
  all_started_ = &all_started;
  std::ranges::generate(runs,
                        [&] { return std::async(std::launch::async, [&] { return get(); }); });
  for (std::future<KernelRecord>& run : runs) {
    EXPECT_TRUE(run.get().warnings.empty());
  }
  EXPECT_EQ(builds_, 1);
}

}  // namespace
}  // namespace gpuvet::test
