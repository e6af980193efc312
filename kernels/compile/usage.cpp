#include "kernels/compile/usage.h"

#include <algorithm>

#include "core/rounding.h"
#include "core/text/text.h"
#include "kernels/occupancy/architecture.h"

namespace gpuvet::kernels {
namespace {

/// The word after `label`; empty if the line has no such label.
std::string_view word_after(std::string_view line, std::string_view label) {
  const std::size_t at = line.find(label);
  const std::string_view rest = at == line.npos ? "" : line.substr(at + label.size());
  return rest.substr(0, rest.find_first_of(" '\r"));
}

std::optional<std::int64_t> parse_count(std::string_view word) {
  const std::optional<std::int64_t> number = parse_integer(word);
  return number >= 0 && number <= INT32_MAX ? number : std::nullopt;
}

std::optional<std::int64_t> number_before(std::string_view line, std::string_view unit) {
  const std::size_t at = line.find(unit);
  const std::string_view start = at == line.npos ? "" : line.substr(0, at);
  return parse_count(start.substr(start.rfind(' ') + 1));
}

std::vector<Usage> parse_ptxas(std::string_view log) {
  std::vector<Usage> kernels;
  std::string function;  // ptxas also reports the functions that a kernel calls.
  for (const std::string& line : split(log, '\n')) {
    if (const auto entry = word_after(line, "Compiling entry function '"); !entry.empty()) {
      kernels.push_back({std::string(entry)});
    } else if (const auto name = word_after(line, "Function properties for "); !name.empty()) {
      function = name;
    } else if (!kernels.empty() && function == kernels.back().name) {
      Usage& usage = kernels.back();
      for (const auto& [unit, count] : {std::pair{" bytes spill stores", &usage.spill_bytes},
                                        {" registers", &usage.registers},
                                        {" barriers", &usage.barriers},
                                        {" bytes smem", &usage.shared_bytes}}) {
        *count = number_before(line, unit).value_or(*count);
      }
    }
  }
  return kernels;
}

void take_remark(std::string_view line, bool has_one_register_file, Usage& usage) {
  const auto count = [&](std::string_view label) { return parse_count(word_after(line, label)); };
  usage.scalar_registers = count("SGPRs: ").value_or(usage.scalar_registers);
  usage.registers = count(" VGPRs: ").value_or(usage.registers);
  usage.shared_bytes = count("LDS Size [bytes/block]: ").value_or(usage.shared_bytes);
  if (const std::optional<std::int64_t> accumulators = count(" AGPRs: "); accumulators > 0) {
    usage.registers = has_one_register_file ? round_up(usage.registers, 4) + *accumulators
                                            : std::max(usage.registers, *accumulators);
  }
  if (const std::optional<std::int64_t> spilled = count("VGPRs Spill: ")) {
    usage.spill_bytes = 4 * *spilled;
  }
  if (const std::optional<std::int64_t> waves = count("Occupancy [waves/SIMD]: ")) {
    usage.waves_per_simd = waves;
  }
}

std::vector<Usage> parse_remarks(std::string_view log, bool has_one_register_file) {
  std::vector<Usage> kernels;
  for (const std::string& line : split(log, '\n')) {
    if (const auto name = word_after(line, "Function Name: "); !name.empty()) {
      kernels.push_back({std::string(name)});
    } else if (!kernels.empty()) {
      take_remark(line, has_one_register_file, kernels.back());
    }
  }
  // A function that is not a kernel has an occupancy of 0.
  std::erase_if(kernels, [](const Usage& usage) { return usage.waves_per_simd.value_or(0) == 0; });
  return kernels;
}

}  // namespace

std::vector<Usage> parse_usage(std::string_view log, const std::string& architecture) {
  if (std::vector<Usage> kernels = parse_ptxas(log); !kernels.empty()) {
    return kernels;
  }
  const std::optional<Architecture> known = find_architecture(architecture);
  return parse_remarks(log, !known || known->registers_per_thread == 512);
}

}  // namespace gpuvet::kernels
