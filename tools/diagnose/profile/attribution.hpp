#pragma once

#include "problems/values/value.hpp"
#include "tools/diagnose/readers/region.hpp"
#include "tools/diagnose/readers/samples.hpp"

/// From samples to the loops and routines that they count for.
namespace lamarck::tools::diagnose {

/// The user's own lines that an instruction belongs to: several where routines were inlined, the innermost first.
using LineChain = std::vector<Place>;

struct HotLine {
    std::size_t line = 0;
    double share = 0; ///< Of the run time.
    std::string call; ///< The library routine that the time was spent in; empty for the line's own code.
};

struct HotSpot {
    Region region;
    std::optional<double> share; ///< Of the run time; nothing without samples.
    problems::Assignment metrics;
    std::vector<HotLine> lines;       ///< The few hottest.
    std::vector<std::string> remarks; ///< Of the compiler.
};

struct Attribution {
    std::vector<HotSpot> spots; ///< The hottest first.
    problems::Assignment totals;
    std::size_t ticks = 0; ///< Clock samples in the program's processes.
};

/// A routine's name without its module, namespace or arguments, and without what the compiler has added.
std::string plain_routine_name(std::string_view symbol);

/// The innermost of the regions that hold the line, given that each comes before what it holds.
std::optional<std::size_t> region_at(const std::vector<Region>& regions, const std::string& file, std::size_t line);

/// Time in a library counts for the line that called it. Processes that never run the user's code, such as a launcher,
/// are left out. `chains` has an entry for each frame, and each spot gets a metric for each of the `counters`.
Attribution attribute(const Profile& profile, const std::vector<LineChain>& chains, const std::vector<Region>& regions,
                      const std::vector<std::string>& counters);

} // namespace lamarck::tools::diagnose
