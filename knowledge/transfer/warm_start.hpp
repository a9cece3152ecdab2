#pragma once

#include "ga/strategy/transfer_prior.hpp"
#include "knowledge/transfer/source_surrogate.hpp"

#include <memory>

namespace lamarck::knowledge {

/// What a problem inherits from the other members of its family.
class Inheritance : public ga::Heritage {
public:
    static constexpr std::size_t k_most_relatives = 32;

    /// A relative with fewer working trials has found out too little.
    static constexpr std::size_t k_fewest_trials = 5;

    struct Relative {
        std::string label;
        std::size_t trials = 0;
        std::size_t shared_parameters = 0;
    };

    /// Takes the members that have enough trials and have varied one of the problem's parameters; of too many, those
    /// whose aspects are nearest. Null if there is none. `platform` is the problem's. The problem must outlive it.
    static std::unique_ptr<Inheritance> of(const problems::Problem& problem, const std::string& platform,
                                           std::span<const Member> members);

    explicit Inheritance(const problems::Space& space) : m_encoding(space) {}
    Inheritance(const Inheritance&) = delete;
    Inheritance& operator=(const Inheritance&) = delete;

    const std::vector<Relative>& relatives() const { return m_relatives; }

    const std::vector<double>& shares() const override { return m_shares; }
    Losses losses(std::span<const problems::Configuration> configurations) const override;
    const std::vector<problems::Configuration>& favourites() const override { return m_favourites; }

private:
    void add(const Member& member, const problems::Space& space, double share);
    void choose_favourites(const problems::Problem& problem);

    ga::guided::Encoding m_encoding;
    std::vector<Relative> m_relatives;
    std::vector<Surface> m_surfaces;
    std::vector<double> m_shares;
    std::vector<problems::Configuration> m_favourites;

    /// A search asks about its trials and the favourites again and again.
    mutable std::unordered_map<support::Digest, std::vector<float>, support::DigestHash> m_answers;
};

} // namespace lamarck::knowledge
