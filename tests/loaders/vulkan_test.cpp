// The parts of the Vulkan platform that need no loader. tests/ggml has the rest.

#include "core/text/text.h"
#include "loaders/ggml/drivers/vulkan_devices.h"
#include "loaders/vulkan/instance.h"
#include "loaders/vulkan/manifests.h"
#include "loaders/vulkan/render_nodes.h"
#include "model/device/pci_vendor.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

TEST(VulkanDriver, HasAVersionWhateverItsVendor) {
  const auto describe = [](const char* name, const char* info, vulkan::Count packed = 1) {
    const LibraryInfo driver = vulkan::describe_driver(name, info, packed);
    return join({driver.name, driver.version, driver.build}, "|");
  };
  EXPECT_EQ(describe("llvmpipe", "Mesa 22.3.6 (LLVM 15.0.6)"), "Mesa llvmpipe|22.3.6|LLVM 15.0.6");
  EXPECT_EQ(describe("NVIDIA", "580.95.05"), "NVIDIA|580.95.05|");
  EXPECT_EQ(describe("Intel open-source Mesa driver", "Mesa 25.0.7-2"),
            "Intel open-source Mesa driver|25.0.7-2|");
  EXPECT_EQ(describe("", "", (2U << 22) + 279), "Vulkan driver|2.0.279|");
}

class VulkanMachine : public ProgramTest {
 protected:
  std::string manifests() const {
    std::vector<std::string> names;
    for (const Location& manifest :
         vulkan::find_manifests("/opt/env/lib/libvulkan.so.1", context_)) {
      names.push_back(manifest.path.filename());
    }
    return join(names, " ");
  }

  void add_gpu(const std::string& node, const std::string& address) const {
    write_file_atomically(path("root/dev/dri/" + node), "");
    write_file_atomically(path("root/sys/devices/" + address + "/vendor"), "0x1002\n");
    fs::create_directories(path("root/sys/class/drm/" + node));
    fs::create_directory_symlink(path("root/sys/devices/" + address),
                                 path("root/sys/class/drm/" + node + "/device"));
  }

  const DeviceInfo llvmpipe_{.kind = DeviceKind::cpu};
  const DeviceInfo card_{.kind = DeviceKind::gpu, .pci_address = "0000:03:00.0"};
  LoadContext context_{{{sim_root_variable, path("root")}}};
};

TEST_F(VulkanMachine, VariablesAddToOrReplaceTheRegisteredDrivers) {
  for (const char* file : {"usr/share/vulkan/icd.d/c.json", "usr/share/vulkan/icd.d/c.json.off",
                           "etc/vulkan/icd.d/a.json", "opt/env/share/vulkan/icd.d/b.json"}) {
    write_file_atomically(path("root") / file, "");
  }
  EXPECT_EQ(manifests(), "a.json b.json c.json");
  context_.environment["VK_ADD_DRIVER_FILES"] = "/added.json";
  EXPECT_EQ(manifests(), "added.json a.json b.json c.json");
  context_.environment["VK_ICD_FILENAMES"] = "/old.json:" + path("root/etc/vulkan/icd.d").string();
  EXPECT_EQ(manifests(), "old.json a.json");
  context_.environment["VK_DRIVER_FILES"] = "/new.json";
  EXPECT_EQ(manifests(), "new.json");
}

TEST_F(VulkanMachine, ALibraryIsRelativeToItsManifestUnlessItHasNoFolder) {
  const auto library = [this](const std::string& value) {
    write_file_atomically(path("m.json"), R"({"ICD": {"library_path": )" + value + "}}");
    return vulkan::library_of_manifest(path("m.json"));
  };
  EXPECT_EQ(library(R"("libvulkan_lvp.so")"), "libvulkan_lvp.so");
  EXPECT_EQ(library(R"("lib/a.so")"), path("lib/a.so"));
  EXPECT_EQ(library(R"("/lib/a.so")"), "/lib/a.so");
  for (const char* value : {"7", R"("")", "{"}) {
    EXPECT_TRUE(
        contains(usage_error_of([&] { library(value); }), "not a Vulkan driver's manifest"));
  }
}

TEST_F(VulkanMachine, OnlyARenderNodeOfTheVendorIsAGpu) {
  const auto add_node = [this](const std::string& node, const char* vendor) {
    write_file_atomically(path("root/dev/dri/" + node), "");
    write_file_atomically(path("root/sys/class/drm/" + node + "/device/vendor"), vendor);
  };
  add_node("card0", "0x8086\n");
  add_node("renderD128", "0x1af4\n");
  EXPECT_FALSE(vulkan::has_render_node(context_, {pci_vendor::intel}));
  add_node("renderD129", "0x8086\n");
  EXPECT_TRUE(vulkan::has_render_node(context_, {pci_vendor::intel}));
}

TEST_F(VulkanMachine, PickingAGpuByNumberDoesNotAdmitTheCpuOnceItsDriverBreaks) {
  EXPECT_FALSE(ggml::allows_cpu_device(context_, {llvmpipe_}));
  context_.environment[ggml::vulkan_devices_variable] = "0";
  EXPECT_TRUE(ggml::allows_cpu_device(context_, {llvmpipe_}));
  add_gpu("renderD128", card_.pci_address);
  EXPECT_FALSE(ggml::allows_cpu_device(context_, {llvmpipe_}));
  EXPECT_TRUE(ggml::allows_cpu_device(context_, {llvmpipe_, card_}));
  context_.drivers.pins[Platform::vulkan] = "/lvp.json";
  EXPECT_TRUE(ggml::allows_cpu_device(context_, {llvmpipe_}));
}

TEST_F(VulkanMachine, ARenderNodeWithNoDeviceIsUnlistedUnlessItMayBeHidden) {
  const auto unlisted = [this](const std::vector<DeviceInfo>& devices) {
    return join(vulkan::unlisted_render_nodes(context_, devices), ", ");
  };
  add_gpu("renderD128", card_.pci_address);
  EXPECT_EQ(unlisted({card_}), "");
  add_gpu("renderD129", "0000:0a:00.0");
  EXPECT_EQ(unlisted({card_, llvmpipe_}), "0000:0a:00.0 (/dev/dri/renderD129)");
  EXPECT_EQ(unlisted({card_, {.kind = DeviceKind::gpu}}), "");
  context_.drivers.pins[Platform::vulkan] = "/radeon.json";
  EXPECT_EQ(unlisted({card_}), "");
  context_.drivers = {};
  context_.environment[ggml::vulkan_devices_variable] = "0";
  EXPECT_EQ(unlisted({card_}), "");
}

}  // namespace
}  // namespace gpuvet::test
