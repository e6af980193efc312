#include "results/format/row_skimmer.h"

#include <cmath>

#include <rapidjson/reader.h>

#include "core/json/json_text.h"
#include "results/format/time_unit.h"

namespace gpuvet {
namespace {

// NOLINTBEGIN(readability-identifier-naming): RapidJSON calls these by name
class RowHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, RowHandler> {
 public:
  RowHandler(const rapidjson::InsituStringStream& stream, SampleFields fields)
      : stream_(stream), keeps_all_(fields == SampleFields::all) {}

  /// A null, a truth value or the like. No row that gpuvet writes has one.
  bool Default() const { return first_ == nullptr; }
  bool StartObject() {
    if (at(list_depth)) {
      row_ = {};
    } else if (at(row_depth)) {
      in_telemetry_ = key_ == "telemetry";
    }
    if (first_ != nullptr && !at(list_depth) && !(at(row_depth) && in_telemetry_)) {
      return false;
    }
    return ++depth_ <= max_json_depth;
  }
  bool EndObject(unsigned /*fields*/) {
    --depth_;
    in_telemetry_ = false;
    return !at(list_depth) || keep_row();
  }
  bool StartArray() {
    if (depth_ == 1 && key_ == "benchmarks") {
      first_ = stream_.src_;
    } else if (first_ != nullptr && !(at(row_depth) && names_list())) {
      return false;
    }
    return ++depth_ <= max_json_depth;
  }
  bool EndArray(unsigned /*items*/) {
    if (at(list_depth)) {
      last_ = stream_.src_;
      return false;  // The rest is the full reader's.
    }
    --depth_;
    return true;
  }
  bool Key(const char* text, unsigned length, bool /*copy*/) {
    key_ = {text, length};
    return true;
  }
  bool String(const char* text, unsigned length, bool /*copy*/) {
    const std::string_view value(text, length);
    if (at(row_depth) && key_ == "name") {
      row_.name = value;
    } else if (at(row_depth) && key_ == "run_type") {
      row_.type = value;
    } else if (at(row_depth) && key_ == "time_unit") {
      row_.unit = nanoseconds_in(value);
    } else if (at(row_depth + 1) && key_ == "flags") {
      row_.flags.emplace_back(value);
    } else if (at(row_depth + 1) && key_ == "throttle_reasons") {
      row_.throttle_reasons.emplace_back(value);
    } else {
      return is_ignorable();
    }
    return true;
  }
  bool Double(double value) {
    if (at(row_depth) && key_ == "real_time") {
      row_.time = value;
    } else if (at(row_depth) && key_ == "round") {
      row_.round = value;
    } else if (at(row_depth) && key_ == "iterations") {
      row_.calls = value;
    } else if (at(row_depth) && key_ == "cpu_time") {
      row_.cpu_time = value;
    } else if (!in_telemetry_) {
      return is_ignorable();
    } else if (keeps_all_) {
      row_.telemetry.emplace(key_, value);
    }
    return true;
  }
  bool Int(int value) { return Double(value); }
  bool Uint(unsigned value) { return Double(value); }
  bool Uint64(std::uint64_t value) { return Double(static_cast<double>(value)); }

  /// From after the list's opening bracket to after its closing one; null until that is reached.
  std::pair<const char*, const char*> list() const { return {first_, last_}; }
  SamplesByRow take_samples() { return std::move(samples_); }

 private:
  static constexpr std::size_t list_depth = 2;
  static constexpr std::size_t row_depth = 3;

  struct Row {
    std::string_view name;
    std::string_view type;
    double unit = 0;
    double time = 0;
    double round = -1;
    double calls = -1;
    std::optional<double> cpu_time;
    std::map<std::string, double> telemetry;
    std::vector<std::string> throttle_reasons;
    std::vector<std::string> flags;
  };

  bool at(std::size_t depth) const { return first_ != nullptr && depth_ == depth; }

  bool names_list() const { return key_ == "flags" || key_ == "throttle_reasons"; }

  /// True for a number or a string before the rows, or in a field that a sample does not have.
  bool is_ignorable() const {
    return first_ == nullptr || (at(row_depth) && !names_list() && key_ != "telemetry");
  }

  bool keep_row() {
    const auto is_count = [](double number) {
      return number >= 0 && number <= INT32_MAX && number == std::trunc(number);
    };
    if (row_.type != "iteration" || !is_usable_time(row_.time * row_.unit) ||
        !is_count(row_.round) || !is_count(row_.calls) || !row_.cpu_time) {
      return row_.type == "aggregate";
    }
    if (latest_ == nullptr || row_.name != latest_name_) {
      latest_name_ = row_.name;
      latest_ = &samples_[std::string(row_.name)];
    }
    Sample& sample = latest_->emplace_back(Sample{.round = static_cast<int>(row_.round),
                                                  .nanoseconds = row_.time * row_.unit,
                                                  .flags = std::move(row_.flags)});
    if (keeps_all_) {
      sample.calls = static_cast<std::int64_t>(row_.calls);
      sample.cpu_nanoseconds = *row_.cpu_time * row_.unit;
      sample.telemetry = std::move(row_.telemetry);
      sample.throttle_reasons = std::move(row_.throttle_reasons);
    }
    return true;
  }

  const rapidjson::InsituStringStream& stream_;
  bool keeps_all_;
  bool in_telemetry_ = false;
  std::size_t depth_ = 0;
  std::string_view key_;
  const char* first_ = nullptr;
  const char* last_ = nullptr;
  Row row_;
  SamplesByRow samples_;
  std::string_view latest_name_;
  std::vector<Sample>* latest_ = nullptr;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

std::optional<SkimmedRows> skim_rows(std::string_view text, SampleFields fields) {
  std::string scratch(text);  // The reader ends each string where it lies.
  rapidjson::InsituStringStream stream(scratch.data());
  RowHandler handler(stream, fields);
  rapidjson::Reader().Parse<rapidjson::kParseInsituFlag | rapidjson::kParseFullPrecisionFlag>(
      stream, handler);
  const auto [first, last] = handler.list();
  if (last == nullptr) {
    return std::nullopt;
  }
  return SkimmedRows{handler.take_samples(), std::string(text.substr(0, first - scratch.data())) +
                                                 ']' +
                                                 std::string(text.substr(last - scratch.data()))};
}

}  // namespace gpuvet
