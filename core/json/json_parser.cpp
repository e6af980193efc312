#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include "core/error.h"
#include "core/json/json_text.h"
#include "core/text/text.h"

namespace gpuvet {
namespace {

template <class Number>
bool convert_number(std::string_view text, Number& number) {
  const char* const end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number);
  return error == std::errc{} && stop == end;
}

/// Builds a Json from RapidJSON's events, and enforces the limits and the options as it goes.
/// RapidJSON is used because it parses several times faster than nlohmann's own parser.
// NOLINTBEGIN(readability-identifier-naming): RapidJSON calls the handlers by these names
class JsonBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonBuilder> {
 public:
  explicit JsonBuilder(const JsonOptions& options) : options_(options) {}

  Json take_document() { return std::move(values_.front()); }
  /// Why a handler stopped the parse; null if none did.
  const char* error() const { return error_; }

  bool Null() { return add(nullptr); }
  bool Bool(bool value) { return add(value); }

  bool String(const char* data, unsigned length, bool /*copy*/) {
    const std::string_view text(data, length);
    return drop_scalar() || (is_utf8(text) ? add(text) : fail("a string is not valid UTF-8"));
  }

  bool RawNumber(const char* data, unsigned length, bool /*copy*/) {
    const std::string_view text(data, length);
    if (drop_scalar()) {
      return true;
    }
    if (std::uint64_t number = 0; convert_number(text, number)) {
      return add(number);
    }
    if (std::int64_t number = 0; text.starts_with('-') && convert_number(text, number)) {
      return add(number);
    }
    if (double number = 0; convert_number(text, number) && std::isfinite(number)) {
      return add(number);
    }
    return options_.allow_non_finite ? add(nullptr) : fail("a number is NaN or out of range");
  }

  bool Key(const char* data, unsigned length, bool /*copy*/) {
    if (values_.size() - open_.back().first_value == max_json_fields) {
      throw UsageError(
          fmt::format("an object has more fields than the limit of {}", max_json_fields));
    }
    if (!skipping_) {
      keys_.emplace_back(data, length);
    }
    return skipping_ || is_utf8(keys_.back()) || fail("a field's name is not valid UTF-8");
  }

  bool StartObject() { return open(Mode::object); }

  bool EndObject(unsigned /*count*/) {
    const std::size_t count = close();
    if (skipping_) {
      return true;
    }
    Json::object_t object;
    object.reserve(count);  // Growing it would copy every value.
    for (std::size_t i = count; i > 0; --i) {
      const std::string_view key = keys_[keys_.size() - i];
      Json& value = values_[values_.size() - i];
      if (const auto earlier = object.find(key); earlier == object.end()) {
        object.emplace_back(key, std::move(value));
      } else if (!options_.reject_duplicate_fields) {
        earlier->second = std::move(value);
      } else {
        throw UsageError(fmt::format("the field '{}' is given twice", printable(key)));
      }
    }
    keys_.resize(keys_.size() - count);
    values_.resize(values_.size() - count);
    return add(std::move(object));
  }

  bool StartArray() {
    if (skipping_ || open_.empty() || open_.back().mode != Mode::object) {
      return open(Mode::list);
    }
    skipping_ = std::ranges::count(options_.skipped_lists, keys_.back()) > 0;
    const bool is_streamed =
        options_.on_item && open_.size() == 1 && keys_.back() == options_.streamed_list;
    return open(skipping_ ? Mode::skipped : is_streamed ? Mode::streamed : Mode::list);
  }

  bool EndArray(unsigned /*count*/) {
    skipping_ = skipping_ && open_.back().mode != Mode::skipped;
    const auto first = values_.end() - static_cast<std::ptrdiff_t>(close());
    Json::array_t list(std::make_move_iterator(first), std::make_move_iterator(values_.end()));
    values_.erase(first, values_.end());
    return add(std::move(list));
  }

 private:
  enum class Mode { object, list, skipped, streamed };
  struct Container {
    Mode mode;
    std::size_t first_value;  // An index into values_.
  };

  bool open(Mode mode) {
    if (open_.size() == max_json_depth) {
      throw UsageError(fmt::format("it is nested deeper than the limit of {}", max_json_depth));
    }
    open_.push_back({mode, values_.size()});
    return true;
  }

  /// Closes the innermost container, and returns how many values it has.
  std::size_t close() {
    const std::size_t count = values_.size() - open_.back().first_value;
    open_.pop_back();
    return count;
  }

  /// Returns true if the current string or number is not wanted, after removing its key.
  bool drop_scalar() {
    const bool is_unused = !skipping_ && open_.size() == 3 && open_[1].mode == Mode::streamed &&
                           open_[2].mode == Mode::object &&
                           std::ranges::count(options_.unused_item_fields, keys_.back()) > 0;
    if (is_unused) {
      keys_.pop_back();
    }
    return skipping_ || is_unused;
  }

  bool add(Json&& value) {
    if (!open_.empty() && open_.back().mode == Mode::streamed) {
      options_.on_item(value);
    } else if (!skipping_) {
      values_.push_back(std::move(value));
    }
    return true;
  }

  bool fail(const char* error) {
    error_ = error;
    return false;
  }

  const JsonOptions& options_;
  std::vector<Container> open_;
  std::vector<std::string_view> keys_;  // The keys and values of all open containers.
  Json::array_t values_;
  bool skipping_ = false;
  const char* error_ = nullptr;
};
// NOLINTEND(readability-identifier-naming)

UsageError syntax_error(std::string_view text, std::size_t offset, std::string_view cause) {
  const std::string_view before = text.substr(0, offset);
  return UsageError(fmt::format("it is not valid JSON: parse error at line {}, column {}: {}",
                                std::ranges::count(before, '\n') + 1,
                                before.size() - (before.rfind('\n') + 1) + 1,
                                offset >= text.size() ? "unexpected end of input" : cause));
}

}  // namespace

Json parse_json(std::string_view bytes, const JsonOptions& options) {
  std::string text = decode_text(bytes);
  if (trim(text).empty()) {
    throw UsageError("it is empty");
  }
  constexpr unsigned flags = rapidjson::kParseInsituFlag | rapidjson::kParseNanAndInfFlag |
                             rapidjson::kParseNumbersAsStringsFlag;
  rapidjson::InsituStringStream stream(text.data());
  JsonBuilder builder(options);
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<flags>(stream, builder);
  if (result.IsError()) {
    // Parsing in place has overwritten parts of `text`.
    throw syntax_error(
        decode_text(bytes), result.Offset(),
        builder.error() != nullptr ? builder.error() : rapidjson::GetParseError_En(result.Code()));
  }
  return builder.take_document();
}

}  // namespace gpuvet
