#include "results/format/result_outline.h"

#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "core/json/json_text.h"
#include "results/format/result_file.h"

namespace gpuvet {
namespace {

/// Copies a document, with its long lists emptied.
// NOLINTBEGIN(readability-identifier-naming): RapidJSON calls these by name
class ListDropper : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, ListDropper> {
 public:
  explicit ListDropper(std::string_view text) : text_(text), stream_(text.data(), text.size()) {}

  /// Nothing if it is not plain JSON.
  std::optional<std::string> shorten() {
    if (rapidjson::Reader().Parse(stream_, *this).IsError()) {
      return std::nullopt;
    }
    return kept_.append(text_.substr(resume_at_));
  }

  bool Key(const char* text, unsigned length, bool /*copy*/) {
    const std::string_view key(text, length);
    is_long_ = key == "benchmarks" || key == "measurements" || key == "conformance";
    return true;
  }

  bool StartObject() { return ++depth_ <= max_json_depth; }

  bool EndObject(unsigned /*fields*/) {
    --depth_;
    return true;
  }

  bool StartArray() {
    if (is_long_ && dropped_depth_ == 0) {
      kept_.append(text_.substr(resume_at_, stream_.Tell() - resume_at_));
      dropped_depth_ = depth_ + 1;
    }
    return ++depth_ <= max_json_depth;
  }

  bool EndArray(unsigned /*items*/) {
    if (depth_-- == dropped_depth_) {
      resume_at_ = stream_.Tell() - 1;
      dropped_depth_ = 0;
    }
    return true;
  }

 private:
  std::string_view text_;
  rapidjson::MemoryStream stream_;
  std::string kept_;
  std::size_t resume_at_ = 0;
  std::size_t depth_ = 0;
  std::size_t dropped_depth_ = 0;
  bool is_long_ = false;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

Result parse_outline(std::string_view text) {
  const std::optional<std::string> shortened = ListDropper(text).shorten();
  return parse_result(shortened ? *shortened : text);
}

}  // namespace gpuvet
