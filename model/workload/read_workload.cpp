#include "model/workload/read_workload.h"

#include <array>

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/shapes_file/shapes_file.h"
#include "model/workload/chunk_reader.h"
#include "model/workload/gguf/files.h"
#include "model/workload/gguf/layers.h"
#include "model/workload/logs/log_file.h"
#include "model/workload/models/model_config.h"
#include "model/workload/models/model_options.h"

namespace gpuvet {
namespace {

void reject_compressed_file(std::string_view head) {
  constexpr auto formats =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"\x1f\x8b", "gzip"},
                                                                    {"\x28\xb5\x2f\xfd", "zstd"},
                                                                    {"\xfd\x37zXZ", "xz"},
                                                                    {"BZh9", "bzip2"}});
  for (const auto& [magic, program] : formats) {
    if (head.starts_with(magic)) {
      throw UsageError(fmt::format(
          "it is compressed; decompress it, or pipe `{} -dc FILE` in and name /dev/stdin",
          program));
    }
  }
}

std::optional<UserWorkload> try_parse_shapes_file(std::string_view bytes) {
  try {
    return parse_shapes_file(bytes);
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

/// A table's rows can quote a log, and a program can print a table beside its log.
UserWorkload parse_table_or_log(std::string_view bytes) {
  std::optional<UserWorkload> log = parse_log(bytes);
  if (!log) {
    return parse_shapes_file(bytes);
  }
  std::optional<UserWorkload> table = try_parse_shapes_file(bytes);
  const bool is_table =
      table &&
      (log->empty() || table != try_parse_shapes_file(without_log_lines(decode_text(bytes))));
  return std::move(is_table ? *table : *log);
}

/// A config.json that was copied from a web page or a chat can have other text around it.
void reject_wrapped_config(std::string_view bytes) {
  const bool has_config_field = bytes.find("\"model_type\"") != std::string_view::npos ||
                                bytes.find("\"architectures\"") != std::string_view::npos;
  if (has_config_field && !trim(bytes).starts_with('{') && !parse_log(bytes) &&
      !try_parse_shapes_file(bytes)) {
    throw UsageError(
        "it looks like a model's config.json, but does not start with '{'; remove any comment or "
        "Markdown fence around the JSON");
  }
}

UserWorkload read_large_log(const fs::path& path, std::string_view head, ChunkReader& chunks) {
  // A device such as /dev/zero never ends.
  std::error_code ignored;
  std::optional<UserWorkload> log = fs::is_character_file(path, ignored)
                                        ? std::nullopt
                                        : read_log(head, [&] { return chunks.next(); });
  if (!log) {
    throw UsageError(fmt::format("it is over the limit of {} for a shapes file, and is not a log",
                                 format_bytes(max_table_bytes)));
  }
  return std::move(*log);
}

void require_rows(const UserWorkload& workload) {
  if (workload.empty()) {
    throw UsageError(
        "it is a log, but it has no GEMM with work to do; docs/reference/logs.md says how to log "
        "each library's calls");
  }
  if (workload.rows.empty()) {
    std::vector<std::string> kinds;
    kinds.reserve(workload.uncovered.size());
    for (const UncoveredCalls& calls : workload.uncovered) {
      kinds.push_back(
          fmt::format("{} ({})", calls.reason,
                      comma_list({count_of(calls.count, "call"),
                                  calls.example.empty() ? "" : "such as " + calls.example})));
    }
    throw UsageError("it has only calls that gpuvet cannot make: " + printable(join(kinds, "; ")));
  }
}

UserWorkload read_workload_file(const fs::path& path, const ModelOptions& options) {
  ChunkReader chunks(path);
  const std::string_view head = chunks.next();
  const bool is_small = head.size() <= max_table_bytes;
  reject_compressed_file(head);
  if (gguf::has_magic(head) || path.extension() == ".gguf") {
    gguf::Header header = gguf::parse_header(head, [&] { return chunks.next(); });
    return gguf::workload_of(gguf::with_other_parts(std::move(header), path), options);
  }
  if (is_small && is_model_config(head)) {
    return parse_model_config(head, options);
  }
  if (is_small) {
    reject_wrapped_config(head);
  }
  reject_model_options(options);
  UserWorkload workload = is_small ? parse_table_or_log(head) : read_large_log(path, head, chunks);
  require_rows(workload);
  return workload;
}

}  // namespace

UserWorkload read_workload(const fs::path& path, const ModelOptions& options) {
  std::error_code ignored;
  const fs::path file = fs::is_directory(path, ignored) ? find_model_file(path) : path;
  try {
    return read_workload_file(file, options);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", file.string(), error.what()));
  } catch (const std::system_error& error) {
    throw UsageError(fmt::format("cannot read {}: {}", file.string(), error.code().message()));
  }
}

}  // namespace gpuvet
