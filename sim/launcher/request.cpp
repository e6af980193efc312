#include "sim/launcher/request.h"

#include <nlohmann/json.hpp>

#include "core/text/text.h"

namespace gpuvet::sim {
namespace {

using Json = nlohmann::json;

/// What the flags do to a scenario.
struct Changes {
  Json replaced = Json::object();
  Json appended = Json::object();  // Lists, by field.

  void set(const std::string& word) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) {
      throw UsageError("bad --set '" + word + "': give FIELD=VALUE");
    }
    const std::string text = word.substr(equals + 1);
    const Json value = Json::parse(text, nullptr, false);
    replaced[word.substr(0, equals)] = value.is_discarded() ? Json(text) : value;
  }

  void remove(const std::string& name) {
    appended[name.starts_with("lib") ? "missing_libraries" : "missing_symbols"].push_back(name);
  }

  void spoil(const std::string& word) {
    const Words parts = split(word, ':');
    if (parts.size() != 2) {
      throw UsageError("bad --broken '" + word + "': give LIBRARY:KIND, such as libcuda:empty");
    }
    appended["broken_libraries"].push_back({{"library", parts[0]}, {"as", parts[1]}});
  }

  void fail(const std::string& word) {
    const Words parts = split(word, ':');
    if (parts.size() < 2 || parts.size() > 3 || !parse_integer(parts[1]) ||
        !parse_integer(parts.back())) {
      throw UsageError("bad --fail '" + word + "': give CALL:STATUS[:NTH], such as cuInit:100");
    }
    Json fault{{"call", parts[0]}, {"action", "fail"}, {"status", *parse_integer(parts[1])}};
    if (parts.size() == 3) {
      fault["nth"] = *parse_integer(parts[2]);
    }
    appended["faults"].push_back(fault);
  }

  void apply(Request& request) const {
    if (replaced.empty() && appended.empty()) {
      return;
    }
    ScenarioFile& file = request.file;
    Json scenario = Json::parse(file.text);
    scenario.erase("description");
    scenario.update(replaced);
    for (const auto& [field, entries] : appended.items()) {
      Json& list = scenario.emplace(field, Json::array()).first.value();
      if (list.is_array()) {  // Otherwise the parser says what is wrong.
        list.insert(list.end(), entries.begin(), entries.end());
      }
    }
    file.path = request.scenario_word + " with these flags";
    file.text = scenario.dump(-1, ' ', false, Json::error_handler_t::replace);
    file.scenario = parse_scenario(file.text, file.path.string());
    // A variable holds 128 KiB at most.
    if (file.text.size() < 100'000) {
      request.scenario_word = file.text;
    }
  }
};

void read_words(const Words& words, Request& request, Changes& changes) {
  using Word = const std::string&;
  const CommandLine line =
      read_command_line(words, {{"help", false, [&](Word) { request.task = Request::Task::help; }},
                                {"list", false, [&](Word) { request.task = Request::Task::list; }},
                                {"trace", false, [&](Word) { request.traces = true; }},
                                {"set", true, [&](Word word) { changes.set(word); }},
                                {"without", true, [&](Word word) { changes.remove(word); }},
                                {"broken", true, [&](Word word) { changes.spoil(word); }},
                                {"fail", true, [&](Word word) { changes.fail(word); }}});
  if (request.task == Request::Task::list && words.size() > 1) {
    throw UsageError("--list takes no arguments");
  }
  if (request.task != Request::Task::run) {
    return;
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
  request.scenario_word = line.operands[0];
  request.program = line.program;
}

}  // namespace

Request read_request(const Words& words) {
  Request request;
  Changes changes;
  try {
    read_words(words, request, changes);
  } catch (const UsageError& mistake) {
    throw UsageError(std::string(mistake.what()) +
                     "; use gpuvet sim SCENARIO -- PROGRAM..., or --list or --help");
  }
  if (request.task == Request::Task::run) {
    request.file = open_scenario(request.scenario_word);
    if (request.file.path == request.scenario_word) {  // So that a replay works in any folder.
      request.scenario_word = fs::absolute(request.file.path).lexically_normal();
    }
    changes.apply(request);
  }
  return request;
}

}  // namespace gpuvet::sim
