#include "search/monitors/failure_streak.hpp"

#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::search {
using problems::Status;
namespace {

constexpr std::size_t k_log_bytes = 300;

} // namespace

FailureStreak::FailureStreak(const results::Tally& earlier, SearchContext context)
    : m_listener(context.listener), m_trials(results::total_of(earlier))
{
    if (context.are_others_waiting && !earlier.contains(Status::ok) && m_trials >= k_alike_failures) {
        m_trials = 0;
    } else if (earlier.size() == 1) {
        std::tie(m_status, m_length) = *earlier.begin();
    }
}

bool FailureStreak::is_completed_by(const StoredResult& stored)
{
    const problems::Outcome& outcome = stored.outcome;
    const bool is_alike = outcome.status == m_status && m_stage.value_or(outcome.stage) == outcome.stage;
    m_length = is_alike ? m_length + 1 : 1;
    m_status = outcome.status;
    m_stage = outcome.stage;
    ++m_trials;
    if (outcome.is_ok() || m_length != k_alike_failures) {
        return false;
    }
    if (m_trials > m_length) {
        m_listener.on_note(fmt::format("Warning: the last {} trials all ended as {} in stage {}, the last with: {}. If "
                                       "the cause lies outside the configurations, fix it and tune again with "
                                       "--retry-failed.\n{}",
                                       m_length, name_of(m_status), outcome.stage, outcome.message,
                                       support::trim(support::tail(outcome.log, k_log_bytes))));
    }
    return m_trials == m_length;
}

} // namespace lamarck::search
