#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gpuvet {

enum class ExitCode {
  ok = 0,
  finding = 1,
  usage = 2,
  unavailable = 3,
  incomplete = 4,
  skipped = 77,  // Used only by a worker that CTest runs.
};

/// An error that ends the program with a message and a particular exit code.
class Error : public std::runtime_error {
 public:
  Error(ExitCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ExitCode code() const { return code_; }

 private:
  ExitCode code_;
};

/// A bad flag, variable or file: something that the user can fix.
class UsageError : public Error {
 public:
  explicit UsageError(const std::string& message) : Error(ExitCode::usage, message) {}
};

/// Runs a program's body, and turns an exception into one line on stderr and an exit code.
int run_main(std::string_view program, const std::function<ExitCode()>& body) noexcept;

}  // namespace gpuvet
