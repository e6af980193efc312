// Finding ggml's files, which loads none of them, so they are empty here.

#include "core/text/text.h"
#include "loaders/api/errors.h"
#include "loaders/ggml/drivers/vulkan_devices.h"
#include "loaders/ggml/install/base.h"
#include "loaders/ggml/targets.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

class GgmlLayouts : public ProgramTest {
 protected:
  /// Creates the files, which are separated by spaces.
  void add(const std::string& folder, const std::string& names) const {
    for (const std::string& name : split(names, ' ')) {
      write_file_atomically(path(folder) / name, "");
      fs::permissions(path(folder) / name, fs::perms::owner_all);
    }
  }

  /// The machine is the test's folder, so that an installed ggml is not found.
  LoadContext context(const std::string& pin, Environment variables = {}) const {
    variables[sim_root_variable] = path("");
    return {variables, pin.empty() ? "" : path(pin)};
  }

  /// Such as "lib/libggml-base.so: lib/libggml-cpu.so", or the diagnostic.
  std::string found(const std::string& pin, const Environment& variables = {}) const {
    std::string text;
    try {
      const ggml::Install install = ggml::find_install(context(pin, variables));
      text = install.bases.front().path.string() + ':';
      for (const ggml::BackendFile& file : install.backends) {
        text += ' ' + file.path.string();
      }
    } catch (const LoadError& error) {
      text = explain("ggml", error.diagnostic());
    }
    return replace_all(replace_all(text, resolved(path("")).string() + '/', ""), path("").string(),
                       "");
  }

  std::string members(const std::string& pin, const Environment& variables = {}) const {
    std::vector<std::string> names;
    for (const FamilyMember& member :
         ggml_targets().front().find_members(context(pin, variables))) {
      names.push_back(member.name + (member.is_disabled ? " (disabled)" : ""));
    }
    return join(names, " ");
  }
};

TEST_F(GgmlLayouts, APrefixItsFolderAndItsFilesAllNameOneInstall) {
  add("env/lib",
      "libggml-base.so.0 libggml-base.so.0.9.4 libggml-cpu.so libggml-cpu.so.0 "
      "libggml-cpu.so.0.9.4 libggml.so libllama.so.0 libggml-cpu.so.bak libggml-cuda.a");
  add("env/bin", "llama-cli");
  for (const char* pin : {"env", "env/", "env/lib", "env/lib/libggml-base.so.0",
                          "env/lib/libggml.so", "env/lib/libllama.so.0", "env/bin/llama-cli"}) {
    EXPECT_EQ(found(pin), "env/lib/libggml-base.so.0: env/lib/libggml-cpu.so") << pin;
  }
}

TEST_F(GgmlLayouts, EachKindOfInstallIsFoundFromItsRoot) {
  struct Layout {
    const char* base;
    const char* backend;
  };
  int count = 0;
  for (const auto& [base, backend] :
       {Layout{".", "."},
        {"build/bin", "build/bin"},
        {"lib", "bin"},
        {"lib", "libexec"},
        {"src", "src/ggml-vulkan"},
        {"build/src", "build/bin"},
        {"lib/ollama", "lib/ollama/vulkan"},
        {"lib/x86_64-linux-gnu", "lib/x86_64-linux-gnu/ggml/backends0"},
        {"lib/x86_64-linux-gnu/ggml", "lib/x86_64-linux-gnu/ggml/backends0"},
        {"lib/x86_64-linux-gnu", "libexec/x86_64-linux-gnu/ggml"},
        {"lib/python3.12/site-packages/llama_cpp/lib",
         "lib/python3.12/site-packages/llama_cpp/lib"}}) {
    const std::string root = "install" + std::to_string(++count);
    add(root + '/' + base, "libggml-base.so");
    add(root + '/' + backend, "libggml-vulkan.so");
    EXPECT_EQ(members(root), "ggml-vulkan") << base << " and " << backend;
  }
}

TEST_F(GgmlLayouts, APinnedBackendOrSubfolderLeavesOutTheOthers) {
  add("ollama", "libggml-base.so libggml-cpu-x64.so cuda_v12/libggml-cuda.so");
  add("ollama", "cuda_v13/libggml-cuda.so rocm/libggml-hip.so");
  EXPECT_EQ(members("ollama"), "ggml-cuda ggml-hip ggml-cpu");
  EXPECT_EQ(found("ollama/cuda_v12/"), "ollama/libggml-base.so: ollama/cuda_v12/libggml-cuda.so");
  EXPECT_EQ(members("ollama/libggml-cpu-x64.so"), "ggml-cpu");
}

TEST_F(GgmlLayouts, TwoInstallsInOnePrefixAreNotMixed) {
  add("usr/lib", "libggml-base.so libggml-cpu.so ollama/libggml-base.so ollama/libggml-cuda.so");
  add("usr/bin", "ollama");
  EXPECT_EQ(members("usr"), "ggml-cpu");
  EXPECT_EQ(members("usr/bin/ollama"), "ggml-cuda");
}

TEST_F(GgmlLayouts, MembersAreInTheOrderThatLlamaCppPrefers) {
  add("all", "libggml-base.so libggml-blas.so libggml-cann.so libggml-cpu-x64.so libggml-rpc.so");
  add("all", "libggml-cpu-zen4.so libggml-cuda.so libggml-vulkan.so");
  EXPECT_EQ(members("all"), "ggml-cuda ggml-vulkan ggml-cann ggml-cpu ggml-blas");
}

TEST_F(GgmlLayouts, TheSearchPrefersSettingsThenProgramsThenTheSystem) {
  EXPECT_TRUE(contains(found(""), "(not-found): libggml-base.so"));
  add("usr/local/lib/ollama", "libggml-base.so.0");
  EXPECT_EQ(found(""), "usr/local/lib/ollama/libggml-base.so.0:");

  add("built/bin", "libggml-base.so libggml-cpu.so llama-server");
  fs::create_directory(path("links"));
  fs::create_symlink(path("built/bin/llama-server"), path("links/llama-server"));
  Environment variables{{"PATH", path("links")}};
  EXPECT_EQ(found("", variables), "built/bin/libggml-base.so: built/bin/libggml-cpu.so");

  add("chosen", "libggml-base.so libggml-cpu.so");
  variables["LD_LIBRARY_PATH"] = path("chosen");
  EXPECT_EQ(found("", variables), "chosen/libggml-base.so: chosen/libggml-cpu.so");

  add("extra", "libggml-sycl.so");
  variables["GGML_BACKEND_PATH"] = path("extra/libggml-sycl.so");
  EXPECT_EQ(found("", variables),
            "chosen/libggml-base.so: chosen/libggml-cpu.so extra/libggml-sycl.so");
  EXPECT_EQ(found("built", variables), "built/bin/libggml-base.so: built/bin/libggml-cpu.so");
}

TEST_F(GgmlLayouts, AWrongPinSaysWhatItHolds) {
  add("static", "bin/llama-cli");
  add("old", "libggml.so");
  add("other", "libblas.so");
  EXPECT_TRUE(contains(found("absent"), "(pin-failed): absent does not exist"));
  EXPECT_TRUE(contains(found("other"), "(pin-failed): other holds no libggml-base.so"));
  EXPECT_TRUE(contains(found("other/libblas.so"), "is not named as a part of ggml"));
  EXPECT_TRUE(contains(found("old"), "(unsupported-release): old/libggml.so has no libggml-base"));
  EXPECT_TRUE(contains(found("static"), "-DBUILD_SHARED_LIBS=ON"));
  EXPECT_TRUE(contains(found("", {{"PATH", path("static/bin")}}), "-DBUILD_SHARED_LIBS=ON"));
}

TEST_F(GgmlLayouts, OnlyAPlausibleBuildNumberIsBelieved) {
  const auto number = [&](const std::string& root, const std::string& library) {
    add(root + "/lib", library);
    fs::create_symlink(library, path(root) / "lib/libllama.so.0");
    return ggml::llama_build_number(path(root) / "lib");
  };
  EXPECT_EQ(number("release", "libllama.so.0.0.7423"), 7423);
  EXPECT_EQ(number("shallow", "libllama.so.0.0.1"), std::nullopt);
  add("conda/conda-meta", "llama.cpp-7880-cpu_h0_1.json llama-cpp-python-9999-py_0.json");
  EXPECT_EQ(number("conda", "libllama.so.0.0.181"), 7880);
}

TEST_F(GgmlLayouts, OllamaUsesVulkanOnlyIfAVariableEnablesIt) {
  add("ollama", "libggml-base.so libggml-cpu.so");
  add("ollama/vulkan", "libggml-vulkan.so");
  EXPECT_EQ(members("ollama"), "ggml-cpu ggml-vulkan (disabled)");
  EXPECT_EQ(members("ollama", {{"OLLAMA_VULKAN", "0"}}), "ggml-cpu ggml-vulkan (disabled)");
  EXPECT_EQ(members("ollama", {{"OLLAMA_VULKAN", "1"}}), "ggml-vulkan ggml-cpu");
  add("vulkan", "libggml-base.so libggml-cpu.so libggml-vulkan.so");
  EXPECT_EQ(members("vulkan"), "ggml-vulkan ggml-cpu");
}

TEST(GgmlVulkanDevices, AreMatchedByNameInGgmlsOrder) {
  using Positions = std::vector<std::size_t>;
  // The first card is listed twice, as when its driver has two manifests.
  const std::vector<DeviceInfo> physical{{.name = "llvmpipe"},
                                         {.name = "Card", .uuid = "a"},
                                         {.name = "Card", .uuid = "a"},
                                         {.name = "Card", .uuid = "b"}};
  EXPECT_EQ(ggml::match_vulkan_devices({"Card", "Card"}, physical, {}), (Positions{1, 3}));
  EXPECT_EQ(ggml::match_vulkan_devices({"Card", "llvmpipe", "Card"}, physical, "3, 0,2"),
            (Positions{3, 0, 2}));
  EXPECT_THROW(ggml::match_vulkan_devices({"Other"}, physical, {}), LoadError);
}

}  // namespace
}  // namespace gpuvet::test
