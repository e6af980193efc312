#include <algorithm>

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/workload/gguf/files.h"
#include "model/workload/models/model_config.h"

namespace gpuvet {
namespace {

bool has_pytorch_weights(const fs::path& folder) {
  return std::ranges::any_of(list_folder(folder), [](const fs::path& file) {
    return file.extension() == ".safetensors" || file.extension() == ".bin";
  });
}

/// A repository of GGUF files often has a config.json too, with nothing but a model_type.
std::vector<fs::path> model_files_in(const fs::path& folder) {
  std::error_code ignored;
  const bool has_config = fs::exists(folder / "config.json", ignored);
  std::vector<fs::path> models;
  if (!has_config || !has_pytorch_weights(folder)) {
    models = gguf::models_in(folder);
  }
  if (has_config && models.empty()) {
    models.push_back(folder / "config.json");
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
