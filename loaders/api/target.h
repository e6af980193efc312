#pragma once

#include <functional>
#include <string>
#include <vector>

#include "loaders/api/device_context.h"
#include "loaders/discovery/library.h"
#include "model/config/selection.h"
#include "model/device/family.h"

namespace gpuvet {

/// What a target that runs in the user's Python interpreter calls.
enum class PythonRole {
  function,   // The user's function, which @FILE:FUNCTION names.
  framework,  // The framework's own product. @PATH names the Python environment.
};

/// What gpuvet knows about a target before loading it.
struct Target {
  std::string name;
  Platform platform = Platform::cpu;  // descriptor_of() sets it for a descriptor's targets.
  /// True if the target runs only when --target names it.
  bool only_when_named = false;
  /// True if it runs gpuvet's kernels. It then has no GEMM library, and its @PATH pins a driver.
  bool own_kernels = false;
  /// True for cuBLASLt and hipBLASLt, which a healthy machine may lack.
  bool is_lt = false;
  /// The libraries that it needs, in load order.
  std::vector<LibrarySpec> libraries;
  /// Prefixes of the environment variables that change its behaviour, which results record.
  std::vector<std::string> variable_prefixes;
  /// Throws LoadError or VendorError. The context must outlive the backend.
  std::function<std::unique_ptr<Backend>(const LoadContext&)> load;
  /// True for ggml's targets, which have Backend::create_layer() and a Gemm with no types.
  bool runs_layers = false;
  /// Set only for a family, such as `ggml`, which stands for all the backends of an install.
  /// Returns them with the one that llama.cpp would use first. It loads nothing. Throws LoadError.
  /// `python` and `torch` are families with one member, which suits this machine's GPU.
  std::function<std::vector<FamilyMember>(const LoadContext&)> find_members;
  std::optional<GgmlRole> ggml_role;  // Set only for a backend of ggml.
  std::optional<PythonRole> python;   // Set only if the target runs in Python.
};

/// True if the kernel shows a GPU of the target's platform, whether or not its driver works.
bool has_gpu_nodes(const Target& target, const LoadContext& context);

/// Returns the backend's device stacks, with the target's environment variables added to each.
std::vector<DeviceStack> describe_device_stacks(const Target& target, const Backend& backend,
                                                const LoadContext& context);

}  // namespace gpuvet
