#include "model/config/selection.h"

#include "core/os/files.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

TEST(Target, SplitsAtTheFirstAtSign) {
  EXPECT_EQ(parse_target("BLIS@/a@b", {"blis"}), (TargetSpec{"blis", "/a@b"}));
  EXPECT_EQ(parse_target("blis@lib", {"blis"}).pin, fs::current_path() / "lib");
  EXPECT_TRUE(contains(usage_error_of([] { parse_target("blis@", {"blis"}); }), "no path"));
}

TEST(Requirements, TakeTheLargestCountOfEachPlatform) {
  const auto requirements = parse_requirements("cuda:8, CUDA,rocm,");
  EXPECT_EQ(required_devices(requirements, Platform::cuda), 8);
  EXPECT_EQ(required_devices(requirements, Platform::rocm), 1);
  EXPECT_EQ(required_devices(requirements, Platform::opencl), 0);
  for (const char* text : {"cuda:0", "cuda:", "cuda:x", "cuda:1:2", "metal"}) {
    EXPECT_THROW(parse_requirements(text), UsageError) << text;
  }
}

TEST(DeviceSelector, MatchesAnIndexOrAnySpellingOfAUuid) {
  const DeviceInfo device{.index = 1, .uuid = "GPU-0123abcd-0000-1111-2222-333344445555"};
  for (const char* text : {"all", "1", "GPU-0123abcd-0000-1111-2222-333344445555",
                           "0123ABCD000011112222333344445555"}) {
    EXPECT_TRUE(DeviceSelector(text).matches(device)) << text;
  }
  EXPECT_FALSE(DeviceSelector("0").matches(device));
  EXPECT_FALSE(DeviceSelector("GPU-0123abcd-0000-1111-2222-333344445556").matches(device));
  EXPECT_THROW(DeviceSelector("-1"), UsageError);
  EXPECT_THROW(DeviceSelector("first"), UsageError);
}

}  // namespace
}  // namespace gpuvet::test
