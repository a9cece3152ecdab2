#pragma once

#include "ga/strategy/strategy.hpp"

namespace lamarck::ga {

/// The model-guided genetic search of docs/searching.md. Its populations breed many children for each proposal,
/// and a model of the results so far picks the one worth measuring. It never waits for a result.
std::unique_ptr<Strategy> make_guided(const Context& context);

} // namespace lamarck::ga
