#pragma once

namespace gpuvet {

/// Calls `handler` when the process crashes or aborts, then lets the signal end it as usual.
/// `handler` need not be async-signal-safe: if it blocks, an alarm ends the process.
void set_crash_handler(void (*handler)());

}  // namespace gpuvet
