#pragma once

#include "loaders/api/target.h"

namespace gpuvet {

Target eigen_target();

}  // namespace gpuvet
