#include <fmt/format.h>

#include "core/json/json_mapping.h"
#include "core/rounding.h"
#include "core/text/text.h"
#include "core/text/text_table.h"
#include "kernels/tool/commands.h"

namespace gpuvet::kernels {
namespace {

/// The occupancy model's results for one launch.
struct LaunchOccupancy {
  LaunchOccupancy(const OccupancyReport& report, const BlockResources& block)
      : refusal(exceeded_limit(report.architecture, block)),
        now(occupancy_of(report.architecture, block)),
        share(static_cast<double>(now.waves) / report.architecture.waves()) {
    if (refusal) {
      return;
    }
    const std::int64_t waves = report.architecture.waves();
    wanted_blocks = report.wanted_percent
                        ? static_cast<int>(divide_up(
                              *report.wanted_percent * waves,
                              std::int64_t{100} * waves_in_block(report.architecture, block)))
                        : now.blocks + 1;
    cap = register_cap(report.architecture, block, wanted_blocks);
  }

  std::optional<std::string> refusal;
  Occupancy now;
  double share;
  int wanted_blocks = 0;  // By default, one more than now.
  std::optional<int> cap;
};

std::string single_launch_text(const OccupancyReport& report) {
  const Architecture& architecture = report.architecture;
  BlockResources block = report.launches.front().block;
  const LaunchOccupancy model(report, block);
  std::string text = fmt::format(
      "{}: {} threads, {} registers per thread, {} bytes of shared memory\n"
      "  blocks per {}: {}\n  occupancy: {:.0f}%, {} of {} {}\n  limited by: {}\n",
      architecture.name, block.threads, block.registers, block.shared_bytes,
      architecture.multiprocessor_name, model.now.blocks, 100 * model.share, model.now.waves,
      architecture.waves(), architecture.waves_name, join(model.now.limited_by, ", "));
  const std::string goal = count_of(model.wanted_blocks, "block");
  if (model.cap) {
    text += fmt::format("  for {}: at most {} registers per thread\n", goal, *model.cap);
  } else if (report.wanted_percent) {
    block.registers = 0;
    text += fmt::format("  for {}: no register cap is enough; the next limit is {}\n", goal,
                        join(occupancy_of(architecture, block).limited_by, ", "));
  }
  return text;
}

std::string kernels_text(const OccupancyReport& report) {
  TextTable table{
      {"kernel", "threads", "regs", "shared", "spilt", "blocks", "occupancy", "cap", "limited by"}};
  for (const auto& [kernel, block, spill_bytes, compiler_waves] : report.launches) {
    const LaunchOccupancy model(report, block);
    table.push_back({kernel, std::to_string(block.threads), std::to_string(block.registers),
                     std::to_string(block.shared_bytes), std::to_string(spill_bytes.value_or(0)),
                     std::to_string(model.now.blocks), fmt::format("{:.0f}%", 100 * model.share),
                     model.cap ? std::to_string(*model.cap) : "-",
                     model.refusal.value_or(join(model.now.limited_by, ", "))});
  }
  return fmt::format(
      "{}, built by {}\n\n{}\nshared, spilt: bytes. blocks: on one multiprocessor.\n"
      "cap: the most registers per thread that allow {}.\n",
      report.architecture.name, report.compiler, align_columns(table),
      report.wanted_percent ? fmt::format("{}% occupancy", *report.wanted_percent)
                            : "one more block");
}

Json launch_json(const OccupancyReport& report, const Launch& launch) {
  const LaunchOccupancy model(report, launch.block);
  Json json = Json::object();
  FieldWriter write(json);
  write.optional("name", launch.kernel);
  write("threads", launch.block.threads);
  write("registers", launch.block.registers);
  write("shared_bytes", launch.block.shared_bytes);
  write.optional("spill_bytes", launch.spill_bytes);
  write("blocks_per_sm", model.now.blocks);
  write("warps_per_sm", model.now.waves);
  write("occupancy", model.share);
  write("limited_by", model.now.limited_by);
  write.optional("refusal", model.refusal);
  if (report.architecture.compiler_reports_waves) {
    write("waves_per_simd", model.now.waves_per_simd);
    write.optional("compiler_waves_per_simd", launch.compiler_waves);
  }
  write("wanted_blocks", model.wanted_blocks);
  write.optional("register_cap", model.cap);
  return json;
}

}  // namespace

std::string to_text(const OccupancyReport& report) {
  return report.compiler.empty() ? single_launch_text(report) : kernels_text(report);
}

std::string to_json(const OccupancyReport& report) {
  Json json{{"architecture", report.architecture.name}};
  if (report.compiler.empty()) {
    json.update(launch_json(report, report.launches.front()));
  } else {
    json["compiler"] = report.compiler;
    for (const Launch& launch : report.launches) {
      json["kernels"].push_back(launch_json(report, launch));
    }
  }
  return to_document(json);
}

}  // namespace gpuvet::kernels
