#include "runner/survey/candidates.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/lists.h"
#include "results/sequences.h"

namespace gpuvet {
namespace {

bool can_run_sweep(const CatalogEntry& entry, SweepKind sweep) {
  return sweep == SweepKind::occupancy
             ? entry.own_kernels
             : sweep == SweepKind::gemm || entry.platform != Platform::cpu;
}

/// The work that was asked for, if a target that runs only layers cannot do it. Otherwise empty.
std::string work_beyond_layers(const RunConfig& config) {
  return config.command == Cmd::health            ? "gpuvet health"
         : config.command == Cmd::burn            ? "gpuvet burn"
         : config.sweep_kind() != SweepKind::gemm ? "--sweep " + config.sweep
                                                  : "";
}

class CandidateList {
 public:
  CandidateList(const RunConfig& config, const std::vector<CatalogEntry>& catalog,
                const FindMembers& find_members)
      : config_(config), catalog_(catalog), find_members_(find_members) {}

  std::vector<Candidate> choose() && {
    const std::vector<std::string> names = transformed(catalog_, &CatalogEntry::name);
    for (const std::string& text : config_.targets) {
      append_new(named_, resolve_alias(parse_target(text, names)));
    }
    std::ranges::for_each(named_, [this](const TargetSpec& target) { add_named(target); });
    add_defaults();
    for (const CatalogEntry& entry : catalog_) {
      if (entry.is_family && entry.runs_layers && config_.command == Cmd::doctor &&
          named_.empty()) {
        add_members({entry.name}, false);
      }
    }
    add_only_targets();
    return std::move(candidates_);
  }

 private:
  const CatalogEntry* entry_of(const std::string& name) const {
    const auto entry = std::ranges::find(catalog_, name, &CatalogEntry::name);
    return entry == catalog_.end() ? nullptr : &*entry;
  }

  /// Replaces `python` or `torch` by the target for this machine's platform.
  TargetSpec resolve_alias(const TargetSpec& target) const {
    const CatalogEntry& entry = *entry_of(target.name);
    if (!entry.is_family || !entry.runs_in_python) {
      return target;
    }
    const auto [members, diagnostic] = find_members_(target);
    if (diagnostic) {
      throw Error(ExitCode::unavailable, explain(to_string(target), *diagnostic));
    }
    return {members.front().name, target.pin};
  }

  bool is_required(Platform platform) const {
    return required_devices(config_.requirements(), platform) > 0;
  }

  bool is_pinned(Platform platform) const { return !config_.drivers.pin(platform).empty(); }

  /// True for Vulkan and SYCL, where a requirement or a pin can only be meant for ggml.
  bool has_only_layers(Platform platform) const {
    return std::ranges::all_of(catalog_, [&](const CatalogEntry& entry) {
      return entry.platform != platform || entry.runs_layers;
    });
  }

  /// Returns false, or throws UsageError, if the command needs more than layers.
  bool can_use_layers(const std::string& target) const {
    const std::string work = work_beyond_layers(config_);
    if (!work.empty() && !config_.if_available) {
      throw UsageError(
          fmt::format("{} runs only ggml's layers, so it cannot be used for `{}`; use a BLAS or a "
                      "tile-* target",
                      target, work));
    }
    return work.empty();
  }

  void add_named(const TargetSpec& target) {
    const CatalogEntry& entry = *entry_of(target.name);
    if (config_.sweep_kind() == SweepKind::occupancy && !entry.own_kernels) {
      throw needs_own_kernels(target.name);
    }
    if (entry.runs_layers && !can_use_layers(target.name)) {
      return;
    }
    if (entry.is_family) {
      return add_members(target, true);
    }
    candidates_.push_back({.target = target,
                           .platform = entry.platform,
                           .required = true,
                           .named = true,
                           .runs_layers = entry.runs_layers,
                           .ggml_role = entry.ggml_role,
                           .runs_in_python = entry.runs_in_python});
  }

  /// True if a named family must work on the platform even though its install lacks the backend.
  bool needs_backend_for(Platform platform) const {
    return platform != Platform::cpu && (is_required(platform) || is_pinned(platform)) &&
           std::ranges::none_of(named_, [&](const TargetSpec& target) {
             return entry_of(target.name)->platform == platform;
           });
  }

  Candidate member_named(const TargetSpec& target, bool is_asked, bool is_disabled) const {
    Candidate member{target, Platform::cpu, false, false, TargetRole::family_member, true};
    if (const CatalogEntry* const entry = entry_of(target.name)) {
      member.platform = entry->platform;
      member.ggml_role = entry->ggml_role;
      member.gpu_present = entry->gpu_present;
      member.required = (is_asked || has_only_layers(entry->platform)) &&
                        (is_required(entry->platform) || is_pinned(entry->platform));
    } else {
      member.ggml_role = GgmlRole::gpu;
      member.refusal = {diagnostic_code::unsupported_backend,
                        "llama.cpp would use this backend, but gpuvet cannot test it",
                        "to test the install's other backends, name each, as in --target " +
                            to_string(TargetSpec{"ggml-cpu", target.pin})};
    }
    member.is_informational = !is_asked && !member.required;
    member.is_disabled = is_disabled && !member.required;
    return member;
  }

  void add_members(const TargetSpec& family, bool is_asked) {
    auto [installed, diagnostic] = find_members_(family);
    if (diagnostic) {
      candidates_.push_back({.target = family,
                             .platform = Platform::cpu,
                             .required = is_asked,
                             .named = is_asked,
                             .is_informational = !is_asked,
                             .refusal = diagnostic});
      return;
    }
    for (const CatalogEntry& entry : catalog_) {
      if (is_asked && entry.runs_layers && needs_backend_for(entry.platform) &&
          std::ranges::count(installed, entry.name, &FamilyMember::name) == 0) {
        installed.push_back({entry.name});
      }
    }
    std::vector<Candidate> members;
    for (const FamilyMember& member : installed) {
      if (const TargetSpec target{member.name, family.pin};
          std::ranges::count(named_, target) == 0) {
        members.push_back(member_named(target, is_asked, member.is_disabled));
      }
    }
    // `ab` and `bisect` take the first, which must be the one that a pinned driver affects.
    std::stable_partition(members.begin(), members.end(), std::mem_fn(&Candidate::required));
    append_all(candidates_, members);
  }

  void add_defaults() {
    const auto has_gpu = [&](const CatalogEntry& entry) {
      return (entry.gpu_present && !entry.runs_layers) ||
             (is_pinned(entry.platform) &&
              (!entry.runs_layers || work_beyond_layers(config_).empty()));
    };
    const bool any_gpu = std::ranges::any_of(catalog_, has_gpu);
    const std::vector<Platform> covered = transformed(candidates_, &Candidate::platform);
    for (const CatalogEntry& entry : catalog_) {
      if (entry.only_when_named || !can_run_sweep(entry, config_.sweep_kind()) ||
          (config_.command == Cmd::health && !traits_of(entry.platform).has_vendor_driver()) ||
          std::ranges::count(covered, entry.platform) > 0) {
        continue;
      }
      const bool required = is_required(entry.platform) || (named_.empty() && has_gpu(entry));
      if (required || (named_.empty() && (config_.command == Cmd::doctor || !any_gpu))) {
        // The occupancy sweep runs no BLAS, so gpuvet's own kernels take its role and are required.
        const TargetRole role = config_.sweep_kind() == SweepKind::occupancy && required
                                    ? TargetRole::blas
                                    : role_of(entry.is_lt, entry.own_kernels);
        candidates_.push_back({{entry.name}, entry.platform, required, false, role});
      }
    }
  }

  /// Adds the only target of a required or pinned platform, from any install that was named.
  void add_only_targets() {
    // `doctor` examines a pinned driver itself, and check_comparable() sees that a side uses it.
    const bool follows_pins = !is_in(config_.command, Cmd::doctor | Cmd::ab | Cmd::bisect);
    const auto sibling = std::ranges::find_if(
        named_, [this](const TargetSpec& target) { return entry_of(target.name)->runs_layers; });
    for (const CatalogEntry& entry : catalog_) {
      if (has_only_layers(entry.platform) &&
          (is_required(entry.platform) || (follows_pins && is_pinned(entry.platform))) &&
          std::ranges::count(candidates_, entry.platform, &Candidate::platform) == 0 &&
          can_use_layers(fmt::format("{}, the only target for {},", entry.name,
                                     is_required(entry.platform)
                                         ? fmt::format("--require {}", name_of(entry.platform))
                                         : pin_flag(entry.platform)))) {
        candidates_.push_back({.target = {entry.name, sibling == named_.end() ? "" : sibling->pin},
                               .platform = entry.platform,
                               .required = true,
                               .runs_layers = true,
                               .ggml_role = entry.ggml_role});
      }
    }
  }

  const RunConfig& config_;
  const std::vector<CatalogEntry>& catalog_;
  const FindMembers& find_members_;
  std::vector<TargetSpec> named_;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<Candidate> choose_candidates(const RunConfig& config,
                                         const std::vector<CatalogEntry>& catalog,
                                         const FindMembers& find_members) {
  return CandidateList(config, catalog, find_members).choose();
}

std::string label_for(const TargetSpec& target, const std::vector<Candidate>& candidates,
                      std::size_t visible_devices, int index) {
  const auto namesakes =
      std::ranges::count(candidates, target.name, [](const Candidate& c) { return c.target.name; });
  const std::string name = namesakes > 1 ? to_string(target) : target.name;
  return visible_devices > 1 ? fmt::format("{}:{}", name, index) : name;
}

}  // namespace gpuvet
