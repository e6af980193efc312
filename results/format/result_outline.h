#pragma once

#include "model/result/result.h"

namespace gpuvet {

/// parse_result without the cases, measurements and samples, in a small part of its time.
Result parse_outline(std::string_view text);

}  // namespace gpuvet
