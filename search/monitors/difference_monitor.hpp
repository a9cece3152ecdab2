#pragma once

#include "search/context.hpp"

namespace lamarck::search {

struct DifferenceOptions {
    std::size_t fewest_compared = 5; ///< From this many compared trials on,
    double nearly_all = 0.9;         ///< the search stops if this share differs.
    std::size_t most_places = 100;   ///< That are remembered.
    double most_tolerated = 1e-3;    ///< A larger relative tolerance would let wrong results pass.
};

/// Gathers the places where candidates differ from the baseline.
class DifferenceMonitor {
public:
    /// A search that `is_resumed` has been told to go on. Both references must outlive the monitor.
    DifferenceMonitor(const problems::Problem& problem, bool is_resumed, Listener& listener)
        : m_problem(problem), m_is_resumed(is_resumed), m_listener(listener)
    {
    }

    /// True if so many have differed by now that the comparison is the likelier fault.
    bool count(const StoredResult& stored);

    /// Tells the listener the places, with what to paste to allow them. Nothing if there are none.
    void report() const;

private:
    std::string remedy() const;

    DifferenceOptions m_options;
    const problems::Problem& m_problem;
    bool m_is_resumed;
    Listener& m_listener;
    std::size_t m_compared = 0;
    std::size_t m_different = 0;
    std::vector<std::pair<problems::OutputDifference, std::size_t>> m_places; ///< With the number of trials.
};

} // namespace lamarck::search
