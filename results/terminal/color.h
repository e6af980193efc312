#pragma once

#include <string>

#include "core/error.h"

namespace gpuvet {

/// What a piece of text means to the reader. Terminals and pages each have a colour for it.
enum class Tone { plain, good, warn, bad };

/// The tone of a verdict.
Tone tone_of(ExitCode code);

/// Wraps the text in a terminal's escape sequences.
std::string colored(const std::string& text, Tone tone);

/// Colours the words that a reader scans a summary for, such as "FAILED".
std::string highlight_keywords(std::string text);

}  // namespace gpuvet
