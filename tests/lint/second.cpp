// Deliberate mistakes in a unit's second source: for each group of checks, and for those that look
// only at the main file or at the preprocessor. Repeating first.cpp's includes is no mistake.

// clang-format off
#include <string>
#include <vector>
#include <vector>  // planted: readability-duplicate-include
// clang-format on

namespace gpuvet::canary {

using std::vector;         // planted: misc-unused-using-decls
namespace standard = std;  // planted: misc-unused-alias-decls

std::size_t copied(std::string text) {  // planted: performance-unnecessary-value-param
  return text.size();
}

bool is_empty(const std::string& text) {
  return text.size() == 0;  // planted: readability-container-size-empty
}

double half(int number) {
  int unset;  // planted: cppcoreguidelines-init-variables
  unset = number;
  return 1.5 * (unset / 2);  // planted: bugprone-integer-division
}

}  // namespace gpuvet::canary
