#include "loaders/vulkan/manifests.h"

#include <algorithm>

#include "core/json/json_text.h"
#include "core/text/text.h"

namespace gpuvet::vulkan {
namespace {

constexpr std::size_t largest_manifest = 1 << 20;

void add_manifests_in(const fs::path& folder, const std::string& origin,
                      std::vector<Location>& manifests) {
  for (const fs::path& file : list_folder(folder)) {
    if (file.extension() == ".json" && std::ranges::count(manifests, file, &Location::path) == 0) {
      manifests.push_back({file, origin});
    }
  }
}

/// The variable is a list of manifests and folders of manifests.
std::vector<Location> manifests_named_by(const char* variable, const LoadContext& context) {
  std::vector<Location> manifests;
  for (const std::string& entry : split(value_of(context.environment, variable), ':')) {
    if (std::error_code ignored; fs::is_directory(entry, ignored)) {
      add_manifests_in(fs::absolute(entry), variable, manifests);
    } else if (!entry.empty()) {
      manifests.push_back({fs::absolute(entry), variable});
    }
  }
  return manifests;
}

/// The folders that have a `vulkan/icd.d`, in the order of the loader's documentation.
std::vector<std::string> manifest_roots(const fs::path& loader, const LoadContext& context) {
  const auto folders = [&](const char* variable, const std::string& usual) {
    const std::string value = value_of(context.environment, variable);
    return value.empty() ? usual : value;
  };
  const std::string home = value_of(context.environment, "HOME");
  const std::string own = loader.parent_path().parent_path() / "share";  // As in conda's build.
  return split(
      join({folders("XDG_CONFIG_HOME", home + "/.config"), folders("XDG_CONFIG_DIRS", "/etc/xdg"),
            "/etc", folders("XDG_DATA_HOME", home + "/.local/share"),
            folders("XDG_DATA_DIRS", own + ":/usr/local/share:/usr/share")},
           ":"),
      ':');
}

}  // namespace

std::vector<Location> find_manifests(const fs::path& loader, const LoadContext& context) {
  for (const char* variable : {driver_files_variable, old_driver_files_variable}) {
    if (!value_of(context.environment, variable).empty()) {
      return manifests_named_by(variable, context);
    }
  }
  std::vector<Location> manifests = manifests_named_by(added_files_variable, context);
  for (const std::string& root : manifest_roots(loader, context)) {
    if (!root.empty()) {
      add_manifests_in(context.on_machine(fs::absolute(root) / "vulkan/icd.d"),
                       "the registered drivers", manifests);
    }
  }
  return manifests;
}

fs::path library_of_manifest(const fs::path& manifest) {
  const fs::path library = parse_file(
      manifest, largest_manifest,
      [](const std::string& bytes) {
        const Json document = parse_json(bytes);
        const Json::json_pointer field("/ICD/library_path");
        if (!document.contains(field) || !document[field].is_string() ||
            document[field].get<std::string>().empty()) {
          throw UsageError("it has no ICD.library_path");
        }
        return document[field].get<std::string>();
      },
      " is not a Vulkan driver's manifest");
  if (manifest.extension() != ".json") {
    throw UsageError(manifest.string() + " does not end in .json, so the Vulkan loader ignores it");
  }
  return library.has_parent_path() ? manifest.parent_path() / library : library;
}

}  // namespace gpuvet::vulkan
