#include "results/exchange/known_rows.hpp"

#include <cmath>
#include <set>

namespace lamarck::results {

KnownRows::KnownRows(const Reader& reader, RevisionKey revision, const problems::Problem& problem) : m_problem(problem)
{
    std::set<SearchKey> imports;
    for (const Search& search : reader.searches(revision)) {
        if (search.kind == SearchKind::import) {
            imports.insert(search.key);
        }
    }
    reader.each_evaluation(revision, [&](Evaluation&& evaluation) {
        if (const auto configuration = problem.space.match(evaluation.asked).configuration) {
            trials.emplace(configuration->digest(), evaluation.trial);
            if (imports.contains(evaluation.search)) {
                m_rows.insert(digest_of_row(*configuration, evaluation.outcome));
            }
        }
        return true;
    });
    m_imported = m_rows.size();
    reader.each_trial(revision, [&](const Trial& trial) {
        if (trial.cost) {
            costs.emplace(trial.key, *trial.cost);
        }
        const bool is_its_row = trial.samples <= 1 && imports.contains(trial.search);
        if (const auto configuration = is_its_row ? std::nullopt : problem.space.match(trial.asked).configuration) {
            const support::Digest exported = digest_of_row(*configuration, {trial.outcome.status, {trial.metrics}});
            if (!m_rows.contains(exported)) {
                m_rows.insert(exported);
            }
        }
    });
}

bool KnownRows::take(const TableRow& row)
{
    const bool is_known = !m_rows.empty() && !m_rows.extract(digest_of_row(row.configuration, row.outcome)).empty();
    m_taken += is_known ? 1 : 0;
    return is_known;
}

support::Digest KnownRows::digest_of_row(const problems::Configuration& configuration,
                                         const problems::Outcome& outcome) const
{
    const support::Digest genes = configuration.digest();
    std::vector<std::uint64_t> words{genes.high, genes.low, static_cast<std::uint64_t>(outcome.status)};
    for (const problems::Metrics& sample : outcome.samples) {
        for (const std::string& name : m_problem.goal.needed_metrics) {
            // The database keeps no NaN or infinity.
            if (const auto metric = sample.find(name); metric != sample.end() && std::isfinite(metric->second)) {
                words.push_back(std::bit_cast<std::uint64_t>(metric->second + 0.0));
            }
        }
    }
    return support::digest_of(std::as_bytes(std::span(words)));
}

} // namespace lamarck::results
