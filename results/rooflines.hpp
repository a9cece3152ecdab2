#pragma once

#include "results/writer.hpp"

namespace lamarck::results {

struct Ceiling {
    double per_second = 0; ///< Flops or bytes.
    std::string method;    ///< How it was found, as a text for the user.

    bool operator==(const Ceiling&) const = default;
};

/// What `lamarck roofline` leaves with a revision, so that a report has nothing to measure.
struct RooflineSetup {
    std::optional<Ceiling> peak;
    std::optional<Ceiling> bandwidth;

    /// Expressions over a trial's metrics and options.
    std::string flops = "flops";
    std::string bytes = "bytes";
    std::string time = "time";

    bool operator==(const RooflineSetup&) const = default;
};

/// The revision's own, or else the default expressions under the ceilings of another revision of its platform, if any.
RooflineSetup roofline_setup(const Reader& reader, const Revision& revision);

/// It must have both ceilings.
void store_roofline_setup(Writer& writer, RevisionKey revision, const RooflineSetup& setup);

} // namespace lamarck::results
