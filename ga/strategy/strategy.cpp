#include "ga/strategy/strategy.hpp"

#include "support/random.hpp"

namespace lamarck::ga {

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

} // namespace lamarck::ga
