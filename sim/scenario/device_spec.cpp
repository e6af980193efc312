#include "sim/scenario/device_spec.h"

#include <charconv>

#include <fmt/format.h>

#include "core/hash.h"
#include "core/text/text.h"
#include "sim/scenario/device_figures.h"

namespace gpuvet::sim {
namespace {

constexpr std::size_t max_name_bytes = 255;  // The vendors' structures hold 256, with the zero.
constexpr std::int64_t max_memory_bytes = std::int64_t{1} << 40;

bool is_hexadecimal(std::string_view text) {
  return text.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

int hexadecimal_value(std::string_view digits) {
  int value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value, 16);
  return value;
}

/// "sm_90" is 9.0. "gfx942" is 9.4 with stepping 2, and its features may follow a colon.
bool set_architecture(DeviceSpec& device, Vendor vendor, std::string_view text) {
  const bool nvidia = vendor == Vendor::nvidia;
  if (!text.starts_with(nvidia ? "sm_" : "gfx")) {
    return false;
  }
  const std::string_view digits = (nvidia ? text : text.substr(0, text.find(':'))).substr(3);
  const std::size_t after_major = nvidia ? 1 : 2;
  if (!is_hexadecimal(digits) || digits.size() <= after_major || digits.size() > after_major + 2) {
    return false;
  }
  const std::size_t major_size = digits.size() - after_major;
  const auto major = parse_integer(digits.substr(0, major_size));
  const auto minor = parse_integer(digits.substr(major_size, 1));
  if (!major || !minor) {
    return false;
  }
  device.architecture = text;
  device.major = static_cast<int>(*major);
  device.minor = static_cast<int>(*minor);
  return true;
}

bool set_uuid(Uuid& uuid, Vendor vendor, std::string_view text, std::string_view prefix = "GPU-") {
  std::string digits(text.substr(text.starts_with(prefix) ? prefix.size() : 0));
  std::erase(digits, '-');
  const bool binary = vendor == Vendor::nvidia;
  if (!is_hexadecimal(digits) || digits.size() != uuid.size() * (binary ? 2 : 1)) {
    return false;
  }
  for (std::size_t i = 0; i < uuid.size(); ++i) {
    uuid[i] = binary ? static_cast<char>(hexadecimal_value(digits.substr(2 * i, 2))) : digits[i];
  }
  return true;
}

void read_figures(const JsonField& field, Vendor vendor, DeviceSpec& device) {
  device.limits = default_limits(device, vendor);
  if (const auto limits = field.find("limits")) {
    override_limits(*limits, device.limits);
  }
  device.readings = default_readings(device.limits);
  if (const auto readings = field.find("readings")) {
    override_readings(*readings, device.readings);
  }
}

}  // namespace

std::string uuid_name(std::string_view prefix, const Uuid& uuid, Vendor vendor) {
  std::string name(prefix);
  if (vendor == Vendor::amd) {
    return name.append(uuid.begin(), uuid.end());
  }
  for (std::size_t i = 0; i < uuid.size(); ++i) {
    const bool starts_group = i == 4 || i == 6 || i == 8 || i == 10;
    name += fmt::format("{}{:02x}", starts_group ? "-" : "", static_cast<unsigned char>(uuid[i]));
  }
  return name;
}

std::string read_amd_architecture(const JsonField& field) {
  DeviceSpec device;
  if (!set_architecture(device, Vendor::amd, field.text(max_name_bytes))) {
    field.reject("must be a name such as gfx942");
  }
  return without_features(device.architecture);
}

std::optional<JsonField> find_for(Vendor owner, Vendor vendor, const JsonField& object,
                                  const std::string& key) {
  std::optional<JsonField> field = object.find(key);
  if (field && vendor != owner) {
    field->reject(fmt::format("is only for the vendor {}", name_of(owner)));
  }
  return field;
}

DeviceSpec default_device(Vendor vendor, std::size_t index) {
  const bool nvidia = vendor == Vendor::nvidia;
  DeviceSpec device{.name = nvidia ? "NVIDIA H100 80GB HBM3" : "AMD Instinct MI300X",
                    .memory_bytes = nvidia ? 85'045'477'376U : 206'141'652'992U};
  set_architecture(device, vendor, nvidia ? "sm_90" : "gfx942:sramecc+:xnack-");
  const std::string half = fmt::format("{:016x}", hash(name_of(vendor), index));
  set_uuid(device.uuid, vendor, nvidia ? fmt::format("{}{:016x}", half, hash(half)) : half);
  device.limits = default_limits(device, vendor);
  device.readings = default_readings(device.limits);
  return device;
}

DeviceSpec read_device(const JsonField& field, Vendor vendor, std::size_t index) {
  field.allow_only({"name", "memory_bytes", "architecture", "uuid", "mig_uuid", "integrated",
                    "limits", "readings", "compute_partition", "memory_partition"});
  const bool nvidia = vendor == Vendor::nvidia;
  DeviceSpec device = default_device(vendor, index);
  if (const auto name = field.find("name")) {
    device.name = name->text(max_name_bytes);
  }
  if (const auto memory = field.find("memory_bytes")) {
    device.memory_bytes = memory->integer(1, max_memory_bytes);
  }
  if (const auto architecture = field.find("architecture");
      architecture && !set_architecture(device, vendor, architecture->text(max_name_bytes))) {
    architecture->reject(fmt::format("must be a name such as {}", nvidia ? "sm_90" : "gfx942"));
  }
  if (const auto uuid = field.find("uuid");
      uuid && !set_uuid(device.uuid, vendor, uuid->text(max_name_bytes))) {
    uuid->reject(fmt::format("must be GPU- and {} hexadecimal digits", nvidia ? 32 : 16));
  }
  if (const auto mig = find_for(Vendor::nvidia, vendor, field, "mig_uuid")) {
    const std::string text = mig->text(max_name_bytes);
    if (!text.starts_with("MIG-") || !set_uuid(device.mig_uuid.emplace(), vendor, text, "MIG-")) {
      mig->reject("must be MIG- and 32 hexadecimal digits");
    }
  }
  if (const auto integrated = field.find("integrated")) {
    device.integrated = integrated->boolean();
  }
  if (const auto mode = find_for(Vendor::amd, vendor, field, "compute_partition")) {
    device.compute_partition = mode->text(max_name_bytes);
  }
  if (const auto mode = find_for(Vendor::amd, vendor, field, "memory_partition")) {
    device.memory_partition = mode->text(max_name_bytes);
  }
  read_figures(field, vendor, device);
  return device;
}

}  // namespace gpuvet::sim
