#pragma once

// The header of a GGUF file, which ggml's gguf.h describes: metadata, and then a list of tensors.

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gpuvet::gguf {

inline constexpr std::uint64_t max_header_bytes = 256 << 20;
inline constexpr std::uint64_t max_tensors = 1 << 16;

struct Tensor {
  std::string name;
  /// In ggml's order, in which the first is the length of a row. Each is at most max_dimension.
  std::array<std::int64_t, 4> sizes{1, 1, 1, 1};
  std::uint32_t ggml_type = 0;
};

struct Header {
  std::string architecture;  // Such as "llama". Of a split model, only the first part has it.
  std::string kind;          // general.type, such as "model" or "adapter". Often empty.
  /// The metadata that are single whole numbers from 0 to max_dimension, or truth values.
  std::map<std::string, std::int64_t> numbers;
  std::vector<Tensor> tensors;

  std::optional<std::int64_t> number(const std::string& key) const;
  /// Reads a key of the architecture, such as llama.block_count for "block_count".
  std::optional<std::int64_t> hyperparameter(const std::string& key) const;
};

/// True if a file that starts with these bytes is GGUF, of any version.
bool has_magic(std::string_view head);

/// Returns the next bytes of a file, or none at its end.
using NextChunk = std::function<std::string_view()>;

/// Parses a file that starts with `head`, and asks for no chunk beyond the header. Throws
/// UsageError.
Header parse_header(std::string_view head, const NextChunk& next = {});

}  // namespace gpuvet::gguf
