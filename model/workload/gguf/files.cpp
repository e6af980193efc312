#include "model/workload/gguf/files.h"

#include <set>

#include <fmt/format.h>

#include "core/lists.h"
#include "model/workload/chunk_reader.h"

namespace gpuvet::gguf {
namespace {

/// Throws UsageError that names the file.
Header read_header_of(const fs::path& path) {
  try {
    ChunkReader chunks(path);
    return parse_header(chunks.next(), [&] { return chunks.next(); });
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", path.string(), error.what()));
  } catch (const std::system_error& error) {
    throw UsageError(fmt::format("cannot read {}: {}", path.string(), error.code().message()));
  }
}

/// Which file of a model a header is from. A model in one file is part 0 of 1.
struct PartNumber {
  std::int64_t index = 0;
  std::int64_t count = 1;

  /// How the file's name ends, which is how llama.cpp finds it.
  std::string suffix() const { return fmt::format("-{:05}-of-{:05}.gguf", index + 1, count); }
  bool operator==(const PartNumber&) const = default;
};

PartNumber part_number_of(const Header& header) {
  const std::int64_t count = header.number("split.count").value_or(1);
  return count > 1 ? PartNumber{header.number("split.no").value_or(0), count} : PartNumber{};
}

/// Returns the path without the part's suffix, which all the parts then share. Throws UsageError.
std::string shared_prefix(const fs::path& path, const PartNumber& part) {
  std::string prefix = path.string();
  if (!prefix.ends_with(part.suffix())) {
    throw UsageError(fmt::format(
        "it is part {} of a model in {} files, and the others can be found only if its name ends "
        "in {}",
        part.index + 1, part.count, part.suffix()));
  }
  prefix.resize(prefix.size() - part.suffix().size());
  return prefix;
}

Header read_other_part(const fs::path& path, const PartNumber& part) {
  std::error_code ignored;
  if (!fs::exists(path, ignored)) {
    throw UsageError(fmt::format("part {} of {} is missing: there is no {}", part.index + 1,
                                 part.count, path.string()));
  }
  Header header = read_header_of(path);
  if (part_number_of(header) != part) {
    throw UsageError(fmt::format("the header of {} does not say that it is part {} of {}",
                                 path.string(), part.index + 1, part.count));
  }
  return header;
}

bool is_gguf_file(const fs::path& path) {
  constexpr std::size_t magic_and_version = 8;
  try {
    return fs::is_regular_file(path) && has_magic(read_part(path, 0, magic_and_version));
  } catch (const std::system_error&) {
    return false;
  }
}

/// The same for all the parts of a model, and nullopt for a file that is not of a model.
std::optional<std::string> model_key_of(const fs::path& path) {
  try {
    const Header header = read_header_of(path);
    const PartNumber part = part_number_of(header);
    if (!is_model(header)) {
      return std::nullopt;
    }
    return part.count > 1 ? shared_prefix(path, part) + PartNumber{0, part.count}.suffix()
                          : path.string();
  } catch (const UsageError&) {
    return path.string();  // If it is the one that is read, the user then sees this error.
  }
}

}  // namespace

bool is_model(const Header& header) {
  return header.architecture != "clip" && header.kind != "mmproj" && header.kind != "adapter" &&
         header.kind != "imatrix";
}

Header with_other_parts(Header header, const fs::path& path) {
  const PartNumber given = part_number_of(header);
  if (given.count == 1) {
    return header;
  }
  const std::string prefix = shared_prefix(path, given);
  Header whole;
  for (PartNumber part{0, given.count}; part.index < part.count; ++part.index) {
    const Header one = part == given ? header : read_other_part(prefix + part.suffix(), part);
    if (part.index == 0) {
      whole = one;
    } else {
      append_all(whole.tensors, one.tensors);
    }
    if (whole.tensors.size() > max_tensors) {
      throw UsageError(
          fmt::format("its parts have more than the limit of {} tensors", max_tensors));
    }
  }
  const std::int64_t found = std::ssize(whole.tensors);
  if (const std::int64_t stated = whole.number("split.tensors.count").value_or(found);
      stated != found) {
    throw UsageError(
        fmt::format("its parts have {} tensors instead of {}, so they are not all of one model",
                    found, stated));
  }
  return whole;
}

std::vector<fs::path> models_in(const fs::path& folder) {
  std::vector<fs::path> models;
  std::set<std::string> keys;
  for (const fs::path& path : list_folder(folder)) {
    const std::optional<std::string> key = is_gguf_file(path) ? model_key_of(path) : std::nullopt;
    if (key && keys.insert(*key).second) {
      models.push_back(path);
    }
  }
  return models;
}

}  // namespace gpuvet::gguf
