#pragma once

#include <bit>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

namespace gpuvet::test {

// Numbers of ggml's tensor types.
inline constexpr std::uint32_t gguf_f32 = 0;
inline constexpr std::uint32_t gguf_q8_0 = 8;
inline constexpr std::uint32_t gguf_q2_k = 10;
inline constexpr std::uint32_t gguf_q4_k = 12;
inline constexpr std::uint32_t gguf_q6_k = 14;
inline constexpr std::uint32_t gguf_mxfp4 = 39;

inline std::string little_endian(std::uint64_t value, int bytes = 8) {
  std::string text;
  for (int i = 0; i < bytes; ++i) {
    text += static_cast<char>(value >> (8 * i));
  }
  return text;
}

inline std::string gguf_string(const std::string& text) {
  return little_endian(text.size()) + text;
}

/// Writes a GGUF file. tests/ggml/gguf_test.cpp shows that llama.cpp reads what it writes.
class GgufFile {
 public:
  GgufFile() = default;
  explicit GgufFile(const std::string& architecture) { text("general.architecture", architecture); }

  /// `type` is the number of a gguf_type.
  GgufFile& value(const std::string& key, std::uint32_t type, const std::string& bytes) {
    metadata_ += gguf_string(key) + little_endian(type, 4) + bytes;
    ++keys_;
    return *this;
  }
  GgufFile& text(const std::string& key, const std::string& text) {
    return value(key, 8, gguf_string(text));
  }
  GgufFile& number(const std::string& key, std::uint32_t number) {
    return value(key, 4, little_endian(number, 4));
  }
  GgufFile& real(const std::string& key, float number) {
    return value(key, 6, little_endian(std::bit_cast<std::uint32_t>(number), 4));
  }

  GgufFile& tensor(const std::string& name, const std::vector<std::uint64_t>& sizes,
                   std::uint32_t type = gguf_f32) {
    list_ += gguf_string(name) + little_endian(sizes.size(), 4);
    for (const std::uint64_t size : sizes) {
      list_ += little_endian(size);
    }
    list_ += little_endian(type, 4) + little_endian(data_bytes_);
    data_bytes_ += std::accumulate(sizes.begin(), sizes.end(), sizeof(float), std::multiplies());
    ++tensors_;
    return *this;
  }

  std::string header(std::uint32_t version = 3) const {
    return "GGUF" + little_endian(version, 4) + little_endian(tensors_) + little_endian(keys_) +
           metadata_ + list_;
  }

  /// Precondition: every tensor is f32, and has a multiple of 8 elements.
  std::string with_zero_weights() const {
    constexpr std::size_t alignment = 32;
    std::string bytes = header();
    bytes.resize((bytes.size() + alignment - 1) / alignment * alignment + data_bytes_);
    return bytes;
  }

 private:
  std::string metadata_;
  std::string list_;
  std::uint64_t keys_ = 0;
  std::uint64_t tensors_ = 0;
  std::uint64_t data_bytes_ = 0;
};

}  // namespace gpuvet::test
