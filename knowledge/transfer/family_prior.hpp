#pragma once

#include "ga/strategy/transfer_prior.hpp"
#include "knowledge/transfer/source_surrogate.hpp"

#include <memory>

namespace lamarck::knowledge {

/// What a problem inherits from the other members of its family.
class FamilyPrior : public ga::TransferPrior {
public:
    static constexpr std::size_t k_most_sources = 32;

    /// A relative with fewer working trials has found out too little.
    static constexpr std::size_t k_fewest_trials = 5;

    struct SourceProblem {
        std::string label;
        std::size_t trials = 0;
        std::size_t shared_parameters = 0;
    };

    /// Takes the members that have enough trials and have varied one of the problem's parameters; of too many, those
    /// whose aspects are nearest. Null if there is none. `platform` is the problem's. The problem must outlive it.
    static std::unique_ptr<FamilyPrior> of(const problems::Problem& problem, const std::string& platform,
                                           std::span<const RelatedProblem> members);

    explicit FamilyPrior(const problems::Space& space) : m_encoding(space) {}
    FamilyPrior(const FamilyPrior&) = delete;
    FamilyPrior& operator=(const FamilyPrior&) = delete;

    const std::vector<SourceProblem>& sources() const { return m_sources; }

    const std::vector<double>& shares() const override { return m_shares; }
    Losses losses(std::span<const problems::Configuration> configurations) const override;
    const std::vector<problems::Configuration>& favourites() const override { return m_favourites; }

private:
    void add(const RelatedProblem& member, const problems::Space& space, double share);
    void choose_favourites(const problems::Problem& problem);

    ga::guided::Encoding m_encoding;
    std::vector<SourceProblem> m_sources;
    std::vector<SourceSurrogate> m_surfaces;
    std::vector<double> m_shares;
    std::vector<problems::Configuration> m_favourites;

    /// A search asks about its trials and the favourites again and again.
    mutable std::unordered_map<support::Digest, std::vector<float>, support::DigestHash> m_answers;
};

} // namespace lamarck::knowledge
