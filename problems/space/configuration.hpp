#pragma once

#include "problems/space/domain.hpp"
#include "support/digest.hpp"

#include <span>
#include <vector>

namespace lamarck::problems {

/// A point of a space: one gene for each parameter, in the order of the problem file. After
/// PartialConfiguration::settle(), two configurations are the same exactly when their genes are.
struct Configuration {
    std::vector<Gene> genes;

    support::Digest digest() const { return support::digest_of(std::as_bytes(std::span(genes))); }
    bool operator==(const Configuration&) const = default;
};

} // namespace lamarck::problems
