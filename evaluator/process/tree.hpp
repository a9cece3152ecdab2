#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <sys/types.h>

/// The descendants of this process. It must be a subreaper, so that orphans stay below it whatever session they join.
namespace lamarck::evaluator {

std::vector<pid_t> descendants();
std::vector<pid_t> all_processes();

/// True if the descendants together hold more than `bytes` of memory. Pages that they share count once, and address
/// space that is only reserved, as a JVM does it, does not count.
bool descendants_exceed(std::uint64_t bytes);
bool processes_exceed(const std::vector<pid_t>& processes, std::uint64_t bytes);

/// The memory that several descendants now hold together, counted in the same way, if that is more than `peak`.
/// Otherwise, and for a lone process, whose peak the kernel knows exactly, it is `peak`.
std::uint64_t raise_joint_peak(std::uint64_t peak);

/// Sends SIGTERM if `grace_seconds` is positive, then SIGKILL, and reaps until none is left.
/// Returns the highest ru_maxrss among those that it reaped, in bytes.
/// `resume` gets the stops of traced threads, with the status that `wait` gave.
std::uint64_t end_descendants(double grace_seconds, const std::function<void(pid_t, int)>& resume = {});

} // namespace lamarck::evaluator
