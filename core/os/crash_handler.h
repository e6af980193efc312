#pragma once

namespace gpuvet {

/// Has `speak` called when a crash or an abort is about to end the process, which then ends as it
/// would have. `speak` need not be safe in a signal handler: if it blocks, an alarm ends the
/// process.
void set_last_words(void (*speak)());

}  // namespace gpuvet
