#pragma once

/// Two small libraries that watch the exercised program from inside each of its processes. Each
/// adds lines to a log in the folder that it was loaded from: a variable might not be passed on.
namespace gpuvet::sim::witness {

inline constexpr const char* crash_library = "libgpuvet_crash_witness.so";
/// A signal, as a letter from 'A' for 0, and a name.
inline constexpr const char* crash_log = "crashes";

inline constexpr const char* linker_library = "libgpuvet_linker_witness.so";
inline constexpr const char* linker_log = "links.log";  // One of these letters, and a name.
inline constexpr char started = 'p';
inline constexpr char sought = 's';
inline constexpr char opened = 'o';
inline constexpr char bound = 'b';

}  // namespace gpuvet::sim::witness
