#include "model/workload/models/model_options.h"

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"

namespace gpuvet {

std::vector<std::int64_t> parse_token_counts(std::string_view text) {
  constexpr std::int64_t max_tokens = 1 << 24;
  std::vector<std::int64_t> counts;
  for (const std::string& word : split(text, ',')) {
    const std::optional<std::int64_t> count = parse_integer(trim(word));
    // "2,048" is one number with a thousands separator, not 2 and 48.
    if (!count || *count < 1 || *count > max_tokens || trim(word).starts_with('0')) {
      throw UsageError(fmt::format(
          "bad value '{}': give whole numbers from 1 to {}, separated by commas, as in 1,32,2048",
          text, max_tokens));
    }
    append_new(counts, *count);
  }
  constexpr std::size_t max_parts = 32;  // Keeps any model within the limit on rows.
  if (counts.size() > max_parts) {
    throw UsageError(fmt::format("give at most {} numbers", max_parts));
  }
  return counts;
}

ModelOptions model_options_of(const RunConfig& config) {
  return {config.tokens.empty() ? std::vector<std::int64_t>{} : parse_token_counts(config.tokens),
          config.tensor_parallel};
}

void reject_model_options(const ModelOptions& options) {
  if (!options.tokens.empty() || options.tensor_parallel) {
    throw UsageError(
        fmt::format("{} applies only to a model; give its config.json, GGUF file or folder",
                    options.tokens.empty() ? "--tensor-parallel" : "--tokens"));
  }
}

}  // namespace gpuvet
