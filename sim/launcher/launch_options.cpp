#include "sim/launcher/launch_options.h"

#include "core/json/json_text.h"
#include "core/text/text.h"

namespace gpuvet::sim {
namespace {

/// The changes that --set, --without, --broken and --fail make to a scenario's JSON.
struct ScenarioEdits {
  Json replaced = Json::object();
  Json appended = Json::object();  // The entries to add to each list field.

  void set(const std::string& argument) {
    const std::size_t equals = argument.find('=');
    if (equals == std::string::npos) {
      throw UsageError("bad --set '" + argument + "': give FIELD=VALUE");
    }
    const std::string text = argument.substr(equals + 1);
    Json& value = replaced[argument.substr(0, equals)];
    try {
      value = parse_json(text);
    } catch (const UsageError&) {
      value = text;  // A string needs no quotes.
    }
  }

  void remove(const std::string& name) {
    appended[name.starts_with("lib") ? "missing_libraries" : "missing_symbols"].push_back(name);
  }

  void corrupt(const std::string& argument) {
    const Strings parts = split(argument, ':');
    if (parts.size() != 2) {
      throw UsageError("bad --broken '" + argument + "': give LIBRARY:KIND, such as libcuda:empty");
    }
    appended["broken_libraries"].push_back({{"library", parts[0]}, {"as", parts[1]}});
  }

  void fail(const std::string& argument) {
    const Strings parts = split(argument, ':');
    if (parts.size() < 2 || parts.size() > 3 || !parse_integer(parts[1]) ||
        !parse_integer(parts.back())) {
      throw UsageError("bad --fail '" + argument + "': give CALL:STATUS[:NTH], such as cuInit:100");
    }
    Json fault{{"call", parts[0]}, {"action", "fail"}, {"status", *parse_integer(parts[1])}};
    if (parts.size() == 3) {
      fault["nth"] = *parse_integer(parts[2]);
    }
    appended["faults"].push_back(fault);
  }

  void apply(LaunchOptions& options) const {
    if (replaced.empty() && appended.empty()) {
      return;
    }
    ScenarioFile& file = options.file;
    Json scenario = parse_json(file.text);
    scenario.erase("description");
    scenario.update(replaced);
    for (const auto& [field, entries] : appended.items()) {
      Json& list = scenario.emplace(field, Json::array()).first.value();
      if (list.is_array()) {  // Otherwise parse_scenario reports the wrong type.
        list.insert(list.end(), entries.begin(), entries.end());
      }
    }
    file.path = options.scenario_argument + " with these flags";
    file.text = to_line(scenario);
    file.scenario = parse_scenario(file.text, file.path.string());
    // The argument goes into an environment variable, which holds at most 128 KiB.
    if (file.text.size() < 100'000) {
      options.scenario_argument = file.text;
    }
  }
};

CommandSyntax sim_syntax(LaunchOptions& options, ScenarioEdits& edits) {
  using Value = const std::string&;
  const FlagGroup general{
      "Options",
      {{"--list", nullptr, "List the scenarios that come with gpuvet",
        [&](Value) { options.list = true; }},
       {"-v,--verbose,--trace", nullptr, "Print the program's calls to the libraries",
        [&](Value) { options.trace = true; }},
       {"-q,--quiet", nullptr, "Print the summary only if there is a leak or misuse",
        [&](Value) { options.quiet = true; }}}};
  const FlagGroup changes{
      "Changes to the scenario (each may be repeated)",
      {{"--without", "NAME", "Remove a function or a library, such as cuInit or libcuda",
        [&](Value value) { edits.remove(value); }},
       {"--broken", "LIBRARY:KIND",
        "Replace a library with a broken file. KIND is empty, text,\nforeign (a 32-bit library) or "
        "unrelated (another library)",
        [&](Value value) { edits.corrupt(value); }},
       {"--fail", "CALL:STATUS[:NTH]", "Make a function return STATUS, always or on its NTH call",
        [&](Value value) { edits.fail(value); }},
       {"--set", "FIELD=VALUE", "Replace a field of the scenario, such as release=12",
        [&](Value value) { edits.set(value); }}}};
  return {
      "Run a program on a simulated GPU stack.",
      R"(gpuvet sim SCENARIO [OPTION...] -- PROGRAM [ARGUMENT...]
       gpuvet sim --list

SCENARIO is a name from --list, the path of a JSON file, or the JSON text itself.)",
      {general, changes},
      R"(The exit status is the program's. Leaks and misuse of the libraries are listed on stderr.

Examples:
  gpuvet sim healthy-nvidia -- gpuvet run
  gpuvet sim healthy-nvidia --fail cuInit:100 -- ./my-server
  gpuvet sim healthy-amd --set speed_gflops=3 -- gpuvet run   # a GPU far slower than its model
  gpuvet sim healthy-amd --set 'faults=[{"call":"gemm","action":"wrong_element"}]' -- gpuvet run)"};
}

LaunchOptions parse_flags(const Strings& arguments, ScenarioEdits& edits) {
  LaunchOptions options;
  const CommandLine line = parse_command_line(arguments, sim_syntax(options, edits));
  options.help = line.help;
  if (!line.help.empty() || (options.list && arguments.size() == 1)) {
    return options;
  }
  if (options.list) {
    throw UsageError("--list takes no arguments");
  }
  if (line.operands.empty()) {
    throw UsageError("no scenario given");
  }
  if (line.operands.size() > 1) {
    throw UsageError("expected -- before '" + line.operands[1] + "'");
  }
  if (line.program.empty()) {
    throw UsageError("no program given");
  }
  options.scenario_argument = line.operands[0];
  options.program = line.program;
  return options;
}

}  // namespace

LaunchOptions parse_launch_options(const Strings& arguments) {
  LaunchOptions options;
  ScenarioEdits edits;
  try {
    options = parse_flags(arguments, edits);
  } catch (const UsageError& error) {
    throw UsageError(std::string(error.what()) +
                     "; use gpuvet sim SCENARIO -- PROGRAM..., or --list or --help");
  }
  if (!options.program.empty()) {
    options.file = open_scenario(options.scenario_argument);
    if (options.file.path == options.scenario_argument) {  // A replay must work in any folder.
      options.scenario_argument = fs::absolute(options.file.path).lexically_normal();
    }
    edits.apply(options);
  }
  return options;
}

}  // namespace gpuvet::sim
