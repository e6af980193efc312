#pragma once

/// Two small libraries that watch the exercised program from inside each of its processes.
namespace gpuvet::sim::witness {

/// Names the folder of the simulated machine, in which they add lines to their logs.
inline constexpr const char* folder_variable = "GPUVET_WITNESS_FOLDER";

inline constexpr const char* crash_library = "libgpuvet_crash_witness.so";
inline constexpr const char* crash_log = "crashes";  // A signal's two digits, a space and a name.

inline constexpr const char* linker_library = "libgpuvet_linker_witness.so";
inline constexpr const char* linker_log = "links.log";  // One of these letters, and a name.
inline constexpr char started = 'p';
inline constexpr char sought = 's';
inline constexpr char opened = 'o';
inline constexpr char bound = 'b';

}  // namespace gpuvet::sim::witness
