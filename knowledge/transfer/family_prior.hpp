#pragma once

#include "ga/strategy/transfer_prior.hpp"
#include "knowledge/transfer/source_surrogate.hpp"

#include <memory>

namespace lamarck::knowledge {

struct FamilyPriorOptions {
    std::size_t most_sources = 32;          ///< Of more related problems, those with the nearest aspects are taken.
    std::size_t fewest_trials = 5;          ///< A related problem with fewer working trials is left out.
    double share_per_difference = 0.5;      ///< A source's share is multiplied by this for each unit of distance.
    double trials_for_half_share = 10;      ///< A source with this many working trials gets half of its full share.
    std::size_t best_of_sources = 200;      ///< Top configurations that are the best of a source, for all together,
    std::size_t most_best_each = 50;        ///< and at most for one.
    std::size_t runners_up = 3000;          ///< Trials that may become top configurations, for all sources together.
    std::size_t best_overall = 100;         ///< Further top configurations, chosen by their losses in all sources.
    int completion_tries = 4;               ///< Attempts to make a valid configuration of a source's trial.
    std::size_t most_cached_losses = 20000; ///< The cache is emptied when it holds more configurations.
    SourceSurrogateOptions surrogate;
};

/// The transfer prior that a problem gets from its related problems. Those that it uses are its sources.
class FamilyPrior : public ga::TransferPrior {
public:
    struct SourceProblem {
        std::string label;
        std::size_t trials = 0;
        std::size_t shared_parameters = 0;
    };

    /// Takes the related problems that have enough trials and have varied one of the problem's parameters. Null if
    /// there is none. `platform` is the problem's. The problem must outlive the prior.
    static std::unique_ptr<FamilyPrior> of(const problems::Problem& problem, const std::string& platform,
                                           std::span<const RelatedProblem> related,
                                           const FamilyPriorOptions& options = {});

    FamilyPrior(const problems::Space& space, const FamilyPriorOptions& options) : m_options(options), m_encoding(space)
    {
    }
    FamilyPrior(const FamilyPrior&) = delete;
    FamilyPrior& operator=(const FamilyPrior&) = delete;

    const std::vector<SourceProblem>& sources() const { return m_sources; }

    const std::vector<double>& shares() const override { return m_shares; }
    Losses losses(std::span<const problems::Configuration> configurations) const override;
    const std::vector<problems::Configuration>& top_configurations() const override { return m_top_configurations; }

private:
    void add(const RelatedProblem& source, const problems::Space& space, double share);
    void choose_top_configurations(const problems::Problem& problem);

    FamilyPriorOptions m_options;
    ga::guided::Encoding m_encoding;
    std::vector<SourceProblem> m_sources;
    std::vector<SourceSurrogate> m_surrogates;
    std::vector<double> m_shares;
    std::vector<problems::Configuration> m_top_configurations;

    /// A search asks about its trials and the top configurations again and again.
    mutable std::unordered_map<support::Digest, std::vector<float>, support::DigestHash> m_cached_losses;
};

} // namespace lamarck::knowledge
