#include "loaders/discovery/library.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/hash.h"
#include "core/text/text.h"
#include "loaders/api/errors.h"
#include "loaders/discovery/library_file.h"

namespace gpuvet {
namespace {

constexpr std::size_t symbols_in_summary = 3;

/// Explains why the dynamic linker rejected a file that looked intact.
Diagnostic diagnose_open_error(const fs::path& path, std::string_view message) {
  // The message starts with the name of the file that it could not use.
  const std::string_view culprit = message.substr(0, message.find(": "));
  const auto says = [&](std::string_view words) {
    return message.find(words) != std::string_view::npos;
  };
  if (culprit != path.string() && says("cannot open shared object file")) {
    return {diagnostic_code::missing_dependency,
            fmt::format("{} was not found, and {} needs it", culprit, path.string()),
            fmt::format("install {}, or add its folder to LD_LIBRARY_PATH", culprit)};
  }
  // For example, a conda package whose newer C++ runtime cannot load after the system's.
  if (const fs::path own = path.parent_path() / fs::path(culprit).filename();
      says("not found (required by") && !check_library_file(own) && !is_same_file(own, culprit)) {
    return {diagnostic_code::missing_dependency, std::string(message),
            fmt::format("put {} first on LD_LIBRARY_PATH, so that it gets its own {}",
                        path.parent_path().string(), own.filename().string())};
  }
  if (culprit != path.string() || says("undefined symbol")) {
    return {diagnostic_code::missing_dependency, std::string(message),
            "put the folder of the libraries that it was built against first on LD_LIBRARY_PATH"};
  }
  return {diagnostic_code::not_a_library, std::string(message),
          "reinstall the library, on a file system that is not mounted noexec"};
}

std::optional<Diagnostic> check_symbols(const LibrarySpec& spec, const SharedLibrary& library,
                                        const fs::path& path) {
  std::vector<std::vector<std::string>> lacking;
  for (std::vector<std::string> names : spec.interfaces) {
    std::erase_if(names,
                  [&](const std::string& name) { return library.symbol(name.c_str()) != nullptr; });
    if (names.empty()) {
      return std::nullopt;
    }
    if (lacking.empty() || names != lacking.back()) {
      lacking.push_back(std::move(names));
    }
  }
  std::vector<std::string> shown = lacking.front();
  const std::size_t hidden = shown.size() - std::min(shown.size(), symbols_in_summary);
  shown.resize(shown.size() - hidden);
  Diagnostic diagnostic{
      diagnostic_code::missing_symbol,
      fmt::format("{} lacks {}{}", path.string(), join(shown, ", "),
                  hidden > 0 ? fmt::format(" and {} more", hidden) : ""),
      fmt::format("it is too old, or is not {}: {}", spec.name, spec.install_hint)};
  for (const auto& names : lacking) {
    diagnostic.details.push_back(
        fmt::format("{:8}{}", diagnostic.details.empty() ? "lacks" : "or", join(names, ", ")));
  }
  return diagnostic;
}

SharedLibrary open_copy(const LibrarySpec& spec, const LibraryCopy& copy,
                        const LoadContext& context) {
  if (copy.file_error) {
    throw LoadError(*copy.file_error);
  }
  context.announce(LoadStep::open_library, fmt::format("opening {}", copy.path.string()));
  try {
    const SharedLibrary library(copy.path);
    if (const std::optional<Diagnostic> diagnostic = check_symbols(spec, library, copy.path)) {
      throw LoadError(*diagnostic);
    }
    return library;
  } catch (const SharedLibrary::OpenError& error) {
    throw LoadError(diagnose_open_error(copy.path, error.what()));
  }
}

/// A GPU library can exceed a gigabyte, so only the size and samples of such a file are hashed. The
/// first sample has the linker's build id.
std::uint64_t hash_contents(const fs::path& file) {
  constexpr std::size_t largest_hashed = 256 << 20;
  constexpr std::size_t sample_bytes = 1 << 20;
  constexpr std::uint64_t samples = 32;
  const std::uint64_t bytes = fs::file_size(file);
  if (bytes <= largest_hashed) {
    return hash(read_file(file, largest_hashed));
  }
  std::uint64_t sum = bytes;
  for (std::uint64_t i = 0; i < samples; ++i) {
    sum = hash(read_part(file, (bytes - sample_bytes) * i / (samples - 1), sample_bytes), sum);
  }
  return sum;
}

}  // namespace

LibraryInfo with_fingerprint(LibraryInfo library) {
  try {
    library.build = fmt::format("contents {:016x}", hash_contents(library.path));
  } catch (const std::runtime_error&) {
    library.build = "contents unknown";
  }
  return library;
}

Library load_library(const LibrarySpec& spec, const std::vector<LibraryCopy>& copies,
                     const LoadContext& context) {
  const Location& chosen = copies.front();
  try {
    const SharedLibrary file = open_copy(spec, copies.front(), context);
    LibraryInfo info{.name = spec.name,
                     .path = file.path(),
                     .origin = chosen.origin,
                     .attempts = attempts_for(copies, "")};
    info.attempts.front().path = info.path;
    return {file, chosen, info};
  } catch (const LoadError& error) {
    Diagnostic diagnostic = error.diagnostic();
    diagnostic.attempts = attempts_for(copies, diagnostic.code);
    const auto whole = std::find_if(copies.begin() + 1, copies.end(),
                                    [](const LibraryCopy& copy) { return !copy.file_error; });
    if (whole != copies.end()) {
      diagnostic.fix += fmt::format("; it hides {}, which looks whole", whole->path.string());
    }
    throw LoadError(diagnostic);
  }
}

Library load_target_library(const LibrarySpec& spec, const LoadContext& context,
                            const SearchPreferences& preferences) {
  return load_library(spec, locate_target_library(spec, context, preferences), context);
}

std::optional<Library> load_companion(const LibrarySpec& spec, const Location& user,
                                      const LoadContext& context) {
  const std::vector<LibraryCopy> copies =
      find_copies(spec, context, {.beside = Location{user.path, user.origin, SearchSource::pin}});
  if (copies.empty() || copies.front().source != SearchSource::pin ||
      !copies.front().path.filename().string().starts_with(spec.soname)) {
    return std::nullopt;
  }
  return load_library(spec, copies, context);
}

}  // namespace gpuvet
