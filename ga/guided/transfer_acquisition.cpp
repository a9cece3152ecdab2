#include "ga/guided/transfer_acquisition.hpp"

#include "ga/guided/transfer_model.hpp"
#include "models/summary.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::ga::guided {
using problems::Configuration;
namespace {

/// Builds a portfolio greedily. A configuration's value is how much closer to their optima it brings the source
/// problems, on average, than those tried so far. It needs no result, and spreads its choices over the kinds of problem
/// that the family has.
class PortfolioGain : public AcquisitionFunction {
public:
    PortfolioGain(const TransferPrior& transfer_prior, std::span<const Configuration> tried,
                  const TransferOptions& options)
        : m_transfer_prior(transfer_prior), m_options(options)
    {
        for (const std::vector<double>& losses : transfer_prior.losses(tried)) {
            m_reached.push_back(losses.empty() ? 0 : performance(*std::min_element(losses.begin(), losses.end())));
        }
    }

    std::vector<double> acquisition_values(std::span<const Configuration> configurations,
                                           const models::Points& /*points*/) const override
    {
        const TransferPrior::Losses losses = m_transfer_prior.losses(configurations);
        std::vector<double> values(configurations.size());
        for (std::size_t source = 0; source < losses.size(); ++source) {
            for (std::size_t index = 0; index < values.size(); ++index) {
                const double reached = performance(losses[source][index]);
                values[index] += m_transfer_prior.shares()[source] *
                                 (std::max(reached - m_reached[source], 0.0) + m_options.value_without_gain * reached);
            }
        }
        return values;
    }

private:
    double performance(double loss) const { return std::exp(-m_options.portfolio_power * loss); }

    const TransferPrior& m_transfer_prior;
    const TransferOptions& m_options;
    std::vector<double> m_reached;
};

std::unique_ptr<AcquisitionFunction> portfolio_gain(const TransferPrior& transfer_prior,
                                                    const std::vector<Trial>& trials,
                                                    const std::vector<Pending>& pending, const TransferOptions& options)
{
    std::vector<Configuration> tried;
    tried.reserve(trials.size() + pending.size());
    for (const Trial& trial : trials) {
        tried.push_back(trial.asked);
    }
    for (const Pending& one : pending) {
        tried.push_back(one.configuration);
    }
    return std::make_unique<PortfolioGain>(transfer_prior, tried, options);
}

/// For each parameter, with a mean of 1.
std::vector<double> factors_by_disagreement(const TransferPrior& transfer_prior, double dominance,
                                            const TransferOptions& options)
{
    std::vector<double> factors;
    for (const double disagreement : transfer_prior.disagreements()) {
        factors.push_back(
            std::pow(disagreement + options.least_disagreement, options.disagreement_exponent * dominance));
    }
    const double mean = models::mean(factors);
    for (double& factor : factors) {
        factor /= mean;
    }
    return factors;
}

TransferOptions under_dominance(TransferOptions options, double dominance)
{
    options.common_weight = std::lerp(options.common_weight, options.dominant_common_weight, dominance);
    options.common_deviation = std::lerp(options.common_deviation, options.dominant_common_deviation, dominance);
    options.usual_unit = std::lerp(options.usual_unit, options.dominant_unit, dominance);
    return options;
}

} // namespace

TransferAcquisition choose_transfer_acquisition(const Context& context, const Surrogate& surrogate,
                                                const std::vector<Pending>& pending, support::Random& random)
{
    const TransferOptions& options = context.settings.guided.transfer;
    const std::size_t count = context.history.size();
    const double decay =
        1 / (1 + std::pow(static_cast<double>(count) / options.trials_to_halve_share, options.share_steepness));
    if (context.transfer_prior == nullptr || !random.chance(std::lerp(options.lasting_share, 1.0, decay))) {
        return {};
    }
    const std::vector<Trial>& trials = surrogate.trials();
    if (std::none_of(trials.begin(), trials.end(), [](const Trial& trial) { return trial.is_ok(); })) {
        // Each failure of their choices lowers the trust in the source problems.
        const bool is_trusted = random.chance(2 / (1 + static_cast<double>(trials.size())));
        return {is_trusted ? portfolio_gain(*context.transfer_prior, trials, pending, options) : nullptr};
    }
    // Once the sources' best configurations have been tried, what is left to gain lies where the sources are wrong.
    const bool may_explore = count >= options.trials_before_exploring;
    const double deviation_factor =
        may_explore && random.chance(options.exploring_chance) ? options.exploring_factor : 1;
    const double dominance = std::pow(context.transfer_prior->concentration(), options.dominance_exponent);
    models::Kernel kernel = surrogate.encoding().scaled(
        surrogate.kernel(), factors_by_disagreement(*context.transfer_prior, dominance, options));
    if (may_explore && random.chance(options.broad_chance)) {
        for (float& weight : kernel.weights) {
            weight *= options.broad_weight;
        }
    }
    TransferModel::Setting setting{*context.transfer_prior, surrogate.encoding(), std::move(kernel),
                                   context.is_deterministic, deviation_factor};
    setting.options = under_dominance(options, dominance);
    auto transfer_model = std::make_unique<TransferModel>(std::move(setting), trials, pending);
    if (!random.chance(transfer_model->trust())) {
        return {};
    }
    return {std::move(transfer_model), may_explore && random.chance(options.near_chance)};
}

} // namespace lamarck::ga::guided
