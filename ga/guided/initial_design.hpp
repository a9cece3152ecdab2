#pragma once

#include "ga/guided/surrogate.hpp"

namespace lamarck::ga::guided {

/// A proposal of the initial design, before there is a model. Of some random configurations, it is the new one that
/// best combines a low prior mean with distance from all that were tried or are pending. Nothing if none of them is
/// new.
std::optional<problems::Configuration> draw_initial(const Context& context, const Surrogate& surrogate,
                                                    const std::vector<Pending>& pending, support::Random& random);

} // namespace lamarck::ga::guided
