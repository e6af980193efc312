#include <cstdlib>
#include <iostream>

#include <cxxabi.h>
#include <fmt/format.h>

#include "core/json/json_text.h"
#include "core/lists.h"
#include "core/text/text.h"
#include "kernels/compile/image_provider.h"
#include "kernels/compile/usage.h"
#include "kernels/tool/commands.h"

namespace gpuvet::kernels {
namespace {

constexpr std::size_t max_source_bytes = 16 << 20;

/// Demangles a name and drops its parameters, which would make the table too wide.
std::string readable_name(const std::string& symbol) {
  const std::unique_ptr<char, decltype(&std::free)> text(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      std::free);
  std::string name = text ? text.get() : symbol;
  for (int depth = 0; text && !name.empty() && (depth > 0 || name.back() == ')'); name.pop_back()) {
    depth += name.back() == ')' ? 1 : name.back() == '(' ? -1 : 0;
  }
  return name.starts_with("void ") ? name.substr(5) : name;
}

void add_launches(const std::string& log, std::int64_t threads, std::int64_t dynamic_bytes,
                  OccupancyReport& report) {
  for (const Usage& usage : parse_usage(log, report.architecture.name)) {
    report.launches.push_back({readable_name(usage.name),
                               {threads, usage.registers, usage.shared_bytes + dynamic_bytes,
                                usage.scalar_registers, usage.barriers},
                               usage.spill_bytes,
                               usage.waves_per_simd});
  }
}

/// Adds no kernels if the compiler does not report resource usage.
void add_kernels_of(Toolchain toolchain, const LoadContext& context, OccupancyReport& report) {
  const Architecture& architecture = report.architecture;
  ImageProvider provider(std::move(toolchain), image_settings(context));
  std::vector<std::string> compilers;
  std::vector<std::string> warnings;
  for (const KernelSpec& spec :
       all_kernels(gpu_processor(architecture.platform, architecture.name))) {
    try {
      const auto [image, record] = provider.provide(
          spec, architecture.name, [](const std::string&) { return std::nullopt; });
      add_launches(image.log, spec.threads, 0, report);
      append_new(compilers, image.compiler);
      if (report.launches.empty()) {
        break;
      }
      std::ranges::for_each(record.warnings, [&](const auto& text) { append_new(warnings, text); });
    } catch (const LoadError& error) {
      throw Error(ExitCode::unavailable, explain(architecture.name, error.diagnostic()));
    }
  }
  for (const std::string& warning : warnings) {
    std::cerr << fmt::format("warning: {}\n", warning);
  }
  report.compiler = join(compilers, " and ");
}

void add_own_kernels(const LoadContext& context, OccupancyReport& report) {
  const Platform platform = report.architecture.platform;
  add_kernels_of(Toolchain(platform, context), context, report);
  if (report.launches.empty()) {  // As with the hipRTC of ROCm 5.2.
    add_kernels_of(Toolchain(platform,
                             [&](BuilderKind kind) {
                               return kind == BuilderKind::offline
                                          ? find_offline_builder(platform, context)
                                          : nullptr;
                             }),
                   context, report);
  }
  if (report.launches.empty()) {
    throw Error(ExitCode::unavailable,
                report.compiler + " does not report kernels' resource usage");
  }
}

/// Returns the file's text after the -D definitions. #line makes the compiler's messages name the
/// file.
std::string program_of(const OccupancyRequest& request) {
  std::string text =
      "#if defined(__HIP__) && !defined(__HIPCC_RTC__)\n#include <hip/hip_runtime.h>\n#endif\n";
  for (const std::string& definition : request.definitions) {
    const std::size_t equals = definition.find('=');
    text += fmt::format("#define {} {}\n", definition.substr(0, equals),
                        equals == definition.npos ? "1" : definition.substr(equals + 1));
  }
  std::string name = request.file;
  std::ranges::replace_if(name, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
  return fmt::format("{}#line 1 \"{}\"\n{}\n", text, name,
                     decode_text(read_file(request.file, max_source_bytes)));
}

/// The offline compiler goes first: only it takes host code and the toolkit's headers.
void add_user_kernels(const OccupancyRequest& request, const LoadContext& context,
                      OccupancyReport& report) {
  BuildJob job{.platform = report.architecture.platform,
               .text = program_of(request),
               .architecture = without_features(to_lower(request.architecture)),
               .include_folders = {fs::absolute(request.file).parent_path()}};
  append_all(job.include_folders, request.include_folders);
  Toolchain toolchain(report.architecture.platform, context);
  std::vector<std::string> failures;
  for (const BuilderKind kind : {BuilderKind::offline, BuilderKind::run_time}) {
    const Builder* const builder = report.compiler.empty() ? toolchain.builder(kind) : nullptr;
    try {
      if (builder != nullptr) {
        add_launches(builder->build(job).log, request.threads.value_or(default_block_size),
                     request.shared_bytes.value_or(0), report);
        report.compiler = builder->info().title;
      }
    } catch (const std::runtime_error& error) {
      failures.emplace_back(trim(error.what()));
    }
  }
  if (report.compiler.empty() && failures.empty()) {
    throw Error(ExitCode::unavailable, "there is no compiler: " + join(toolchain.missing(), "; "));
  }
  if (report.launches.empty()) {
    throw UsageError(
        report.compiler.empty()
            ? fmt::format("{} does not compile: {}", request.file.string(), failures.front())
            : fmt::format("{} found no kernel in {}; a template must be instantiated",
                          report.compiler, request.file.string()));
  }
}

void check_request(const OccupancyRequest& request) {
  if (!request.file.empty() && request.registers) {
    throw UsageError("--regs cannot be used with a file: the compiler reports its registers");
  }
  if (request.file.empty() && !(request.definitions.empty() && request.include_folders.empty())) {
    throw UsageError("-D and -I need a file to compile");
  }
  if (request.file.empty() && !request.threads && (request.registers || request.shared_bytes)) {
    throw UsageError("give --threads too");
  }
  if (request.wanted_percent && (request.wanted_percent < 1 || request.wanted_percent > 100)) {
    throw UsageError("--want takes a percentage from 1 to 100");
  }
}

}  // namespace

ExitCode report_occupancy(const OccupancyRequest& request, const LoadContext& context) {
  check_request(request);
  OccupancyReport report{.architecture = parse_architecture(request.architecture),
                         .wanted_percent = request.wanted_percent};
  if (request.threads) {
    const BlockResources block{*request.threads, request.registers.value_or(0),
                               request.shared_bytes.value_or(0)};
    if (const std::optional<std::string> limit = exceeded_limit(report.architecture, block)) {
      throw UsageError("the launch does not fit: " + *limit);
    }
    report.launches.assign(request.file.empty() ? 1 : 0, {.block = block});
  }
  if (!request.file.empty()) {
    add_user_kernels(request, context, report);
  } else if (!request.threads) {
    add_own_kernels(context, report);
  }
  std::cout << printable(request.json ? to_json(report) : to_text(report)) << std::flush;
  for (const Launch& launch : report.launches) {
    if (const std::optional<std::string> limit =
            exceeded_limit(report.architecture, launch.block)) {
      throw UsageError(fmt::format("{} does not fit: {}", launch.kernel, *limit));
    }
  }
  return ExitCode::ok;
}

}  // namespace gpuvet::kernels
