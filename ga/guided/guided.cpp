#include "ga/guided/guided.hpp"

#include "ga/guided/expected_improvement.hpp"
#include "ga/guided/gain_per_second.hpp"
#include "ga/guided/initial_design.hpp"
#include "ga/guided/offspring.hpp"
#include "ga/guided/repeats.hpp"
#include "ga/guided/transfer_acquisition.hpp"
#include "problems/fixing/fixed_parameters.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::ga {
namespace guided {
namespace {

/// In a wide space, a model of very few results would credit parameters that only happen to fit.
std::size_t start_size(const Encoding& encoding)
{
    return std::max<std::size_t>(5, 2 + static_cast<std::size_t>(std::sqrt(encoding.choices())));
}

/// A gene that the fixed parameters rule out is made inactive, so that Offspring draws it afresh.
std::vector<Child> children_of_prior(const TransferPrior& transfer_prior, const problems::Space& space)
{
    std::vector<Child> children;
    for (problems::Configuration configuration : transfer_prior.top_configurations()) {
        for (std::size_t slot = 0; slot < configuration.genes.size(); ++slot) {
            problems::Gene& gene = configuration.genes[slot];
            const bool is_kept = gene != problems::Gene::inactive && space.parameters()[slot].domain.keeps(gene);
            gene = is_kept ? gene : problems::Gene::inactive;
        }
        children.push_back({std::move(configuration)});
    }
    return children;
}

class Guided : public Strategy {
public:
    explicit Guided(const Context& context)
        : m_context(context), m_random(context.settings.seed), m_surrogate(context), m_islands(context.settings),
          m_runners_up(context.settings.populations)
    {
    }

    std::optional<Proposal> propose(const RemainingBudget& remaining) override
    {
        if (m_surrogate.is_ready()) {
            m_surrogate.train();
        }
        m_is_timed = remaining.is_timed;
        const bool is_repeat_due = remaining.may_repeat && m_schedule.is_due(remaining, repeat_options());
        auto proposal = is_repeat_due ? repeat() : std::nullopt;
        if (!proposal) {
            proposal = propose_new();
        }
        if (!proposal && remaining.may_repeat) {
            // The space is used up, but its winner may still be in doubt.
            proposal = repeat();
        }
        if (proposal) {
            add_pending(*proposal);
        }
        return proposal;
    }

    void learn(TrialId trial, const problems::Configuration& asked, const Result& result) override
    {
        std::size_t population = trial % m_context.settings.populations;
        const auto pending =
            std::find_if(m_pending.begin(), m_pending.end(), [&](const Pending& one) { return one.trial == trial; });
        if (pending != m_pending.end()) {
            population = pending->population;
            m_pending.erase(pending);
        }
        m_surrogate.learn(trial, population, asked, result);
    }

    std::optional<TrialId> winner() const override
    {
        return can_race() ? choose_winner(m_surrogate.posterior(), m_context.history, repeat_options()) : std::nullopt;
    }

private:
    const RepeatOptions& repeat_options() const { return m_context.settings.guided.repeats; }
    bool can_race() const { return !m_context.is_deterministic && m_surrogate.is_ready(); }

    std::optional<Proposal> repeat() const
    {
        const Trial* trial =
            can_race() ? next_to_repeat(m_surrogate.posterior(), m_pending, repeat_options()) : nullptr;
        if (trial == nullptr || m_context.history.find(trial->asked) != trial->id) {
            return std::nullopt;
        }
        return Proposal{trial->asked, Origin::repeat, trial->population};
    }

    std::optional<Proposal> propose_new()
    {
        const bool has_model = m_surrogate.is_ready() && m_context.history.size() >= start_size(m_surrogate.encoding());
        const std::size_t population = m_islands.next_turn(
            has_model ? std::optional(m_surrogate.posterior().ranking().front().trial->population) : std::nullopt);
        if (const problems::Configuration* recommended = untried_recommendation()) {
            return Proposal{*recommended, Origin::inherited, population};
        }
        if (auto child = breed_by_transfer(population)) {
            return Proposal{std::move(child->configuration), Origin::inherited, population, 0,
                            std::move(child->parents)};
        }
        if (auto child = has_model ? breed(population) : std::nullopt) {
            const Origin origin = child->parents.empty() ? Origin::random : Origin::offspring;
            return Proposal{std::move(child->configuration), origin, population, 0, std::move(child->parents)};
        }
        auto drawn = draw_initial(m_context, m_surrogate, m_pending, m_random);
        if (!drawn) {
            drawn = m_context.draw_new(m_random);
        }
        return drawn ? std::optional(Proposal{std::move(*drawn), Origin::random, population}) : std::nullopt;
    }

    /// A search that knows no more than its baseline starts with what the related problems recommend. A baseline
    /// that the fixed parameters rule out is followed by the nearest configuration to it.
    const problems::Configuration* untried_recommendation() const
    {
        const std::size_t baselines =
            m_context.baseline && !problems::lies_in(m_context.space, *m_context.baseline) ? 2 : 1;
        if (m_context.transfer_prior == nullptr || m_context.history.size() > baselines) {
            return nullptr;
        }
        const problems::Configuration& best = m_context.transfer_prior->top_configurations().front();
        return problems::lies_in(m_context.space, best) && !m_context.history.knows(best) ? &best : nullptr;
    }

    std::optional<Child> breed(std::size_t population)
    {
        const Posterior& posterior = m_surrogate.posterior();
        const AcquisitionOptions& options = m_context.settings.guided.acquisition;
        const bool is_exploring = m_random.chance(m_context.is_deterministic ? options.exploring_chance
                                                                             : options.exploring_chance_under_noise);
        const ExpectedImprovement gain(posterior, m_pending, is_exploring, options);
        const GainPerSecond acquisition(gain, m_surrogate, m_is_timed, options);
        const Island island = m_islands.island(population, posterior);
        std::vector<Child>& best = m_runners_up[population];
        best = Offspring(m_context, m_surrogate, acquisition, island, m_random).breed_children(std::move(best));
        return best.empty() ? std::nullopt : std::optional(best.front());
    }

    /// If it is the source problems' turn, they choose among their best configurations and the population's children.
    std::optional<Child> breed_by_transfer(std::size_t population)
    {
        const TransferAcquisition acquisition =
            choose_transfer_acquisition(m_context, m_surrogate, m_pending, m_random);
        if (!acquisition.function) {
            return std::nullopt;
        }
        const Island island = m_surrogate.is_ready() ? m_islands.island(population, m_surrogate.posterior()) : Island();
        const GainPerSecond function(*acquisition.function, m_surrogate, m_is_timed,
                                     m_context.settings.guided.acquisition);
        const auto offspring = [&] { return Offspring(m_context, m_surrogate, function, island, m_random); };
        std::vector<Child> best = acquisition.stays_near ? offspring().breed_neighbours() : std::vector<Child>();
        if (best.empty()) {
            best = offspring().breed_children(children_of_prior(*m_context.transfer_prior, m_context.space));
        }
        return best.empty() ? std::nullopt : std::optional(std::move(best.front()));
    }

    void add_pending(Proposal& proposal)
    {
        const History& history = m_context.history;
        const TrialId trial = history.find(proposal.configuration).value_or(history.next_id());
        proposal.generation = m_islands.count_proposal(proposal.population);
        m_pending.push_back({trial, proposal.population, proposal.configuration});
        m_schedule.count(proposal);
    }

    Context m_context;
    support::Random m_random;
    Surrogate m_surrogate;
    Islands m_islands;
    RepeatSchedule m_schedule;
    bool m_is_timed = false;
    std::vector<Pending> m_pending;
    std::vector<std::vector<Child>> m_runners_up; ///< For each population, the best children of its last turn.
};

} // namespace
} // namespace guided

std::unique_ptr<Strategy> make_guided(const Context& context)
{
    return std::make_unique<guided::Guided>(context);
}

} // namespace lamarck::ga
