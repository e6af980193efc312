#pragma once

#include "sim/exercise/exercise.h"

namespace gpuvet::sim {

enum class TextDetail { verdict, findings, every_run };

std::string as_text(const ExerciseReport& exercise, TextDetail detail);
std::string as_json(const ExerciseReport& exercise);
std::string as_junit(const ExerciseReport& exercise);

}  // namespace gpuvet::sim
