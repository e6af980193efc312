#pragma once

// Converts structs to and from JSON. One function lists a struct's fields for both directions:
//
//   void fields(auto& io, Point& point) { io("x", point.x); io.optional("label", point.label); }

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/enum_names.h"
#include "core/json/json_text.h"

namespace gpuvet {

template <class T>
concept JsonScalar = std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;
template <class T>
concept JsonList = std::is_same_v<T, std::vector<typename T::value_type>>;
template <class T>
concept JsonMap = std::is_same_v<T, std::map<std::string, typename T::mapped_type>>;

template <class T>
Json to_json_value(const T& value);

/// Throws UsageError that names the bad value, starting from `path`. Unknown fields are ignored.
template <class T>
void read_json_value(const Json& json, const std::string& path, T& value);

class FieldWriter {
 public:
  explicit FieldWriter(Json& object) : object_(object) {}

  template <class T>
  void operator()(const char* name, const T& value) {
    object_[name] = to_json_value(value);
  }
  /// Omits the field if it is empty, nullopt or false.
  template <class T>
  void optional(const char* name, const T& value) {
    if (!value.empty()) {
      (*this)(name, value);
    }
  }
  template <class T>
  void optional(const char* name, const std::optional<T>& value) {
    if (value) {
      (*this)(name, *value);
    }
  }

  void optional(const char* name, bool value) {
    if (value) {
      (*this)(name, value);
    }
  }

 private:
  Json& object_;
};

inline void require_json(bool condition, const std::string& path, std::string_view expected) {
  if (!condition) {
    throw UsageError(fmt::format("{} must be {}", path.empty() ? "the document" : path, expected));
  }
}

/// Returns the list `name` of a top-level object. Throws UsageError if there is none.
inline const Json& require_list(const Json& document, const char* name) {
  require_json(document.contains(name) && document[name].is_array(), name, "a list");
  return document[name];
}

class FieldReader {
 public:
  FieldReader(const Json& object, std::string path) : object_(object), path_(std::move(path)) {
    require_json(object.is_object(), path_, "an object");
    known_.reserve(32);
  }

  template <class T>
  void operator()(const char* name, T& value) {
    const Json* const field = find(name);
    if (field == nullptr) {
      throw UsageError(path_of(name) + " is missing");
    }
    read_json_value(*field, path_of(name), value);
  }
  template <class T>
  void optional(const char* name, T& value) {
    if (const Json* const field = find(name)) {
      read_json_value(*field, path_of(name), value);
    }
  }
  template <class T>
  void optional(const char* name, std::optional<T>& value) {
    if (find(name) != nullptr) {
      (*this)(name, value.emplace());
    }
  }

  /// Returns the field's JSON, or null if it is absent. Either way, `name` becomes a known field.
  const Json* find(const char* name) {
    known_.emplace_back(name);
    const auto field = object_.find(known_.back());
    return field == object_.end() ? nullptr : &*field;
  }

  std::string path_of(const char* name) const { return path_.empty() ? name : path_ + '.' + name; }

  /// Throws UsageError if the object has a field that no call has asked for.
  void refuse_unknown_fields() const {
    for (const auto& field : object_.items()) {
      if (std::ranges::count(known_, field.key()) == 0) {
        const std::set<std::string_view> names(known_.begin(), known_.end());
        throw UsageError(fmt::format("unknown field '{}'; choose from: {}",
                                     path_of(field.key().c_str()), fmt::join(names, ", ")));
      }
    }
  }

 private:
  const Json& object_;
  std::string path_;
  std::vector<std::string_view> known_;
};

template <class T>
Json to_json_value(const T& value) {
  if constexpr (JsonScalar<T>) {
    return value;
  } else if constexpr (NamedEnum<T>) {
    return std::string(name_of(value));
  } else if constexpr (JsonList<T>) {
    Json list = Json::array();
    for (const auto& item : value) {
      list.push_back(to_json_value(item));
    }
    return list;
  } else {
    Json object = Json::object();
    FieldWriter writer(object);
    if constexpr (JsonMap<T>) {
      for (const auto& [name, item] : value) {
        writer(name.c_str(), item);
      }
    } else {
      fields(writer, const_cast<T&>(value));  // FieldWriter does not modify the value.
    }
    return object;
  }
}

template <JsonScalar T>
T read_json_scalar(const Json& json, const std::string& path) {
  if constexpr (std::is_same_v<T, std::string>) {
    require_json(json.is_string(), path, "a string");
  } else if constexpr (std::is_same_v<T, bool>) {
    require_json(json.is_boolean(), path, "true or false");
  } else if constexpr (std::is_floating_point_v<T>) {
    require_json(json.is_number(), path, "a number");
  } else {
    // Tools that hold every number as a double write 3 as 3.0.
    const double number = json.is_number() ? json.get<double>() : -1;
    require_json(number >= 0 && number == std::trunc(number) &&
                     number < std::ldexp(1.0, std::numeric_limits<T>::digits),
                 path, "a whole number, not negative or huge");
  }
  return json.get<T>();
}

template <class T>
void read_json_value(const Json& json, const std::string& path, T& value) {
  if constexpr (JsonScalar<T>) {
    value = read_json_scalar<T>(json, path);
  } else if constexpr (NamedEnum<T>) {
    value = parse_enum<T>(read_json_scalar<std::string>(json, path), path);
  } else if constexpr (JsonList<T>) {
    require_json(json.is_array(), path, "a list");
    for (std::size_t i = 0; i < json.size(); ++i) {
      read_json_value(json[i], fmt::format("{}[{}]", path, i), value.emplace_back());
    }
  } else if constexpr (JsonMap<T>) {
    require_json(json.is_object(), path, "an object");
    for (const auto& item : json.items()) {
      read_json_value(item.value(), fmt::format("{}.{}", path, item.key()), value[item.key()]);
    }
  } else {
    FieldReader reader(json, path);
    fields(reader, value);
  }
}

}  // namespace gpuvet
