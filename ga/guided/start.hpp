#pragma once

#include "ga/guided/surrogate.hpp"

namespace lamarck::ga::guided {

/// For the time before there is a model: of some random configurations, the new one that best combines a low prior mean
/// with distance from all that were tried or are in flight. Nothing if none of them is new.
std::optional<problems::Configuration> draw_apart(const Context& context, const Surrogate& surrogate,
                                                  const std::vector<Pending>& pending, support::Random& random);

} // namespace lamarck::ga::guided
