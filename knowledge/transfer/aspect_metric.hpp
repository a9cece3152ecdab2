#pragma once

#include "knowledge/family.hpp"

namespace lamarck::knowledge {

/// Where a problem lies in its family.
struct Position {
    std::string name;
    Aspects aspects; ///< `platform` is among them unless it is unknown, and so is the level of a proxy.

    static Position of(const RelatedProblem& problem);
    static Position of(const problems::Problem& problem, const std::string& platform);
};

/// How far apart two problems are in each aspect. Two labels are 0 or 1 apart. Numbers are as far apart as their
/// logarithms, in a unit that puts two random problems of the family about 1 apart.
class AspectMetric {
public:
    /// For the family of a problem at `position`.
    AspectMetric(const Position& position, std::span<const RelatedProblem> related);

    /// Sorted.
    std::vector<std::string> aspects() const;

    /// One more than there are aspects.
    std::size_t dimensions() const { return m_axes.size() + 1; }

    /// In the order of `aspects`. The last one stands for all that no aspect says, and is 0 only for the same name.
    std::vector<double> distances(const Position& a, const Position& b) const;

    /// Their sum, which takes all aspects to matter alike.
    double distance(const Position& a, const Position& b) const;

private:
    struct Axis {
        bool is_positive = true; ///< All of its numbers are.
        double unit = 1;

        /// Nothing for a label.
        std::optional<double> coordinate(const std::string& value) const;
    };

    std::map<std::string, Axis> m_axes;
};

} // namespace lamarck::knowledge
