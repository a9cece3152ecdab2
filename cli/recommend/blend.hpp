#pragma once

#include "knowledge/transfer/suggestion.hpp"

namespace lamarck::cli {

/// The default model's part of what `lamarck recommend` prints.
void print_explanation(const knowledge::Suggestion& suggestion, const problems::Space& space);

} // namespace lamarck::cli
