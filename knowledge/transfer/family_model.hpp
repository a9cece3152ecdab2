#pragma once

#include "knowledge/transfer/profiles.hpp"
#include "models/variogram.hpp"

#include <memory>

namespace lamarck::knowledge {

/// A dissimilarity is a mean squared difference of regrets.
struct FamilyModelOptions {
    std::size_t compared_trials = 40;    ///< Two sources are compared at this many trials of each.
    double least_dissimilarity = 0.0005; ///< Added to what is observed, which no measurement makes exact.
    double usual_dissimilarity = 0.01;   ///< Of one aspect, where there is no pair of sources to show it.
    double least_distance = 0.03;        ///< Even a source with the problem's name and aspects is this far away.
    double share_exponent = 2.5;         ///< A source's share falls with this power of its dissimilarity.
    double profile_weight = 0.5; ///< Of a parameter's profiles in its variogram, against the sources as a whole.
    double uncertainty_factor =
        30; ///< Turns what profiles leave unexplained, over the whole dissimilarity, into uncertainty.
    double least_uncertainty = 0.03;
    double regret_per_departure = 0.015; ///< Between configurations that look alike, the baseline's values decide,
    double winners_bonus = 0.015;   ///< and so do those of a noisy source's winner, which its search has tested most.
    std::size_t varied_sources = 8; ///< The best configurations of this many sources are varied.
    int climbing_rounds = 4;        ///< How often the best candidate is varied.
    std::size_t best_overall = 100; ///< Top configurations beyond the best of each source.
    SourceOptions sources;
    CandidateOptions candidates;
    models::VariogramOptions variogram;
};

/// The one model of a family, from which inheritance, `recommend` and `knowledge generate` answer.
///
/// Each source has a surrogate of its own. How much two sources disagree, against how their aspects differ, gives a
/// variogram: it says which aspects matter, and so how unlike each source is to a problem that was never measured. The
/// prediction is the sources' mean, weighted by the inverse of that. Each parameter has a variogram too, so that one
/// can follow the source of the same size while another follows that of the same dimension.
class FamilyModel : public ga::TransferPrior {
public:
    /// What the model knows of one parameter.
    struct Parameter {
        std::vector<ValueProfile> profiles; ///< By source.
        double uncertainty = 1; ///< Near 0 if the aspects explain exactly how the profiles differ; at most 1.
        std::vector<double> dissimilarities; ///< Of each source's profile to the problem's, as expected.
        std::vector<double> shares;          ///< Of the sources. All 0 if none has varied it.
        std::vector<double> corrections;     ///< By level.
    };

    /// Null if no related problem can be a source. The problem must outlive the model.
    static std::unique_ptr<FamilyModel> of(const problems::Problem& problem, const std::string& platform,
                                           std::span<const RelatedProblem> related,
                                           const FamilyModelOptions& options = {});

    const problems::Problem& problem() const { return m_problem; }
    const Position& position() const { return m_position; }
    const Sources& sources() const { return m_sources; }
    const Candidates& candidates() const { return *m_candidates; }
    const models::Variogram& variogram() const { return *m_variogram; }

    /// By slot.
    const std::vector<Parameter>& parameters() const { return m_parameters; }

    /// Lower is better, and 0 is the best of every source.
    std::vector<double> expected_regrets(std::span<const problems::Configuration> configurations) const;

    const std::vector<double>& shares() const override { return m_shares; }
    Losses losses(std::span<const problems::Configuration> configurations) const override;
    std::vector<double> corrections(std::span<const problems::Configuration> configurations) const override;
    const std::vector<double>& disagreements() const override { return m_disagreements; }
    const std::vector<problems::Configuration>& top_configurations() const override { return m_top_configurations; }

private:
    FamilyModel(const problems::Problem& problem, Position position, std::span<const RelatedProblem> related,
                const FamilyModelOptions& options);

    void fit();
    void vary_best_of_sources();
    std::vector<models::ObservedPair> compare_sources() const;
    Parameter fit_parameter(problems::Slot slot, std::vector<ValueProfile> profiles,
                            const std::vector<models::ObservedPair>& pairs) const;
    std::vector<double> dissimilarities_by(const models::Variogram& variogram) const;
    std::vector<double> shares_by(std::span<const double> dissimilarities) const;
    std::size_t climb();
    void choose_top_configurations(std::size_t best);

    const problems::Problem& m_problem;
    Position m_position;
    FamilyModelOptions m_options;
    Sources m_sources;
    std::optional<Candidates> m_candidates;
    std::optional<models::Variogram> m_variogram;
    std::vector<double> m_lowest_losses; ///< For each source, among the candidates.
    std::vector<double> m_shares;
    std::vector<Parameter> m_parameters;
    std::vector<double> m_disagreements;
    std::vector<problems::Configuration> m_top_configurations;
};

} // namespace lamarck::knowledge
