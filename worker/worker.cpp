#include "worker/worker.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/os/child_process.h"
#include "core/os/host.h"
#include "core/text/text.h"
#include "loaders/api/errors.h"
#include "model/config/flags.h"
#include "worker/registry.h"

namespace gpuvet {
namespace {

/// A cold cuBLASLt takes about 2,000 major page faults, and a container's image may be fetched over
/// the network as it is read.
constexpr double open_library_seconds = 300;
/// Eight cold GPUs are slow to start, and any call may be the one that compiles a kernel.
constexpr double call_seconds = 120;
/// Far below any working device, so that only a hang misses a deadline.
constexpr double slowest_cpu_flops = 1e8;
constexpr double slowest_gpu_flops = 1e10;

/// Kernels load lazily, so only a real product shows that the library has some for the device.
void run_trial_gemm(const GemmContext& engine, const std::optional<Diagnostic>& suspicion) {
  constexpr std::int64_t size = 16;
  const auto matrix = [&] {
    return engine.device().allocate_zeroed(size * size * sizeof(float), engine.stream());
  };
  std::vector<Buffer> matrices;
  const ScopedWait wait(engine.stream());
  std::generate_n(std::back_inserter(matrices), 3, matrix);
  // On RDNA, hipBLASLt has no f32.
  for (const DType dtype : {DType::f32, DType::f16}) {
    try {
      engine.gemm().enqueue(with_storage({.dtype = dtype, .shape = {size, size, size}}),
                            {matrices[0], matrices[1], matrices[2]});
      engine.stream().synchronize();
      return;
    } catch (const Unsupported&) {
      continue;
    }
  }
  throw LoadError(suspicion.value_or(
      Diagnostic{diagnostic_code::init_failed, "the library declines a plain GEMM in f32 and f16",
                 "reinstall it, in a release that supports this GPU"}));
}

LoadError failed_start(const VendorError& error) {
  return LoadError({diagnostic_code::init_failed, error.what(), "look in the kernel log"});
}

/// Precondition: there is no other thread, because this may set a variable.
Environment environment_for(const DriverSettings& drivers) {
  if (drivers.module_loading) {
    set_variable(module_loading_variable, to_upper(name_of(*drivers.module_loading)));
  }
  return current_environment();
}

}  // namespace

Worker::Worker(WorkerTask task, Descriptor channel)
    : task_(std::move(task)),
      target_(target_named(task_.target.name)),
      channel_(std::move(channel)),
      context_{environment_for(config().drivers),
               task_.target.pin,
               config().drivers,
               [this](LoadStep step, const std::string& what) { announce(step, what); },
               [this](const Diagnostic& problem) { send(message::CrashHint{problem}); },
               [this](const KernelRecord& kernel) { report_kernel(kernel); },
               target_.is_lt},
      loader_(target_, context_),
      slowest_flops_per_second_(slowest_cpu_flops) {
  if (!config().call_log.empty()) {
    observer_.log_to(config().call_log,
                     task_.api.empty() ? "target-" + target_.name : "library-" + task_.api);
  }
}

void Worker::load_pins() {
  for (const LibrarySpec& driver : driver_specs()) {
    if (!config().drivers.pin(*driver.driver_of).empty()) {
      pins_.emplace_back(driver, context_);
    }
  }
}

std::vector<DeviceStack> Worker::load() {
  std::vector<DeviceStack> visible;
  try {
    const Backend& backend = loader_.backend();
    announce(LoadStep::initialise, "describing the devices");
    visible = describe_device_stacks(target_, backend, context_);
  } catch (const VendorError& error) {
    throw failed_start(error);
  }
  if (descriptor_of(target_.platform).uses_vendor_drivers) {
    for (DeviceStack& device_stack : visible) {
      std::ranges::transform(pins_, std::back_inserter(device_stack.stack.libraries),
                             &PinnedDriver::info);
    }
  }
  send(message::Loaded{visible});
  DeviceChoice choice = choose_devices(visible, config().device_selector(),
                                       required_devices(config().requirements(), target_.platform));
  const bool takes_all = config().device == "all";
  if (takes_all || (choice.problem && !is_supervised())) {
    look_for_unlisted_gpus(visible);
  }
  if (choice.problem) {
    const bool names_unlisted = !takes_all && std::ranges::any_of(unlisted_gpus_, [&](int index) {
      return config().device_selector().matches({.index = index});
    });
    throw LoadError(names_unlisted ? unlisted_problem_ : *choice.problem);
  }
  found_device_ = true;
  if (!is_supervised()) {
    leave_out_optional_devices(choice.device_stacks, visible);
  }
  return std::move(choice.device_stacks);
}

void Worker::look_for_unlisted_gpus(const std::vector<DeviceStack>& visible) {
  const DeviceNodes& nodes = descriptor_of(target_.platform).device_nodes;
  if (nodes.find_unlisted == nullptr) {
    return;
  }
  announce(LoadStep::initialise, "opening the GPUs' device nodes");
  const std::vector<std::string> unlisted = nodes.find_unlisted(context_, visible);
  unlisted_problem_ = describe_unlisted(unlisted, visible);
  unlisted_gpus_.resize(unlisted.size());
  std::iota(unlisted_gpus_.begin(), unlisted_gpus_.end(), static_cast<int>(visible.size()));
}

std::vector<int> Worker::take_unlisted_gpus() {
  return std::exchange(unlisted_gpus_, {});
}

// Under a supervisor, the survey does this.
void Worker::leave_out_optional_devices(std::vector<DeviceStack>& chosen,
                                        const std::vector<DeviceStack>& visible) {
  const std::size_t needed =
      std::max<std::size_t>(required_devices(config().requirements(), target_.platform),
                            config().if_available && !has_gpu_nodes(target_, context_) ? 0 : 1);
  std::optional<Diagnostic> reason;
  std::erase_if(chosen, [&](const DeviceStack& device_stack) {
    if (!is_optional_device(device_stack.device, visible, config().device_selector(), needed)) {
      return false;
    }
    reason = suspect_kernels(device_stack.device);
    return reason && reason->code == diagnostic_code::no_kernels_for_arch &&
           fails_in_another_process(device_stack.device);
  });
  if (reason && chosen.empty()) {
    only_optional_devices_ = true;
    throw LoadError(*reason);
  }
  if (reason && chosen.size() < visible.size()) {
    std::cerr << printable(fmt::format("note: not testing {}\n", reason->cause));
  }
}

std::optional<Diagnostic> Worker::suspect_kernels(const DeviceInfo& device) {
  std::optional<Diagnostic> suspicion = loader_.backend().suspect_kernels(device);
  if (suspicion) {
    suspicion->cause.insert(0, fmt::format("device {} ({}): ", device.index, device.name));
  }
  return suspicion;
}

// rocBLAS aborts when it has no kernels, which a worker with no supervisor could not report.
bool Worker::fails_in_another_process(const DeviceInfo& device) const {
  Command command{{install_prefix() / "bin/gpuvet-probe", "--target=" + to_string(task_.target),
                   fmt::format("--device={}", device.index)}};
  append_all(command.arguments, to_arguments(config(), Replay::always));
  ChildProcess probe(command);
  // Any other death is a finding, which this process goes on to show.
  return probe.wait(Seconds(open_library_seconds + call_seconds)) == ChildProcess::Event::ended &&
         (probe.status().aborted() ||
          probe.status().shell_code() == static_cast<int>(ExitCode::unavailable));
}

std::unique_ptr<GemmContext> Worker::open(const DeviceStack& device_stack) {
  const int index = device_stack.device.index;
  if (!is_supervised()) {
    std::cerr << fmt::format("{}: {} on device {}, {}\n", to_string(task_.target),
                             describe_versions(device_stack.stack), index,
                             printable(describe_device(device_stack)));
  }
  const bool is_real_gpu =
      device_stack.device.kind == DeviceKind::gpu && !device_stack.stack.simulated;
  slowest_flops_per_second_ = is_real_gpu ? slowest_gpu_flops : slowest_cpu_flops;

  const std::string device = fmt::format("device {} ({}): ", index, device_stack.device.name);
  std::optional<Diagnostic> suspicion = suspect_kernels(device_stack.device);
  if (suspicion) {
    if (config().if_available && fails_in_another_process(device_stack.device)) {
      throw LoadError(*suspicion);
    }
    send(message::CrashHint{suspicion, true});
  }
  try {
    announce(LoadStep::initialise, fmt::format("opening device {}", index));
    auto engine = std::make_unique<GemmContext>(loader_.backend(), index);
    // An Lt library that declined everything would otherwise pass, with its GEMM cases skipped.
    // The driver sweep times the start, and has had its probe.
    if (suspicion || task_.run_first_gemm ||
        (target_.is_lt && config().sweep_kind() != SweepKind::driver)) {
      announce(LoadStep::initialise, fmt::format("a first GEMM on device {}", index));
      run_trial_gemm(*engine, suspicion);
    }
    send(message::CrashHint{});
    observer_.announce_to(nullptr);
    in_cases_ = true;
    std::ranges::for_each(pins_, &PinnedDriver::prove);
    return engine;
  } catch (const VendorError& error) {
    if (suspicion) {
      suspicion->details.push_back(std::string("call    ") + error.what());
    }
    throw LoadError(suspicion.value_or(Diagnostic{
        diagnostic_code::init_failed, device + error.what(),
        "check that no other process holds the device, or choose another with --device"}));
  }
}

std::unique_ptr<Monitor> Worker::open_monitor(const DeviceStack& device_stack) {
  return loader_.backend().open_monitor(device_stack.device.index);
}

std::unique_ptr<Operands> Worker::open_operands(const GemmContext& engine,
                                                const DeviceStack& device_stack) const {
  LoadContext context = context_;
  context.set_crash_hint = [](const Diagnostic& /*problem*/) {
  };  // A missing compiler is not fatal here.
  OpenedOperands opened =
      gpuvet::open_operands(engine, target_.platform, device_stack.device.architecture, context);
  if (!opened.fallback_reason.empty()) {
    const std::string note = "inputs were made and outputs checked on the host, which is slower: " +
                             opened.fallback_reason;
    send(message::Note{note});
    if (!is_supervised()) {
      std::cerr << printable(note) << '\n';
    }
  }
  return std::move(opened.operands);
}

void Worker::examine(const VendorApi& api) {
  Examination examination([&](const ApiReport& report) { send(report); });
  try {
    api.examine(target_.own_kernels ? context_.without_pin() : context_, examination);
  } catch (const VendorError& error) {
    throw failed_start(error);
  }
  std::ranges::for_each(pins_, &PinnedDriver::prove);
}

void Worker::announce(LoadStep step, const std::string& what) {
  if (in_cases_) {  // A library that a case loads is that case's business.
    return;
  }
  send(message::Step{what, step == LoadStep::open_library ? open_library_seconds : call_seconds});
  if (is_supervised()) {
    observer_.announce_to([this, what](const std::string& call) {
      send(message::Step{fmt::format("{} ({})", call, what), call_seconds});
    });
  }
}

void Worker::report_kernel(const KernelRecord& kernel) {
  const std::lock_guard lock(reporting_);
  send(kernel);
  for (const std::string& warning : kernel.warnings) {
    if (!is_supervised() && warned_.insert(warning).second) {
      std::cerr << fmt::format("warning: {}\n", warning);
    }
  }
}

std::vector<std::string> Worker::plan(std::vector<std::string> ids) const {
  if (const auto last_done = std::ranges::find(ids, task_.resume_after); last_done != ids.end()) {
    ids.erase(ids.begin(), last_done + 1);
  }
  for (const std::string& id : task_.skip) {
    std::erase(ids, id);
  }
  send(message::Plan{ids});
  return ids;
}

void Worker::begin_case(const std::string& id, double flops) const {
  send(message::Step{id, call_seconds + flops / slowest_flops_per_second_, true});
}

void Worker::begin_step(const std::string& what) const {
  send(message::Step{what, call_seconds});
}

void Worker::announce_release() {
  in_cases_ = false;
  announce(LoadStep::initialise, "releasing the device");
}

void Worker::restart_if_dead(const DeviceContext& engine) const {
  if (is_supervised() && !engine.stream().try_synchronize()) {
    send(message::Restart{});
    std::_Exit(static_cast<int>(ExitCode::finding));  // Releasing a dead context can hang.
  }
}

void Worker::send(const Message& message) const {
  if (is_supervised()) {
    channel_.write_all(encode(message) + '\n');
  }
}

std::string Worker::await_order() const {
  send(message::Ready{});
  return channel_.read_line();
}

void Worker::await_turn() const {
  if (is_supervised()) {
    send(message::WantsTurn{});
    channel_.read_line();
  }
}

ExitCode Worker::report_unusable(const Diagnostic& problem) const {
  send(message::Unusable{problem});
  const Severity severity = severity_of(
      problem,
      {.platform = target_.platform,
       .role = role_of(target_.is_lt, target_.own_kernels),
       .named = !config().if_available,
       .platform_required = !config().drivers.pin(target_.platform).empty() ||
                            has_gpu_nodes(target_, context_) ||
                            required_devices(config().requirements(), target_.platform) > 0,
       .found_device = found_device_,
       .optional_device = only_optional_devices_,
       .must_compile = config().drivers.compiling == Compiling::always});
  const std::string name = to_string(task_.target);
  if (severity == Severity::noted) {
    std::cerr << printable("SKIPPED: " + summarise(name, problem)) << '\n';
    return ExitCode::skipped;
  }
  std::cerr << printable(explain(name, problem)) << '\n';
  return severity == Severity::failed ? ExitCode::finding : ExitCode::unavailable;
}

ExitCode Worker::finish(ExitCode code) {
  loader_.release();
  std::optional<Diagnostic> problem;
  if (const std::vector<std::string> failures = take_failed_releases(); !failures.empty()) {
    problem = {diagnostic_code::release_failed, "while releasing, " + join(failures, "; "),
               "look in the kernel log"};
  }
  if (!problem && !unlisted_gpus_.empty()) {
    return report_unusable(unlisted_problem_);
  }
  send(message::Finished{problem});
  if (is_supervised()) {
    return ExitCode::ok;  // It has the outcomes, and takes any other status for a crash.
  }
  if (problem) {
    std::cerr << printable(fmt::format("{}: {}\n", to_string(task_.target), problem->cause));
  }
  return problem ? ExitCode::finding : code;
}

}  // namespace gpuvet
