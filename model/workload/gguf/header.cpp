#include "model/workload/gguf/header.h"

#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "model/gemm_problem.h"
#include "model/workload/gguf/header_stream.h"

namespace gpuvet::gguf {
namespace {

constexpr std::string_view file_magic = "GGUF";
constexpr std::uint64_t max_keys = 1 << 16;
constexpr std::uint64_t max_key_bytes = 65'535;  // As in the specification.
constexpr std::uint64_t max_name_bytes = 256;    // ggml itself allows 63.

/// In the order of their numbers in a file.
enum class ValueType { u8, i8, u16, i16, u32, i32, f32, boolean, string, array, u64, i64, f64 };

/// For a string and an array, the size of the fields before the contents.
std::size_t bytes_of_value(ValueType type) {
  constexpr auto bytes = std::to_array<std::size_t>({1, 1, 2, 2, 4, 4, 4, 1, 8, 12, 8, 8, 8});
  return bytes.at(static_cast<std::size_t>(type));
}

ValueType read_value_type(HeaderStream& stream) {
  const std::uint32_t number = stream.read_u32();
  if (number > static_cast<std::uint32_t>(ValueType::f64)) {
    throw_damaged(fmt::format("a metadata value has the unknown type {}", number));
  }
  return static_cast<ValueType>(number);
}

void check_version(std::uint32_t version) {
  if (version != 0 && (version & 0xffff) == 0) {
    throw UsageError("it is a big-endian GGUF file; give the model's little-endian file");
  }
  if (version != 2 && version != 3) {
    throw UsageError(fmt::format(
        "it is GGUF version {}, but gpuvet reads versions 2 and 3{}", version,
        version == 1 ? "; llama.cpp no longer loads it, so convert the model again" : ""));
  }
}

/// Some converters have written counts as floats. Precondition: not a string or an array.
std::optional<std::int64_t> read_whole_number(HeaderStream& stream, ValueType type) {
  const std::size_t bytes = bytes_of_value(type);
  const std::uint64_t bits = stream.read_unsigned(bytes);
  const bool is_signed = type == ValueType::i8 || type == ValueType::i16;  // Or else out of range.
  const double value = type == ValueType::f32
                           ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                       : type == ValueType::f64 ? std::bit_cast<double>(bits)
                                                : static_cast<double>(bits);
  const bool is_negative = value < 0 || (is_signed && bits >> (8 * bytes - 1) != 0);
  if (is_negative || value > max_dimension || value != std::floor(value)) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(value);
}

void skip_string(HeaderStream& stream) {
  stream.skip(stream.read_count("bytes in a string", max_header_bytes));
}

void skip_array(HeaderStream& stream) {
  const ValueType type = read_value_type(stream);
  if (type == ValueType::array) {
    throw UsageError("its metadata has an array of arrays, which llama.cpp does not read either");
  }
  const std::uint64_t count =
      stream.read_count("elements in an array", max_header_bytes / bytes_of_value(type));
  if (type != ValueType::string) {
    stream.skip(count * bytes_of_value(type));
    return;
  }
  for (std::uint64_t i = 0; i < count; ++i) {
    skip_string(stream);
  }
}

void read_metadata_entry(HeaderStream& stream, Header& header) {
  const std::string key = stream.read_string("bytes in a key", max_key_bytes);
  const ValueType type = read_value_type(stream);
  if (type == ValueType::array) {
    skip_array(stream);
  } else if (type != ValueType::string) {
    if (const std::optional<std::int64_t> number = read_whole_number(stream, type)) {
      header.numbers[key] = *number;
    }
  } else if (key == "general.architecture") {
    header.architecture = stream.read_string("bytes in general.architecture", max_name_bytes);
  } else if (key == "general.type") {
    header.kind = stream.read_string("bytes in general.type", max_name_bytes);
  } else {
    skip_string(stream);
  }
}

Tensor read_tensor_entry(HeaderStream& stream) {
  Tensor tensor{stream.read_string("bytes in a tensor's name", max_name_bytes)};
  const std::uint32_t dimensions = stream.read_u32();
  if (dimensions > tensor.sizes.size()) {
    throw_damaged(fmt::format("a tensor has {} dimensions, but ggml allows 4", dimensions));
  }
  for (std::uint32_t i = 0; i < dimensions; ++i) {
    tensor.sizes.at(i) = static_cast<std::int64_t>(
        stream.read_count("elements in a dimension of a tensor", max_dimension));
  }
  tensor.ggml_type = stream.read_u32();
  stream.skip(sizeof(std::uint64_t));  // The offset of its data.
  return tensor;
}

}  // namespace

std::optional<std::int64_t> Header::number(const std::string& key) const {
  const auto found = numbers.find(key);
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::int64_t> Header::hyperparameter(const std::string& key) const {
  return number(architecture + '.' + key);
}

bool has_magic(std::string_view head) {
  // A table's title can start with these letters too, but only a version has a zero byte.
  return head.starts_with(file_magic) &&
         head.substr(file_magic.size(), sizeof(std::uint32_t)).find('\0') != std::string_view::npos;
}

Header parse_header(std::string_view head, const NextChunk& next) {
  if (!has_magic(head)) {
    throw UsageError(
        "it does not start as a GGUF file does; it may be a Git LFS pointer or a failed download");
  }
  HeaderStream stream(head, next);
  stream.skip(file_magic.size());
  check_version(stream.read_u32());
  const std::uint64_t tensors = stream.read_count("tensors", max_tensors);
  const std::uint64_t keys = stream.read_count("metadata keys", max_keys);
  Header header;
  for (std::uint64_t i = 0; i < keys; ++i) {
    read_metadata_entry(stream, header);
  }
  for (std::uint64_t i = 0; i < tensors; ++i) {
    header.tensors.push_back(read_tensor_entry(stream));
  }
  return header;
}

}  // namespace gpuvet::gguf
