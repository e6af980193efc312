#include "bench/driver/round_trip_workloads.h"
#include "bench/driver/setup_workloads.h"
#include "bench/harness/common_rows.h"
#include "bench/occupancy/probe_workloads.h"
#include "core/lists.h"

namespace gpuvet::bench {
namespace {

Row awaited_row(Measurement description, decltype(Row::prepare) prepare) {
  description.check.id.insert(0, "driver/");
  return {std::move(description), std::move(prepare), Timer::host_clock};
}

std::vector<Row> kernel_rows(const GemmContext& engine, Operands& operands, const Scale& scale,
                             Platform platform) {
  const auto launch = [&engine](Waiting waiting) {
    return [=, &engine](std::uint64_t /*seed*/) { return make_empty_launch(engine, waiting); };
  };
  const auto load = [&engine](const char* name, Image image) {
    return awaited_row({.check = {name}, .cache_mode = "cold"}, [=, &engine](std::uint64_t seed) {
      return make_module_load(engine, image, seed);
    });
  };
  std::vector<Row> rows{
      {{.check = {"driver/empty_launch"}}, launch(Waiting::at_the_end), Timer::events},
      awaited_row({{"launch_latency"}}, launch(Waiting::after_each)),
      copy_row("driver/copy", engine, operands, scale),
      fma_row("driver/fma", engine, scale)};
  if (descriptor_of(platform).loads_images()) {
    rows.push_back(load("load_module", Image::compiled));
  }
  if (descriptor_of(platform).kernels.ptx_too_new_status) {
    rows.push_back(load("load_ptx", Image::ptx));
  }
  return rows;
}

std::vector<Row> memory_rows(const GemmContext& engine, const Scale& scale) {
  const std::int64_t bytes = std::min<std::int64_t>(scale.buffer_bytes, 32 << 20);
  std::vector<Row> rows{awaited_row({{"allocate"}}, [=, &engine](std::uint64_t /*seed*/) {
    return make_allocation(engine, bytes);
  })};
  const auto add = [&](const char* name, Direction direction, HostMemory memory) {
    rows.push_back(awaited_row({.check = {name}, .bytes = bytes}, [=, &engine](std::uint64_t seed) {
      return make_transfer(engine, direction, memory, bytes, seed);
    }));
  };
  add("upload_pageable", Direction::upload, HostMemory::pageable);
  add("upload_pinned", Direction::upload, HostMemory::pinned);
  add("download_pageable", Direction::download, HostMemory::pageable);
  add("download_pinned", Direction::download, HostMemory::pinned);
  return rows;
}

}  // namespace

std::vector<Row> driver_rows(const GemmContext& engine, Operands& operands,
                             const DeviceStack& device_stack, const Target& target,
                             Seconds start_time) {
  const Scale scale = scale_of(engine, device_stack);
  std::vector<Row> rows{awaited_row(
      {.check = {"init"}, .cache_mode = "cold"},
      [=, &engine](std::uint64_t seed) { return make_start(engine, start_time, seed); })};
  rows.back().once_a_process = true;
  if (target.own_kernels) {
    append_all(rows, kernel_rows(engine, operands, scale, target.platform));
  } else if (traits_of(target.platform).has_vendor_driver()) {
    rows.push_back(awaited_row({{"create_handle"}}, [&engine](std::uint64_t seed) {
      return make_handle_creation(engine, seed);
    }));
  }
  if (target.platform != Platform::cpu) {
    append_all(rows, memory_rows(engine, scale));
  }
  rows.push_back(awaited_row({{"gemm_latency"}}, [&engine, &operands](std::uint64_t seed) {
    return make_awaited_gemm(engine, operands, with_storage({.shape = {16, 16, 16}}), seed);
  }));
  const GemmProblem layer{.shape = {scale.gemm_size, 32, scale.gemm_size}};
  rows.push_back(awaited_row(
      {.check = {"linear_layer"},
       .dtype = "f32",
       .shape = to_string(layer.shape),
       .flops = layer.flops()},
      [=, &engine](std::uint64_t seed) { return make_linear_layer(engine, layer.shape, seed); }));
  return rows;
}

}  // namespace gpuvet::bench
