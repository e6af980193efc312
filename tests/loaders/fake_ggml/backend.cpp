// A backend that logs which of its copies was started. A copy whose name ends in a digit, such as
// libggml-cpu-v3.so, has that digit as its score.

#include <cctype>
#include <string>

#include <dlfcn.h>

extern "C" void fake_log(int level, const char* text);
extern "C" int fake_api_version();

namespace {

constexpr int info_level = 2;
constexpr int warning_level = 3;

std::string own_path() {
  Dl_info info{};
  ::dladdr(reinterpret_cast<void*>(own_path), &info);
  return info.dli_fname;
}

}  // namespace

extern "C" int ggml_backend_score() {
  const std::string path = own_path();
  const char last = path.at(path.rfind(".so") - 1);
  return std::isdigit(last) != 0 ? last - '0' : 1;
}

extern "C" void* ggml_backend_init() {
  static int api_version = fake_api_version();
  fake_log(warning_level, ("started " + own_path() + '\n').c_str());
  fake_log(info_level, "a quiet remark\n");
  return &api_version;
}
