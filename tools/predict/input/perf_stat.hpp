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

/// The column key that read_perf_stat() gives an event which has this key under another of its names: `cycles` for
/// `cpu_cycles`. The count of one kind of core has no such name.
std::string plain_event_key(const std::string& key);

} // namespace lamarck::tools::predict
