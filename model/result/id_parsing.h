#pragma once

// Every fact that is read out of the id of a case or measurement, for the stored results that have
// no field for it. Give a new fact a field instead of adding to this file. Measurement's
// is_plain_gemm() and is_roof() are defined here too.

#include "model/result/result.h"

namespace gpuvet {

/// True for the id of a measurement, and false for that of a conformance case.
bool is_measurement_id(std::string_view id);

/// Such as "bf16". Empty if the id names no data type.
std::string dtype_in_id(const std::string& id);

/// The sweep that a run's measurements belong to, such as "gemm" or "driver".
std::string sweep_in_ids(const Run& run);

/// True if `probe` has a usable time for `roof`, which is a data type's name or "memory".
bool measures_roof(const Measurement& probe, std::string_view roof);

/// Such as "64x64x64", "64x1x64 TN" or "8x8x8 row NT batch4".
std::string shape_label(const Measurement& gemm);

/// True if the case, or the one it was shrunk to, has alpha = 0, a size of 0 or an offset past
/// 2^31.
bool is_corner_case(const CaseResult& check);

}  // namespace gpuvet
