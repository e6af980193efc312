#include "runner/candidates.h"

#include <algorithm>

#include <fmt/format.h>

namespace gpuvet {
namespace {

std::vector<Candidate> named_candidates(const RunConfig& config,
                                        const std::vector<CatalogEntry>& catalog) {
  std::vector<std::string> names;
  std::ranges::transform(catalog, std::back_inserter(names), &CatalogEntry::name);
  std::vector<Candidate> candidates;
  for (const std::string& text : config.targets) {
    const TargetSpec target = parse_target(text, names);
    if (std::ranges::count(candidates, target, &Candidate::target) == 0) {
      const CatalogEntry& entry = *std::ranges::find(catalog, target.name, &CatalogEntry::name);
      if (config.sweep_kind() == SweepKind::occupancy && !entry.own_kernels) {
        throw needs_own_kernels(target.name);
      }
      candidates.push_back({target, entry.platform, true, true});
    }
  }
  return candidates;
}

bool can_run_sweep(const CatalogEntry& entry, SweepKind sweep) {
  return sweep == SweepKind::occupancy
             ? entry.own_kernels
             : sweep == SweepKind::gemm || entry.platform != Platform::cpu;
}

}  // namespace

std::vector<Candidate> choose_candidates(const RunConfig& config,
                                         const std::vector<CatalogEntry>& catalog) {
  const std::vector<Candidate> named = named_candidates(config, catalog);
  const auto has_gpu = [&](const CatalogEntry& entry) {
    return !entry.only_when_named &&
           (entry.gpu_present || !config.drivers.pin(entry.platform).empty());
  };
  const bool any_gpu = std::ranges::any_of(catalog, has_gpu);

  std::vector<Candidate> candidates = named;
  for (const CatalogEntry& entry : catalog) {
    if (entry.only_when_named || !can_run_sweep(entry, config.sweep_kind()) ||
        (config.command == Cmd::health && !traits_of(entry.platform).has_vendor_driver()) ||
        std::ranges::count(named, entry.platform, &Candidate::platform) > 0) {
      continue;
    }
    const bool required = required_devices(config.requirements(), entry.platform) > 0 ||
                          (named.empty() && has_gpu(entry));
    if (required || (named.empty() && (config.command == Cmd::doctor || !any_gpu))) {
      // The occupancy sweep runs no BLAS, so gpuvet's own kernels take its role and are required.
      const TargetRole role = config.sweep_kind() == SweepKind::occupancy && required
                                  ? TargetRole::blas
                                  : role_of(entry.is_lt, entry.own_kernels);
      candidates.push_back({{entry.name}, entry.platform, required, false, role});
    }
  }
  return candidates;
}

std::string label_for(const TargetSpec& target, const std::vector<Candidate>& candidates,
                      std::size_t visible_devices, int index) {
  const auto namesakes =
      std::ranges::count(candidates, target.name, [](const Candidate& c) { return c.target.name; });
  const std::string name = namesakes > 1 ? to_string(target) : target.name;
  return visible_devices > 1 ? fmt::format("{}:{}", name, index) : name;
}

}  // namespace gpuvet
