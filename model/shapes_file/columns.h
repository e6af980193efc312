#pragma once

// What the columns of a shapes file mean.

#include <optional>
#include <string>
#include <string_view>

namespace gpuvet {

/// Converts to lower case, and keeps only ASCII letters and digits.
std::string normalize_word(std::string_view text);

/// Returns the canonical name of a column that holds a GEMM parameter, such as "transa" for
/// "A transposed". Returns nullopt for any other column.
std::optional<std::string> parameter_column(std::string_view name);

/// True if the name shows that the column only describes a row, as "Layer name" and "time_ms" do.
bool is_descriptive_column(std::string_view name);

}  // namespace gpuvet
