#pragma once

#include "ga/strategy/strategy.hpp"

namespace lamarck::ga {

/// The one that the settings name.
std::unique_ptr<Strategy> make_strategy(const Context& context);

} // namespace lamarck::ga
