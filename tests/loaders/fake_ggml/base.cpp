// The part of libggml-base that loading calls. FAKE_DEVICES is the number of devices, and
// FAKE_RESIZED_TYPE is a type whose blocks get another size.

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "model/layer.h"

namespace {

using LogCallback = void(int, const char*, void*);
LogCallback* log_callback = nullptr;

int number_in(const char* variable, int otherwise) {
  const char* const text = std::getenv(variable);
  return text == nullptr ? otherwise : static_cast<int>(std::strtol(text, nullptr, 10));
}

const gpuvet::WeightFormat& format_of(int type) {
  return *std::ranges::find(gpuvet::weight_formats, type, &gpuvet::WeightFormat::ggml_type);
}

const char* const* list_features(void* /*reg*/) {
  static const std::array<const char*, 4> features{"ARCHS", std::getenv("FAKE_ARCHS")};
  return features[1] == nullptr ? &features[2] : features.data();
}

}  // namespace

extern "C" {

void fake_log(int level, const char* text) {
  log_callback(level, text, nullptr);
}
int fake_api_version() {
  return number_in("FAKE_API_VERSION", 2);
}

const char* ggml_version() {
  return "9.8.7";
}
const char* ggml_commit() {
  return "unknown";
}
void ggml_log_set(LogCallback* callback, void* /*user_data*/) {
  log_callback = callback;
}
std::int64_t ggml_blck_size(int type) {
  return format_of(type).block_elements;
}
std::size_t ggml_type_size(int type) {
  return format_of(type).block_bytes + (type == number_in("FAKE_RESIZED_TYPE", -1) ? 2 : 0);
}
std::size_t ggml_backend_reg_dev_count(void* /*reg*/) {
  return number_in("FAKE_DEVICES", 1);
}
void* ggml_backend_reg_dev_get(void* reg, std::size_t /*index*/) {
  return reg;
}
void* ggml_backend_reg_get_proc_address(void* /*reg*/, const char* name) {
  return std::string_view(name) == "ggml_backend_get_features"
             ? reinterpret_cast<void*>(list_features)
             : nullptr;
}
int ggml_backend_dev_type(void* /*device*/) {
  return 1;
}
const char* ggml_backend_dev_description(void* /*device*/) {
  return "Fake";
}

}  // extern "C"
