#pragma once

#include "search/dispatch/dispatcher.hpp"

namespace lamarck::search {

/// What the steps after the last proposal work with. Each of them throws Stopped if the search is broken off.
struct Confirmation {
    Study& study;
    Dispatcher& dispatcher;
    const results::Reader& reader;
    const problems::Problem& problem;
    problems::Protocol protocol;
    double correction = 1; ///< What turns a cost that is measured now into a ranked one.

    /// What the search's fixed parameters leave of the problem's.
    const problems::Space& space() const { return study.tuner().space(); }
};

} // namespace lamarck::search
