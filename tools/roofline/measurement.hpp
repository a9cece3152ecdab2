#pragma once

#include "tools/roofline/ceilings/probe.hpp"
#include "tools/roofline/roofline.hpp"

namespace lamarck::tools::roofline {

/// What is left open is taken from the database, or else measured.
struct RooflineRequest {
    std::filesystem::path database;
    bool needs_database = false; ///< The user has named it, or results in it. Otherwise it need not exist.
    results::Selector selector;
    std::optional<double> peak;      ///< In flops per second.
    std::optional<double> bandwidth; ///< In bytes per second.
    std::string flops;
    std::string bytes;
    std::string time;
    std::optional<std::size_t> threads; ///< This and the precision ask for a new measurement.
    std::optional<Precision> precision;
    bool measures = false; ///< Even if ceilings are stored, or the results are another machine's.
};

struct RooflineMeasurement {
    Roofline roofline;
    std::string problem; ///< Empty unless the chart shows a problem's results.
    std::vector<std::string> remarks;
};

/// Stores the ceilings and expressions in the database, unless the counts and the time are constants, which describe a
/// run outside it. Throws InputError, and Failure if it would have to measure during a running search.
RooflineMeasurement measure_roofline(const RooflineRequest& request);

} // namespace lamarck::tools::roofline
