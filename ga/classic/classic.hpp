#pragma once

#include "ga/strategy/strategy.hpp"

namespace lamarck::ga {

/// The genetic algorithm of Haspel's thesis, section 3.3. Its populations take turns, and each waits for all children
/// of a generation before it breeds the next.
std::unique_ptr<Strategy> make_classic(const Context& context);

} // namespace lamarck::ga
