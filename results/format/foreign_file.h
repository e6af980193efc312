#pragma once

// Reads the JSON output of other Google Benchmark programs, from any release of that library.

#include <map>
#include <string>
#include <vector>

#include "core/json/json_text.h"
#include "model/result/result.h"

namespace gpuvet {

/// Old releases write `inf` and `nan` in lower case. Respells them as parse_json() expects.
std::string capitalise_non_finite(std::string text);

/// Converts the rows of "benchmarks" as they are parsed.
class ForeignReader {
 public:
  /// A bad row is not reported until take_result(), because the file may turn out to be gpuvet's.
  void add(const Json& row);

  /// Returns one run, with a measurement for each benchmark and a round for each repetition.
  Result take_result(const Json& document);

  struct Row {
    std::string benchmark;
    std::string aggregate;  // Empty for a repetition.
    double nanoseconds = 0;
    double repetitions = 0;
    Outcome outcome = Outcome::passed;
    std::string message;
  };

 private:
  std::vector<std::string> order_;
  std::map<std::string, std::vector<Row>> benchmarks_;
  std::size_t index_ = 0;
  bool simulated_ = false;
  std::string error_;
};

}  // namespace gpuvet
