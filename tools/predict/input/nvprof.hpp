#pragma once

#include "tools/predict/input/measurements.hpp"

namespace lamarck::tools::predict {

/// What a GPU's profiler says of each launch.
class LaunchFigures {
public:
    /// The time is the counter without a name.
    void add(std::string_view kernel, const std::string& counter, double value);

    /// The mean launch of each kernel, by its name without parameters unless it is overloaded.
    std::map<std::string, Run> runs() const;

private:
    std::map<std::pair<std::string, std::string>, std::vector<double>> m_values;
};

/// True if the text has the heading of one of nvprof's tables.
bool looks_like_nvprof(std::string_view text);

/// The mean launch of each kernel, in seconds and bytes. It
/// reads the summaries of times, events and metrics as text or CSV, and traces as CSV; a text may hold several. Copies
/// and API calls are left out. Throws InputError for a malformed line.
std::map<std::string, Run> read_nvprof(std::string_view text, const std::string& source);

} // namespace lamarck::tools::predict
