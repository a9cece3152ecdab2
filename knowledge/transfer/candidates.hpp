#pragma once

#include "knowledge/transfer/sources.hpp"
#include "problems/space/partial_configuration.hpp"
#include "support/random.hpp"

#include <unordered_set>

namespace lamarck::knowledge {

struct CandidateOptions {
    std::size_t best_of_sources = 200;  ///< Candidates that count as the best of a source, for all sources together,
    std::size_t most_best_each = 50;    ///< and at most for one.
    std::size_t most_trials = 3000;     ///< The trials that become candidates, for all sources together.
    int completion_tries = 4;           ///< Attempts to make a valid configuration of a source's trial.
    std::uint64_t most_levels = 64;     ///< In a larger domain, only some of the values are compared:
    std::uint64_t sampled_levels = 8;   ///< this many.
    std::size_t most_variations = 4000; ///< No further candidate is varied once there are this many variations.
    int repair_tries = 6;               ///< Attempts to make an invalid variation valid by changing one more gene.
};

/// Valid, distinct configurations at which the sources are compared: their trials, and variations of good ones.
class Candidates {
public:
    /// Starts with the baseline and the sources' trials. Both must outlive it.
    Candidates(const problems::Problem& problem, const Sources& sources, const CandidateOptions& options = {});

    const std::vector<problems::Configuration>& all() const { return m_all; }

    /// The positions in `all` of the best trials of each source.
    const std::vector<std::size_t>& best_of_sources() const { return m_best_of_sources; }

    /// The values of a parameter that are compared, by rank: all of them, or a sample of a large domain.
    const std::vector<problems::Gene>& levels(problems::Slot slot) const { return m_levels[slot]; }

    /// The position of the level that is nearest to an active gene.
    std::size_t level_of(problems::Slot slot, problems::Gene gene) const;

    /// Adds what differs from a candidate in one level, or in one more gene where a constraint requires that.
    void add_variations(std::size_t candidate);

private:
    void add_trials(const Translation& translation, std::size_t most, std::size_t best);
    std::optional<problems::Configuration> completed(const TranslatedTrial& trial);
    void choose_levels(const problems::Domain& domain);

    /// The position of a configuration that is valid.
    std::size_t add(problems::Configuration configuration);

    const problems::Problem& m_problem;
    CandidateOptions m_options;
    problems::PartialConfiguration m_partial;
    support::Random m_random{0};
    std::vector<problems::Configuration> m_all;
    std::unordered_map<support::Digest, std::size_t, support::DigestHash> m_positions;
    std::vector<std::size_t> m_best_of_sources;
    std::vector<std::vector<problems::Gene>> m_levels;
    std::unordered_set<std::size_t> m_varied;
    std::size_t m_variations = 0;
};

} // namespace lamarck::knowledge
