#include "model/shapes_file/shapes_file.h"

#include "model/problem_id.h"
#include "tests/fuzz/fuzz_target.h"

void gpuvet::fuzz::try_input(std::string_view bytes) {
  std::vector<GemmProblem> problems;
  try {
    problems = parse_shapes_file(bytes);
  } catch (const UsageError&) {
    return;
  }
  require(!problems.empty());
  for (const GemmProblem& problem : problems) {
    require(parse_problem(problem_id(problem)) == problem);
  }
}
