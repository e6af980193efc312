#include "results/waivers.h"

#include <algorithm>
#include <chrono>

#include "core/host.h"
#include "core/lists.h"
#include "core/text.h"
#include "core/wildcard.h"
#include "results/json_mapping.h"

namespace gpuvet {

void fields(auto& io, Waiver& waiver) {
  io("target", waiver.target);
  io.optional("from_version", waiver.from_version);
  io.optional("to_version", waiver.to_version);
  io.optional("device", waiver.device);
  io.optional("build", waiver.build);
  io("cases", waiver.cases);
  io.optional("finding", waiver.finding);
  io("reason", waiver.reason);
  io.optional("source", waiver.source);
  io.optional("expires", waiver.expires);
}

namespace {

constexpr int waiver_format_version = 1;
constexpr std::size_t max_waiver_bytes = 1 << 20;

/// Collects the names that `fields` gives.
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
Waiver read_waiver(Json json, const std::string& path) {
  require_json(json.is_object(), path, "an object");
  Waiver waiver;
  FieldNames known;
  fields(known, waiver);
  for (auto field = json.begin(); field != json.end();) {
    if (std::ranges::count(known.names, field.key()) == 0) {
      throw UsageError(fmt::format("{} has the unknown field '{}'; choose from: {}", path,
                                   field.key(), join(known.names, ", ")));
    }
    if (field->is_string()) {
      *field = std::string(trim(field->get<std::string>()));
    }
    field = field->is_null() ? json.erase(field) : std::next(field);
  }
  read_json_value(json, path, waiver);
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
  require_json(waiver.expires.empty() || is_date(waiver.expires), path + ".expires",
               "a date such as 2027-01-31");
  const std::vector<std::string> classes{finding_class::wrong_result, finding_class::memory,
                                         finding_class::crash, finding_class::contract};
  require_json(waiver.finding.empty() || std::ranges::count(classes, waiver.finding) > 0,
               path + ".finding", "one of " + join(classes, ", "));
  return waiver;
}

std::vector<Waiver> read_waivers(const fs::path& file) {
  const std::string text = read_file(file, max_waiver_bytes);
  try {
    return parse_waivers(text);
  } catch (const UsageError& error) {
    throw UsageError(
        fmt::format("{} is not a usable waiver file: {}", file.string(), error.what()));
  }
}

/// "12.4" as the last version includes 12.4.5.
bool covers_version(const Waiver& waiver, const std::string& version) {
  const std::string& last = waiver.to_version;
  return (waiver.from_version.empty() && last.empty()) ||
         (!version.empty() && !version_less(version, waiver.from_version) &&
          (last.empty() || !version_less(last, version) || version.starts_with(last + '.')));
}

bool fits(const std::string& pattern, const std::string& text) {
  return pattern.empty() ||
         std::ranges::any_of(split(to_lower(pattern), '|'), [&](const std::string& one) {
           return matches_pattern(std::string(trim(one)), to_lower(text));
         });
}

bool concerns(const Waiver& waiver, const std::string& target, const Rig& rig) {
  // `blas@PATH` may be any library, which then says its own name.
  const std::vector<LibraryInfo>& libraries = rig.stack.libraries;
  auto library = std::ranges::find(libraries, waiver.target,
                                   [](const LibraryInfo& info) { return to_lower(info.name); });
  if (library == libraries.end() && waiver.target == target) {
    library = libraries.begin();
  }
  const DeviceInfo& device = rig.device;
  return library != libraries.end() && !(waiver.shipped && rig.stack.simulated) &&
         covers_version(waiver, library->version) && fits(waiver.build, library->build) &&
         (fits(waiver.device, device.name) || fits(waiver.device, device.architecture) ||
          fits(waiver.device, device.uuid));
}

bool has_expired(const Waiver& waiver, const std::string& today) {
  return !waiver.expires.empty() && waiver.expires < today;
}

bool covers(const Waiver& waiver, const CaseResult& result) {
  return fits(waiver.cases, result.id) &&
         (waiver.finding.empty() || waiver.finding == result.finding);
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
  require_json(json.contains("waivers") && json["waivers"].is_array(), "waivers", "a list");
  std::vector<Waiver> waivers;
  for (const Json& entry : json["waivers"]) {
    waivers.push_back(read_waiver(entry, fmt::format("waivers[{}]", waivers.size())));
  }
  return waivers;
}

std::vector<Waiver> load_waivers(const WaiverChoice& choice) {
  std::vector<Waiver> waivers;
  if (choice.none) {
    return waivers;
  }
  for (const std::string& file : choice.files) {
    append_all(waivers, read_waivers(file));
  }
  for (Waiver& waiver : read_waivers(install_prefix() / "share/gpuvet/waivers.json")) {
    waiver.shipped = true;
    waivers.push_back(waiver);
  }
  return waivers;
}

std::vector<Waiver> waivers_for(const std::vector<Waiver>& waivers, const std::string& target,
                                const Rig& rig, const std::string& today) {
  std::vector<Waiver> in_force;
  std::ranges::copy_if(waivers, std::back_inserter(in_force), [&](const Waiver& waiver) {
    return concerns(waiver, target, rig) && !has_expired(waiver, today);
  });
  return in_force;
}

void waive(CaseResult& result, const std::vector<Waiver>& in_force) {
  const auto waiver =
      std::ranges::find_if(in_force, [&](const Waiver& one) { return covers(one, result); });
  if (has_failed(result) && waiver != in_force.end()) {
    result.outcome = Outcome::known;
    result.waiver = waiver->reason + (waiver->source.empty() ? "" : " (" + waiver->source + ")");
  }
}

std::vector<std::string> review_waivers(const std::vector<Waiver>& waivers, const Run& run,
                                        const std::string& today, bool all_cases_ran) {
  std::vector<std::string> notices;
  for (const Waiver& waiver : waivers) {
    const auto is_used = [&](const CaseResult& c) { return has_failed(c) && covers(waiver, c); };
    const auto is_named = [&](const CaseResult& c) { return fits(waiver.cases, c.id); };
    const auto passes = [&](const CaseResult& c) {
      return is_named(c) && c.outcome == Outcome::passed;
    };
    if (!concerns(waiver, run.target.name, run.rig)) {
      continue;
    }
    if (has_expired(waiver, today)) {
      notices.push_back(
          fmt::format("expired waiver: that of {} ended on {}", waiver.cases, waiver.expires));
    } else if (all_cases_ran && std::ranges::none_of(run.cases, is_used) &&
               std::ranges::any_of(run.cases, passes)) {
      notices.push_back(
          fmt::format("stale waiver: {} now passes, despite: {}", waiver.cases, waiver.reason));
    } else if (all_cases_ran && !waiver.shipped && !waiver.cases.starts_with(gemm_prefix) &&
               std::ranges::none_of(run.cases, is_named)) {
      notices.push_back(
          fmt::format("unused waiver: no case of this tier matches {}", waiver.cases));
    }
  }
  return notices;
}

}  // namespace gpuvet
