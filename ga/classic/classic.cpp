#include "ga/classic/classic.hpp"

#include "ga/classic/population.hpp"
#include "ga/strategy/topology.hpp"

namespace lamarck::ga {
namespace {

class Classic : public Strategy {
public:
    explicit Classic(const Context& context)
        : m_context(context), m_routes(migration_routes(context.settings.topology, context.settings.populations))
    {
        for (std::size_t index = 0; index < context.settings.populations; ++index) {
            m_populations.emplace_back(context, index);
        }
    }

    std::optional<Proposal> propose(const RemainingBudget& /*remaining*/) override
    {
        for (std::size_t tried = 0; tried < m_populations.size(); ++tried) {
            if (auto child = next_child(m_turn++ % m_populations.size())) {
                return child;
            }
        }
        return std::nullopt;
    }

    void learn(TrialId trial, const problems::Configuration& /*asked*/, const Result& result) override
    {
        bool was_awaited = false;
        for (Population& population : m_populations) {
            was_awaited = population.take_result(trial) || was_awaited;
        }
        if (const History::Record& record = m_context.history[trial];
            !was_awaited && record.state == History::State::ok) {
            m_populations[trial % m_populations.size()].add_migrant({result.inherited, record.mean, trial});
        }
    }

private:
    /// The loop ends: a population that breeds nothing new stagnates and restarts, and then either draws something new
    /// or finds the space exhausted.
    std::optional<Proposal> next_child(std::size_t index)
    {
        Population& population = m_populations[index];
        while (true) {
            auto child = population.next_child();
            if (child || population.is_waiting() || population.is_exhausted()) {
                return child;
            }
            population.advance();
            migrate(index);
        }
    }

    void migrate(std::size_t from)
    {
        const Population& source = m_populations[from];
        if (source.best() != nullptr && source.generation() % m_context.settings.migration_interval == 0) {
            for (const std::size_t to : m_routes[from]) {
                m_populations[to].add_migrant(*source.best());
            }
        }
    }

    Context m_context;
    std::vector<std::vector<std::size_t>> m_routes;
    std::vector<Population> m_populations;
    std::size_t m_turn = 0;
};

} // namespace

std::unique_ptr<Strategy> make_classic(const Context& context)
{
    return std::make_unique<Classic>(context);
}

} // namespace lamarck::ga
