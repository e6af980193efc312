#pragma once

#include "loaders/api/target.h"

namespace gpuvet {

Target clblast_target();

}  // namespace gpuvet
