#include "conformance/harness/harness.h"

#include "conformance/harness/refusal_tracker.h"
#include "core/hash.h"
#include "model/result/findings.h"

namespace gpuvet::conformance {
namespace {

class RegisteredCase : public testing::Test {
 public:
  explicit RegisteredCase(std::function<void()> body) : body_(std::move(body)) {}

  void TestBody() override { body_(); }

 private:
  std::function<void()> body_;
};

}  // namespace

void register_case(const std::string& id, const std::function<void()>& body) {
  const std::size_t dot = id.find('.');
  testing::RegisterTest(id.substr(0, dot).c_str(), id.substr(dot + 1).c_str(), nullptr, nullptr,
                        __FILE__, __LINE__, [=] { return new RegisteredCase(body); });
}

std::uint64_t case_seed() {
  return hash(session.running.id, session.worker->config().seed);
}

void label_case(DType dtype, const std::string& requested) {
  session.running.dtype = dtype;
  session.running.requested = requested;
  send_in_flight();
}

void send_in_flight(const std::string& replay) {
  const RunningCase& running = session.running;
  session.worker->send(
      message::InFlight{replay, running.gemm_type(), running.requested, running.next_problem});
}

void report(CaseResult result, const std::optional<GemmProblem>& problem) {
  result.id = session.running.id;
  result.outcome = result.finding.empty() ? result.outcome : Outcome::failed;
  waive(result, session.waivers, problem);
  std::optional<CaseResult>& reported = session.running.reported;
  if (reported) {
    const Outcome before = reported->outcome;
    merge_into(*reported, result);
    if (reported->outcome == before) {
      return;
    }
  } else {
    reported = result;
  }
  if (result.outcome == Outcome::failed) {
    FAIL() << result.finding << ": " << result.message;
  }
  if (result.outcome != Outcome::passed) {
    GTEST_SKIP() << name_of(result.outcome) << ": " << result.message;
  }
}

void report_error(const VendorError& error, const std::optional<GemmProblem>& problem) {
  const Failure failure = failure_of(error);
  report({.message = failure.message, .finding = failure.finding, .cause = failure.symptom},
         problem);
}

void skip(SkipReason reason, const std::string& message) {
  report(skipped_case("", reason, message));
}

void advise(const std::string& message) {
  report({.outcome = Outcome::advisory, .message = message});
}

void expect_no_error(const std::function<void()>& action) {
  try {
    action();
  } catch (const Unsupported& refusal) {
    report_refusal(refusal);
  } catch (const VendorError& error) {
    report_error(error);
  }
}

void expect_no_defect(const std::function<Defect()>& check, const char* finding) {
  expect_no_error([&] {
    if (const Defect defect = check()) {
      report({.message = *defect, .finding = finding});
    }
  });
}

Defect check_refused(const std::function<void()>& action) {
  try {
    action();
    return "it was accepted";
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

}  // namespace gpuvet::conformance
