#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace lamarck::support {
class LineStream;
}

namespace lamarck::tools::diagnose {

/// What two of the sampled events must be named. All others are counters.
constexpr std::string_view k_clock_event = "clock";
constexpr std::string_view k_switch_event = "context_switches";

/// An instruction outside the kernel.
struct Frame {
    std::string module;       ///< The program's or library's file.
    std::uint64_t offset = 0; ///< In that file.
    std::string symbol;       ///< Empty if it is not known.
};

struct Sample {
    std::int64_t process = 0;
    std::int64_t thread = 0;
    double moment = 0;
    std::vector<std::size_t> stack; ///< Positions among the profile's frames, the innermost first.

    /// The seconds that it stands for.
    double in_user = 0;
    double in_kernel = 0;
    double blocked = 0;

    std::string counter; ///< Empty for the clock.
    double count = 0;
};

struct Profile {
    std::vector<Frame> frames;
    std::vector<Sample> samples;
    std::map<std::int64_t, double> preempted; ///< By thread: the seconds for which it could run, but had no CPU.
};

/// Reads `perf script -F pid,tid,time,period,event,ip,sym,dso --show-switch-events --show-mmap-events`, and passes over
/// lines of any other form. Unless the clock `sees_kernel`, the running time between two samples that their period
/// does not explain is taken for the kernel's.
Profile read_profile(support::LineStream& script, bool sees_kernel);

} // namespace lamarck::tools::diagnose
