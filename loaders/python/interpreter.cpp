#include "loaders/python/interpreter.h"

#include "core/lists.h"
#include "core/os/host.h"
#include "loaders/python/host.h"

namespace gpuvet::python {

Command launcher(const DriverSettings& drivers, const fs::path& environment) {
  std::string program = drivers.python.empty() ? "python3" : drivers.python;
  if (std::error_code ignored; !environment.empty()) {
    program = fs::is_directory(environment, ignored) ? environment / "bin/python" : environment;
  }
  // Unbuffered, so that what a function prints just before a crash is not lost.
  return {{program, "-u", install_prefix() / "share/gpuvet/python/launcher.py"}};
}

void restart_in_interpreter(const Target& target, const LoadContext& context,
                            const std::string& program, const std::vector<std::string>& arguments) {
  if (host != nullptr) {
    return;
  }
  Command command =
      launcher(context.drivers, target.python == PythonRole::framework ? context.pin : "");
  append_all(command.arguments, std::vector<std::string>{"worker", install_prefix(), program});
  append_all(command.arguments, arguments);
  try {
    replace_process(command);
  } catch (const Error& error) {
    throw LoadError({diagnostic_code::not_found, error.what(),
                     "activate your Python environment, or name its interpreter with --python"});
  }
}

}  // namespace gpuvet::python
