#include "ga/strategy/history.hpp"

#include "models/summary.hpp"

#include <tuple>

namespace lamarck::ga {
using problems::Configuration;

void Result::scale(double factor)
{
    for (double& cost : costs) {
        cost *= factor;
    }
    lower_bound = lower_bound ? std::optional(*lower_bound * factor) : std::nullopt;
}

std::optional<TrialId> History::find(const Configuration& configuration) const
{
    const auto found = m_ids.find(configuration.digest().low);
    return found == m_ids.end() ? std::nullopt : std::optional(found->second);
}

const Configuration& History::repaired(TrialId trial, const Configuration& asked) const
{
    const auto found = m_repaired.find(trial);
    return found == m_repaired.end() ? asked : found->second;
}

TrialId History::add(const Configuration& configuration, bool is_foreign)
{
    const TrialId trial = next_id();
    m_ids[configuration.digest().low] = trial;
    m_records.push_back({.is_foreign = is_foreign});
    return trial;
}

void History::make_own(TrialId trial)
{
    m_records[trial].is_foreign = false;
    consider(trial);
}

void History::record(TrialId trial, const Configuration& asked, const Result& result)
{
    Record& record = m_records[trial];
    if (result.inherited != asked) {
        m_ids.emplace(result.inherited.digest().low, trial);
        m_repaired.emplace(trial, result.inherited);
    }
    if (!result.is_ok()) {
        record.state = State::failed;
    } else if (record.state == State::pending) {
        record = {models::mean(result.costs), models::median(result.costs), State::ok, record.is_foreign};
    }
    if (record.state == State::failed && m_best == trial) {
        m_best.reset();
        for (TrialId other = 0; other < m_records.size(); ++other) {
            consider(other);
        }
    }
    consider(trial);
}

void History::consider(TrialId trial)
{
    const Record& record = m_records[trial];
    if (record.state == State::ok && !record.is_foreign &&
        (!m_best || std::tie(record.median, trial) < std::tie(m_records[*m_best].median, *m_best))) {
        m_best = trial;
    }
}

} // namespace lamarck::ga
