#pragma once

#include "ga/strategy/transfer_prior.hpp"
#include "knowledge/transfer/aspect_metric.hpp"
#include "knowledge/transfer/source_surrogate.hpp"

namespace lamarck::knowledge {

struct SourceOptions {
    std::size_t most_sources = 32; ///< Of more related problems, those with the nearest aspects are taken.
    std::size_t fewest_trials = 5; ///< A related problem with fewer trials that worked or were cut short is left out.
    double trials_for_half_weight = 10;     ///< A source with this many working trials has half of its full weight.
    std::size_t most_cached_losses = 20000; ///< The cache is emptied when it holds more configurations.
    bool takes_own_proxies = true;          ///< Those of other problems are never taken.
    SourceSurrogateOptions surrogate;
};

/// A sentence for each problem that has too few working trials to be a source.
std::vector<std::string> shortages_of(std::span<const RelatedProblem> related);

/// A related problem that a family's model learns from.
struct Source {
    std::string label;
    Position position;
    std::size_t trials = 0;
    std::size_t shared_parameters = 0;
    double weight = 1; ///< By how much it has measured, whatever its aspects.
    bool is_deterministic = false;
    std::optional<problems::Configuration> winner; ///< Of its search, in the genes of the problem's space.
};

/// The sources of a problem, each with a surrogate in the problem's space. They are the related problems that have
/// enough trials and have varied one of its parameters, and their costs are those of the problem's objective.
class Sources {
public:
    using Losses = ga::TransferPrior::Losses;

    /// The problem must outlive it.
    Sources(const problems::Problem& problem, const Position& position, std::span<const RelatedProblem> related,
            const SourceOptions& options = {});
    Sources(const Sources&) = delete;
    Sources& operator=(const Sources&) = delete;

    /// The nearest by aspects first.
    const std::vector<Source>& all() const { return m_sources; }
    std::size_t size() const { return m_sources.size(); }
    const SourceSurrogate& surrogate(std::size_t source) const { return m_surrogates[source]; }
    const ga::guided::Encoding& encoding() const { return m_encoding; }
    const AspectMetric& metric() const { return m_metric; }

    /// As ga::TransferPrior::losses.
    Losses losses(std::span<const problems::Configuration> configurations) const;

private:
    void add(const RelatedProblem& related, const problems::Space& space);

    SourceOptions m_options;
    ga::guided::Encoding m_encoding;
    AspectMetric m_metric;
    std::vector<Source> m_sources;
    std::vector<SourceSurrogate> m_surrogates;

    /// A search asks about its trials and the top configurations again and again.
    mutable std::unordered_map<support::Digest, std::vector<float>, support::DigestHash> m_cached_losses;
};

} // namespace lamarck::knowledge
