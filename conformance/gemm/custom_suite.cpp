#include "conformance/gemm/custom_suite.h"

#include <set>

#include "conformance/gemm/trial_cases.h"
#include "model/problem_id.h"

namespace gpuvet::conformance {
namespace {

struct UsersTrial {
  Trial trial;
  std::string requested;  // The problem as the user gave it, which the trial may vary.
};

class CustomCase : public testing::Test {
 public:
  explicit CustomCase(UsersTrial users) : users_(std::move(users)) {}

  void TestBody() override {
    label_case(users_.trial.problem.dtype, users_.requested);
    expect_trials({users_.trial});
  }

 private:
  UsersTrial users_;
};

}  // namespace

void add_custom_cases(const WorkerTask& task, const std::string& filter) {
  std::vector<UsersTrial> trials;
  std::set<std::string> ids;
  const auto add = [&](const Trial& trial, const GemmProblem& requested) {
    if (ids.insert(id_of(trial)).second) {
      trials.push_back({trial, problem_id(requested)});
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
  if (const std::optional<Trial> trial = parse_trial_id(filter)) {
    add(*trial, trial->problem);
  }
  for (const UsersTrial& users : trials) {
    testing::RegisterTest(std::string(custom_suite).c_str(),
                          id_of(users.trial).substr(custom_suite.size() + 1).c_str(), nullptr,
                          nullptr, __FILE__, __LINE__, [users] { return new CustomCase(users); });
  }
}

}  // namespace gpuvet::conformance
