#include "conformance/gemm/custom_suite.h"

#include <set>

#include "conformance/gemm/run_tests.h"
#include "model/problem_id.h"

namespace gpuvet::conformance {
namespace {

class CustomCase : public testing::Test {
 public:
  /// `requested` is the problem as the user gave it. `test` may be a variation of it.
  CustomCase(const GemmTestCase& test, const GemmProblem& requested)
      : test_(test), requested_(requested) {}

  void TestBody() override {
    label_case(test_.problem.dtype, problem_id(requested_));
    run_tests({test_});
  }

 private:
  GemmTestCase test_;
  GemmProblem requested_;
};

}  // namespace

void add_custom_cases(const WorkerTask& task, const std::string& filter) {
  std::set<std::string> ids;
  const auto add = [&](const GemmTestCase& test, const GemmProblem& requested) {
    if (const std::string id = id_of(test); ids.insert(id).second) {
      testing::RegisterTest(std::string(custom_suite).c_str(),
                            id.substr(custom_suite.size() + 1).c_str(), nullptr, nullptr, __FILE__,
                            __LINE__, [=] { return new CustomCase(test, requested); });
    }
  };
  for (const std::string& id : task.config.problems) {
    const GemmProblem problem = parse_problem(id);
    add({problem}, problem);
    if (problem.dtype != DType::int8) {
      add({problem, Values::one_product}, problem);
    }
    GemmProblem accumulating = problem;
    accumulating.beta = 1;
    add({accumulating, Values::small_integers, Placement::at_end}, problem);
  }
  if (const std::optional<GemmTestCase> test = parse_test_case_id(filter)) {
    add(*test, test->problem);
  }
}

}  // namespace gpuvet::conformance
