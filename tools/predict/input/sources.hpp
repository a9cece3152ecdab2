#pragma once

#include "tools/predict/input/measurements.hpp"
#include "tools/predict/input/sheet.hpp"

#include <filesystem>
#include <set>

namespace lamarck::tools::predict {

/// How a file was understood, for the user to check.
struct FileSummary {
    std::string source;
    std::string format;
    std::size_t rows = 0;
    std::string platform; ///< The platform of all its rows, where no column gives it.
    Columns columns{};
    std::size_t counters = 0;
};

/// All that was read.
struct LoadedSources {
    Measurements measurements;
    std::vector<FileSummary> files;
    std::set<std::string> unitless; ///< The platforms whose times are not known to be seconds.
};

struct Source {
    std::filesystem::path path; ///< A file, or a folder of files.
    std::string platform;       ///< Empty if the user has not named it.
};

/// Tells the formats by their content: tables, perf stat, ncu, nvprof, our database. Throws InputError.
LoadedSources read_sources(const std::vector<Source>& sources, const InputHints& hints);

/// Adds tables that belong together. Throws InputError.
void add_sheets(std::vector<Sheet> sheets, const InputHints& hints, LoadedSources& loaded);

/// Adds the working trials of each problem's latest revision on each platform. A configuration is a case, with its
/// metrics and values as counters. Its kernel is the problem, or where few problems were measured on several platforms,
/// the configuration itself. Throws InputError.
void add_databases(const std::vector<Source>& sources, const InputHints& hints, LoadedSources& loaded);

} // namespace lamarck::tools::predict
