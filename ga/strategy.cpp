#include "ga/strategy.hpp"

#include "ga/classic.hpp"
#include "ga/guided/guided.hpp"
#include "support/random.hpp"

namespace lamarck::ga {
namespace {

class RandomSearch : public Strategy {
public:
    explicit RandomSearch(const Context& context) : m_context(context), m_random(context.settings.seed) {}

    std::optional<Proposal> propose(const Outlook& /*outlook*/) override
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

const std::vector<std::string>& strategy_names()
{
    static const std::vector<std::string> names{"guided", "classic", "random"};
    return names;
}

const std::vector<std::string>& topology_names()
{
    static const std::vector<std::string> names{"none", "ring", "complete"};
    return names;
}

const std::vector<std::string>& origin_names()
{
    static const std::vector<std::string> names{"baseline",  "random", "offspring", "repeat",
                                                "reduction", "start",  "inherited"};
    return names;
}

std::optional<problems::Configuration> Context::draw_new(support::Random& random) const
{
    return sampler.draw_new(random, [this](const problems::Configuration& drawn) { return history.knows(drawn); });
}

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
