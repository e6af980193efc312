#include "runner/health/card_choice.h"

#include <algorithm>

#include "results/compare/pairing.h"

namespace gpuvet {
namespace {

using Catalog = std::vector<CatalogEntry>;

/// The health checks need a vendor's driver, and a GEMM to load the card with.
bool can_check_card(const Run& run, const Catalog& catalog) {
  const CatalogEntry& entry = catalog_entry_of(run, catalog);
  return traits_of(entry.platform).has_vendor_driver() && !entry.runs_layers;
}

/// The first run on the same device that is most likely to reach its peak.
const Run& best_on_device(const Run& run, const std::vector<Run>& runs, const Catalog& catalog) {
  return *std::ranges::min_element(runs, {}, [&](const Run& other) {
    const CatalogEntry& entry = catalog_entry_of(other, catalog);
    const bool is_opencl_on_cpu =
        other.device().kind == DeviceKind::cpu && entry.platform != Platform::cpu;
    return std::tuple(!share_device(run, other, catalog), !can_check_card(other, catalog),
                      other.is_custom(), is_opencl_on_cpu, entry.own_kernels, entry.is_lt);
  });
}

}  // namespace

const CatalogEntry& catalog_entry_of(const Run& run, const Catalog& catalog) {
  return *std::ranges::find(catalog, run.target.name, &CatalogEntry::name);
}

std::vector<Run*> runs_to_check(std::vector<Run>& runs, const Catalog& catalog) {
  std::vector<Run*> chosen;
  for (Run& run : runs) {
    if (can_check_card(run, catalog) && &run == &best_on_device(run, runs, catalog)) {
      chosen.push_back(&run);
    }
  }
  return chosen;
}

std::vector<Run*> runs_to_burn(std::vector<Run>& runs, const Catalog& catalog) {
  const auto is_gpu = [](const Run& run) { return run.device().kind != DeviceKind::cpu; };
  const bool has_gpu = std::ranges::any_of(runs, is_gpu);
  std::vector<Run*> chosen;
  for (Run& run : runs) {
    const bool is_default =
        (is_gpu(run) || !has_gpu) &&
        (catalog_entry_of(run, catalog).is_lt || &run == &best_on_device(run, runs, catalog));
    if (run.named || is_default) {
      chosen.push_back(&run);
    }
  }
  return chosen;
}

bool share_device(const Run& first, const Run& second, const Catalog& catalog) {
  if (first.device().kind == DeviceKind::cpu || second.device().kind == DeviceKind::cpu) {
    return first.device().kind == second.device().kind;
  }
  return is_same_card(first, second) ||
         (catalog_entry_of(first, catalog).platform == catalog_entry_of(second, catalog).platform &&
          first.device().index == second.device().index);
}

}  // namespace gpuvet
