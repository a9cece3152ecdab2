#pragma once

#include "tools/predict/input/measurements.hpp"

namespace lamarck::tools::predict {

struct PerfRun {
    std::string command; ///< Only the default format names it.
    Run run;             ///< In seconds and watts. Counters of time are in nanoseconds.
};

/// True if the text has one of the lines by which `perf stat` is known. Output of -x may have none.
bool looks_like_perf_stat(std::string_view text);

/// Reads one or more outputs of `perf stat`, in the default format or that of -x or -j, under any locale. The counts of
/// intervals, of single CPUs and of the kinds of core are added up. Events that were not counted are left out, and so
/// is the measured program's own output. Throws InputError for a malformed line.
std::vector<PerfRun> read_perf_stat(std::string_view text, const std::string& source);

} // namespace lamarck::tools::predict
