#include "results/format/result_file.h"
#include "tests/fuzz/fuzz_target.h"

void gpuvet::fuzz::try_input(std::string_view bytes) {
  const auto attempt = [&](auto parse, auto... detail) -> std::optional<Result> {
    try {
      return parse(bytes, detail...);
    } catch (const UsageError&) {
      return std::nullopt;
    }
  };
  const std::optional<Result> full = attempt(parse_result, ResultDetail::full);
  require(attempt(parse_result, ResultDetail::times).has_value() == full.has_value());
  require(attempt(parse_result, ResultDetail::outline) || !full);
  attempt(parse_any_result);
}
