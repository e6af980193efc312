#include "results/terminal/verbose_text.h"

#include <fmt/format.h>

#include "core/text/text.h"
#include "results/terminal/health_text.h"

namespace gpuvet {

std::string describe_every_check(const Result& result) {
  std::string text;
  for (const Run& run : result.runs) {
    text += fmt::format("\nevery check of {}\n", run.label);
    for (const LibraryInfo& library : run.stack().libraries) {
      text += fmt::format("  {:<14}  {}: {}\n", "library", library.name,
                          library.path.empty() ? "built in" : library.path);
    }
    for (const CaseResult& check : all_checks(run)) {
      text += fmt::format("  {:<14}  {}{}{}\n",
                          check.is_applicable() ? health_outcome_name(check) : "not applicable",
                          check.id, check.message.empty() ? "" : ": ", first_line(check.message));
    }
  }
  return text;
}

std::string describe_every_search(const Result& result) {
  std::string text;
  const auto add = [&](const std::string& name, const Diagnostic& diagnostic) {
    if (diagnostic.code == diagnostic_code::not_found) {
      text += fmt::format("\n{}\n", explain(name, diagnostic));
    }
  };
  for (const ApiReport& api : result.apis) {
    add(api.api, api.diagnostic.value_or(Diagnostic{}));
  }
  for (const UnusableTarget& unusable : result.unusable) {
    add(to_string(unusable.target), unusable.diagnostic);
  }
  return text.empty() ? "" : "\nSearches\n========\n" + text;
}

}  // namespace gpuvet
