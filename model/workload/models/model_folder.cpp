#include <fmt/format.h>

#include "core/json/json_text.h"
#include "core/text/text.h"
#include "model/workload/gguf/files.h"
#include "model/workload/models/model_config.h"

namespace gpuvet {
namespace {

/// A repository of GGUF files often has a config.json too, with nothing but a model_type.
bool is_stub_config(const fs::path& config) {
  const Json json = Json::parse(try_read_file(config).value_or("{}"), nullptr, false);
  return json.is_object() && json.size() <= 1;
}

std::vector<fs::path> model_files_in(const fs::path& folder) {
  const fs::path config = folder / "config.json";
  std::vector<fs::path> models =
      is_stub_config(config) ? gguf::models_in(folder) : std::vector<fs::path>();
  if (std::error_code ignored; models.empty() && fs::exists(config, ignored)) {
    models.push_back(config);
  }
  return models;
}

/// The Hugging Face cache has a snapshot for each revision, and refs/main names the one that is
/// loaded. Throws UsageError.
std::vector<fs::path> model_files_in_cache(const fs::path& folder) {
  const std::string main = try_read_file(folder / "refs" / "main").value_or("");
  std::vector<std::vector<fs::path>> revisions;
  for (const fs::path& snapshot : list_folder(folder / "snapshots")) {
    if (std::vector<fs::path> models = model_files_in(snapshot); !models.empty()) {
      if (snapshot.filename() == trim(main)) {
        return models;
      }
      revisions.push_back(std::move(models));
    }
  }
  if (revisions.size() == 1) {
    return revisions.front();
  }
  throw UsageError(
      revisions.empty()
          ? fmt::format("{} is a folder with no config.json and no GGUF model; give a model's "
                        "folder, or a file",
                        folder.string())
          : fmt::format("{} has {} revisions of the model; give one of them, such as {}",
                        folder.string(), revisions.size(),
                        revisions.front().front().parent_path().string()));
}

}  // namespace

fs::path find_model_file(const fs::path& folder) {
  std::vector<fs::path> models = model_files_in(folder);
  if (models.empty()) {
    models = model_files_in_cache(folder);
  }
  if (models.size() > 1) {
    throw UsageError(fmt::format("{} has {} GGUF models; give one of them, such as {}",
                                 folder.string(), models.size(), models.front().string()));
  }
  return models.front();
}

}  // namespace gpuvet
