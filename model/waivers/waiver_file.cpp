// Reads and writes waiver files.

#include <algorithm>
#include <chrono>
#include <ranges>

#include "core/json/json_mapping.h"
#include "core/lists.h"
#include "core/os/host.h"
#include "core/text/text.h"
#include "model/waivers/waivers.h"

namespace gpuvet {

void fields(auto& io, SizeRange& range) {
  io.optional("min", range.min);
  io.optional("max", range.max);
}

void fields(auto& io, Waiver& waiver) {
  io("target", waiver.target);
  io.optional("from_version", waiver.from_version);
  io.optional("to_version", waiver.to_version);
  io.optional("except_versions", waiver.except_versions);
  io.optional("device", waiver.device);
  io.optional("build", waiver.build);
  io.optional("driver", waiver.driver);
  io.optional("driver_from_version", waiver.driver_from_version);
  io.optional("driver_to_version", waiver.driver_to_version);
  io("cases", waiver.cases);
  io.optional("problems", waiver.problems);
  io.optional("limits", waiver.limits);
  io.optional("finding", waiver.finding);
  io("reason", waiver.reason);
  io.optional("source", waiver.source);
  io.optional("expires", waiver.expires);
}

namespace {

constexpr int waiver_format_version = 1;
constexpr std::size_t max_waiver_bytes = 1 << 20;

/// Collects a struct's JSON field names when passed to fields().
struct FieldNames {
  void operator()(const char* name, const auto& /*value*/) { names.emplace_back(name); }
  void optional(const char* name, const auto& value) { (*this)(name, value); }

  std::vector<std::string> names;
};

bool is_date(const std::string& text) {
  const std::vector<std::string> parts = split(text, '-');
  if (parts.size() != 3 || text.size() != 10 || parts[0].size() != 4 || parts[1].size() != 2) {
    return false;
  }
  const auto part = [&](int i) { return static_cast<int>(parse_integer(parts[i]).value_or(0)); };
  return part(0) > 0 && (std::chrono::year(part(0)) / part(1) / part(2)).ok();
}

/// A misspelt field would make a waiver wider than it was meant to be, so none is ignored.
void require_known_fields(const Json& json, const std::string& path,
                          const std::vector<std::string>& known) {
  require_json(json.is_object(), path, "an object");
  for (const auto& field : json.items()) {
    if (std::ranges::count(known, field.key()) == 0) {
      throw UsageError(fmt::format("{} has the unknown field '{}'; choose from: {}", path,
                                   field.key(), join(known, ", ")));
    }
  }
}

void validate_limits(const Json& json, const std::string& path, const SizeLimits& limits) {
  const auto sizes = limited_sizes({});
  const auto names = std::views::keys(sizes);
  require_known_fields(json, path, {names.begin(), names.end()});
  for (const auto& [name, range] : limits) {
    const std::string range_path = fmt::format("{}.{}", path, name);
    require_known_fields(json.at(name), range_path, {"min", "max"});
    require_json((range.min || range.max) && range.min.value_or(0) <= range.max.value_or(INT64_MAX),
                 range_path, "a range with a min, a max, or both in order");
  }
}

Waiver read_waiver(Json json, const std::string& path) {
  Waiver waiver;
  FieldNames known;
  fields(known, waiver);
  require_known_fields(json, path, known.names);
  for (auto field = json.begin(); field != json.end();) {
    if (field->is_string()) {
      *field = std::string(trim(field->get<std::string>()));
    }
    field = field->is_null() ? json.erase(field) : std::next(field);
  }
  read_json_value(json, path, waiver);
  if (json.contains("limits")) {
    validate_limits(json["limits"], path + ".limits", waiver.limits);
  }
  waiver.target = to_lower(waiver.target);
  waiver.finding = to_lower(waiver.finding);

  const auto is_version = [](const std::string& text) {
    return text.empty() || std::isdigit(text[0]) != 0;
  };
  require_json(!waiver.target.empty(), path + ".target", "a target's name");
  require_json(!waiver.cases.empty(), path + ".cases", "a case's id, or a pattern with * or ?");
  require_json(!waiver.reason.empty(), path + ".reason", "given");
  require_json(is_version(waiver.from_version), path + ".from_version", "a version such as 0.3.18");
  require_json(is_version(waiver.to_version), path + ".to_version", "a version such as 0.3.18");
  for (const auto& [field, version] :
       {std::pair{".driver_from_version", waiver.driver_from_version},
        {".driver_to_version", waiver.driver_to_version}}) {
    require_json(is_version(version), path + field, "a version such as 26.1.6");
    require_json(version.empty() || !waiver.driver.empty(), path + ".driver",
                 "given with a driver's version");
  }
  require_json(waiver.expires.empty() || is_date(waiver.expires), path + ".expires",
               "a date such as 2027-01-31");
  const std::vector<std::string> classes{finding_class::wrong_result, finding_class::memory,
                                         finding_class::crash, finding_class::contract,
                                         finding_class::health};
  for (const std::string& one : split(waiver.finding, '|')) {
    require_json(waiver.finding.empty() || std::ranges::count(classes, trim(one)) > 0,
                 path + ".finding", "one or more of " + join(classes, ", "));
  }
  return waiver;
}

std::vector<Waiver> read_waivers(const fs::path& file) {
  return parse_file(file, max_waiver_bytes, parse_waivers, " is not a usable waiver file");
}

}  // namespace

std::vector<Waiver> parse_waivers(std::string_view text) {
  const Json json = parse_json(text);
  int version = 0;
  FieldReader(json, "")("format_version", version);
  if (version != waiver_format_version) {
    throw UsageError(fmt::format("its format_version is {}, and this gpuvet reads only {}", version,
                                 waiver_format_version));
  }
  std::vector<Waiver> waivers;
  for (const Json& entry : require_list(json, "waivers")) {
    waivers.push_back(read_waiver(entry, fmt::format("waivers[{}]", waivers.size())));
  }
  return waivers;
}

std::string to_waiver_file(const Waiver& waiver) {
  Json file = Json::object();
  FieldWriter write(file);
  write("format_version", waiver_format_version);
  write("waivers", std::vector{waiver});
  return to_line(file);
}

std::vector<Waiver> load_waivers(const RunConfig& config) {
  std::vector<Waiver> waivers;
  if (config.no_waivers) {
    return waivers;
  }
  for (const std::string& file : config.waivers) {
    append_all(waivers, read_waivers(file));
  }
  for (Waiver& waiver : read_waivers(install_prefix() / "share/gpuvet/waivers.json")) {
    waiver.shipped = true;
    waivers.push_back(waiver);
  }
  return waivers;
}

}  // namespace gpuvet
