#pragma once

// What the columns of a shapes file mean.

#include <optional>
#include <string>
#include <string_view>

namespace gpuvet {

/// In lower case, with only its ASCII letters and digits.
std::string plain_word(std::string_view text);

/// The usual name of a column that bears on the work, such as "transa" for "A transposed".
std::optional<std::string> work_column(std::string_view name);

/// True if the name shows that the column only describes a row, as "Layer name" and "time_ms" do.
bool is_descriptive_column(std::string_view name);

}  // namespace gpuvet
