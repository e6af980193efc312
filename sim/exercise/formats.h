#pragma once

#include "sim/exercise/exercise.h"

namespace gpuvet::sim {

std::string as_text(const Exercise& exercise);
std::string as_json(const Exercise& exercise);
std::string as_junit(const Exercise& exercise);

}  // namespace gpuvet::sim
