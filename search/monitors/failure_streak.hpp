#pragma once

#include "results/reader.hpp"
#include "search/context.hpp"

namespace lamarck::search {

constexpr std::size_t k_alike_failures = 10;

/// Notices when trials fail one after the other with the same status in the same stage.
class FailureStreak {
public:
    /// The listener must outlive the streak.
    FailureStreak(const results::Tally& earlier, SearchContext context);

    /// True for the trial that completes a streak of the search's first trials. A later streak gets a note.
    /// Resuming such a search overrules that, unless others are waiting: then it gets another streak's worth of trials.
    bool is_completed_by(const StoredResult& stored);

private:
    Listener& m_listener;
    std::size_t m_trials;
    std::size_t m_length = 0;
    problems::Status m_status = problems::Status::ok;
    std::optional<std::string> m_stage;
};

} // namespace lamarck::search
