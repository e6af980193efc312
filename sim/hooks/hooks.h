#pragma once

/// Two small libraries are loaded into every process of the exercised program. Each logs to the
/// folder that it was loaded from, because a process might not pass on an environment variable.
namespace gpuvet::sim::hooks {

inline constexpr const char* crash_library = "libgpuvet_crash_hook.so";
/// Each line is the character 'A' + signal number, followed by the program's name.
inline constexpr const char* crash_log = "crashes";

inline constexpr const char* audit_library = "libgpuvet_audit_hook.so";
inline constexpr const char* linker_log = "links.log";  // Each line is a letter below, then a name.
inline constexpr char started = 'p';
inline constexpr char searched = 's';
inline constexpr char opened = 'o';
inline constexpr char bound = 'b';

}  // namespace gpuvet::sim::hooks
