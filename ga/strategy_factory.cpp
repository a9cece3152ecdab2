#include "ga/strategy_factory.hpp"

#include "ga/classic/classic.hpp"
#include "ga/guided/guided.hpp"
#include "support/random.hpp"

namespace lamarck::ga {
namespace {

class RandomSearch : public Strategy {
public:
    explicit RandomSearch(const Context& context) : m_context(context), m_random(context.settings.seed) {}

    std::optional<Proposal> propose(const RemainingBudget& /*remaining*/) override
    {
        auto drawn = m_context.draw_new(m_random);
        return drawn ? std::optional(Proposal{std::move(*drawn)}) : std::nullopt;
    }

    void learn(TrialId /*trial*/, const problems::Configuration& /*asked*/, const Result& /*result*/) override {}

private:
    Context m_context;
    support::Random m_random;
};

} // namespace

std::unique_ptr<Strategy> make_strategy(const Context& context)
{
    switch (context.settings.strategy) {
    case StrategyKind::guided:
        return make_guided(context);
    case StrategyKind::classic:
        return make_classic(context);
    case StrategyKind::random:
        break;
    }
    return std::make_unique<RandomSearch>(context);
}

} // namespace lamarck::ga
