// Counts AMD devices. With any argument, it has a bug: it assumes that the newest functions exist.

#include <array>
#include <cstdio>

#include <dlfcn.h>

int main(int argc, char** /*argv*/) {
  void* const hip = dlopen("libamdhip64.so", RTLD_NOW);
  if (hip == nullptr) {
    return 1;
  }
  const auto count_devices = reinterpret_cast<int (*)(int*)>(dlsym(hip, "hipGetDeviceCount"));
  const auto describe =
      reinterpret_cast<int (*)(void*, int)>(dlsym(hip, "hipGetDevicePropertiesR0600"));
  if (count_devices == nullptr || (describe == nullptr && argc == 1)) {
    return 1;
  }
  int count = 0;
  std::array<char, 1472> properties{};
  // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the flaw
  if (count_devices(&count) != 0 || describe(properties.data(), 0) != 0) {
    return 1;
  }
  std::printf("%d of %s\n", count, properties.data());
}
