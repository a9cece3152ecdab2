#pragma once

#include "problems/space/listing.hpp"
#include "problems/space/partial_configuration.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace lamarck::problems {

/// Draws valid configurations. Each group is drawn by rejection while that is cheap, then from a listing if it can be
/// listed, and otherwise by local search.
class Sampler {
public:
    using IsKnown = std::function<bool(const Configuration&)>;

    /// The space must outlive the sampler.
    explicit Sampler(const Space& space);

    /// Throws InputError, naming the constraints that reject most, if a bounded effort finds nothing valid.
    Configuration draw(support::Random& random);

    /// One that is not known. What `is_known` once accepted, it must accept in every later call.
    /// Nothing if none is left, or, in a space too large to list, if a bounded effort finds none.
    std::optional<Configuration> draw_new(support::Random& random, const IsKnown& is_known);

    /// After draw_new gave nothing: true if every valid configuration was looked at.
    bool is_proven_exhausted() const { return m_scan && m_scan->left == 0; }

private:
    struct GroupState {
        bool is_hard = false; ///< Rejection has failed here.
        bool was_listed = false;
        std::optional<Listing> listing;
        std::vector<Configuration> found; ///< A few earlier draws, to fall back on.
    };

    /// A walk that meets every configuration of a listed space once, in a scattered order.
    struct Scan {
        std::uint64_t size = 0;
        std::uint64_t stride = 0;
        std::uint64_t position = 0;
        std::uint64_t left = 0;
    };

    const std::optional<Listing>& listing(std::size_t group);
    void draw_group(std::size_t group, support::Random& random, Configuration& result);
    bool search_hard_group(std::size_t group, support::Random& random);
    void start_scan(support::Random& random);
    std::optional<Configuration> continue_scan(const IsKnown& is_known);

    const Space& m_space;
    PartialConfiguration m_partial;
    std::vector<GroupState> m_states;
    std::optional<Scan> m_scan;
};

} // namespace lamarck::problems
