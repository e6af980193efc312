#include "results/report/prometheus/health_gauges.h"

#include "results/health/judge.h"
#include "results/health/tested_cards.h"
#include "results/terminal/health_text.h"

namespace gpuvet::prometheus {
namespace {

std::optional<double> scaled(std::optional<std::int64_t> value, double unit = 1) {
  return value ? std::optional(static_cast<double>(*value) * unit) : std::nullopt;
}

void add_loads(Exposition& out, const Labels& card, const Run& run) {
  for (const LoadRecord& load : run.health.loads) {
    const Labels labels = with(card, {{"problem", load.problem}, {"dtype", load.dtype}});
    out.add("load_calls", "The GEMM calls whose output was checked under load.", labels,
            scaled(load.calls));
    out.add("load_wrong_calls", "The GEMM calls that gave a wrong result under load.", labels,
            scaled(load.wrong_calls));
    if (load.flops_per_second > 0 && load.wrong_calls == 0) {
      out.add("load_flops_per_second", "The median GEMM rate under load.", labels,
              load.flops_per_second);
      out.add("load_peak_ratio", "The rate under load as a share of the model's peak.", labels,
              share_of_peak(run, load));
    }
  }
}

void add_sensors(Exposition& out, const Labels& labels, const HealthRecord& health) {
  std::optional<std::int64_t> temperature;
  std::optional<std::int64_t> power;
  std::vector<double> clocks;
  for (const LoadSample& sample : health.timeline) {
    temperature = std::max(temperature, sample.readings.temperature_celsius);
    power = std::max(power, sample.readings.power_milliwatts);
    if (const std::optional<double> clock = scaled(sample.readings.clock_mhz, 1e6)) {
      clocks.push_back(*clock);
    }
  }
  out.add("load_max_temperature_celsius", "The highest temperature under load.", labels,
          scaled(temperature));
  out.add("load_max_power_watts", "The highest power under load.", labels, scaled(power, 1e-3));
  if (!clocks.empty()) {
    out.add("load_clock_hertz", "The median clock under load.", labels, median(clocks));
  }
}

void add_links(Exposition& out, const Labels& labels, const HealthRecord& health) {
  if (health.copy_bandwidth) {
    out.add("memory_copy_bytes_per_second", "The bytes read and written by a copy within the card.",
            labels, health.copy_bandwidth->bytes_per_second);
  }
  for (const PeerCopy& copy : health.peer_copies) {
    out.add("peer_copy_bytes_per_second", "The rate of a copy to another card.",
            with(labels, {{"peer", std::to_string(copy.to)}}), copy.bytes_per_second);
  }
  if (health.link) {
    out.add("pcie_generation", "The generation of the PCIe link under load.", labels,
            health.link->generation);
    out.add("pcie_lanes", "The width of the PCIe link under load.", labels, health.link->width);
  }
}

void add_counters(Exposition& out, const Labels& labels, const CardState& card) {
  out.add("uncorrectable_ecc_errors", "The driver's count of uncorrectable ECC errors.", labels,
          scaled(card.uncorrectable_ecc_errors));
  out.add("pcie_replays", "The driver's count of PCIe packets that were sent again.", labels,
          scaled(card.pcie_replays));
  out.add("gpu_link_errors", "The driver's count of NVLink or XGMI errors.", labels,
          scaled(card.gpu_link_errors));
}

}  // namespace

void add_health(Exposition& out, const Labels& labels, const ReportEntry& entry) {
  for (const CaseResult& check : health_checks_of(entry.run)) {
    const std::string outcome(health_outcome_name(check));
    out.add("health_check", "Always 1. The labels give a health check and its outcome.",
            with(labels, {{"check", check.id}, {"outcome", outcome}}), 1);
  }
  const RunOfResult* latest = nullptr;
  for (const RunOfResult& source : entry.sources) {
    if (!source.run->health.empty() &&
        (latest == nullptr || latest->result->context.date <= source.result->context.date)) {
      latest = &source;
    }
  }
  if (latest != nullptr) {
    const HealthRecord& health = latest->run->health;
    add_loads(out, labels, *latest->run);
    add_sensors(out, labels, health);
    add_links(out, labels, health);
    add_counters(out, labels, health.card);
  }
}

}  // namespace gpuvet::prometheus
