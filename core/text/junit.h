#pragma once

#include <string>
#include <vector>

namespace gpuvet::junit {

enum class Status { passed, failed, skipped };

struct TestCase {
  std::string name;
  Status status = Status::passed;
  std::string message;  // Written only for a failure or a skip.
  std::string label;    // A prefix for the one-line summary, such as "known: ".
};

struct TestSuite {
  std::string name;
  std::vector<TestCase> cases;
};

/// Formats a JUnit XML document. Characters that XML cannot hold are replaced.
std::string to_xml(const std::vector<TestSuite>& suites);

}  // namespace gpuvet::junit
