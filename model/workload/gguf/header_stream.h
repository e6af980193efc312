#pragma once

#include <fmt/format.h>

#include "core/error.h"
#include "core/text/text.h"
#include "model/workload/gguf/header.h"

namespace gpuvet::gguf {

[[noreturn]] inline void throw_damaged(const std::string& finding) {
  throw UsageError("its GGUF header is damaged: " + finding);
}

/// Reads the little-endian fields of a header, which may span chunks. The methods throw UsageError
/// at the end of the file, and past max_header_bytes.
class HeaderStream {
 public:
  HeaderStream(std::string_view head, NextChunk next) : chunk_(head), next_(std::move(next)) {}

  void skip(std::uint64_t bytes) {
    consume(bytes, [](std::string_view /*piece*/) {});
  }

  /// Precondition: at most 8 bytes.
  std::uint64_t read_unsigned(std::size_t bytes) {
    std::uint64_t value = 0;
    int shift = 0;
    consume(bytes, [&](std::string_view piece) {
      for (const unsigned char byte : piece) {
        value |= std::uint64_t{byte} << shift;
        shift += 8;
      }
    });
    return value;
  }

  std::uint32_t read_u32() {
    return static_cast<std::uint32_t>(read_unsigned(sizeof(std::uint32_t)));
  }

  /// Reads a count of `what`, such as "tensors", and refuses it before anything is allocated.
  std::uint64_t read_count(std::string_view what, std::uint64_t limit) {
    const std::uint64_t count = read_unsigned(sizeof(std::uint64_t));
    if (count > limit) {
      throw_damaged(fmt::format("it claims {} {}, but the limit is {}", count, what, limit));
    }
    return count;
  }

  std::string read_string(std::string_view what, std::uint64_t limit) {
    std::string text;
    consume(read_count(what, limit), [&](std::string_view piece) { text += piece; });
    return text;
  }

 private:
  void consume(std::uint64_t bytes, auto take) {
    if (bytes > max_header_bytes - position_) {
      throw_damaged("it is over the limit of " + format_bytes(max_header_bytes));
    }
    while (bytes > 0) {
      if (chunk_.empty()) {
        refill();
      }
      const std::string_view piece = chunk_.substr(0, bytes);
      take(piece);
      chunk_.remove_prefix(piece.size());
      position_ += piece.size();
      bytes -= piece.size();
    }
  }

  void refill() {
    chunk_ = next_ ? next_() : std::string_view();
    if (chunk_.empty()) {
      throw UsageError(
          fmt::format("it ends inside its GGUF header, after {}; download more of the file",
                      count_of(position_, "byte")));
    }
  }

  std::string_view chunk_;  // What is left of it.
  NextChunk next_;
  std::uint64_t position_ = 0;
};

}  // namespace gpuvet::gguf
