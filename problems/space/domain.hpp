#pragma once

#include "problems/values/value.hpp"

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace lamarck::support {
class Random;
}

namespace lamarck::problems {

/// One value of a parameter, in a form that only its domain interprets.
enum class Gene : std::int64_t { inactive = std::numeric_limits<std::int64_t>::min() };

/// The values that a parameter may take. Each has a rank from 0 to size() - 1; ranges are never listed.
class Domain {
public:
    enum class Scale { linear, logarithmic };
    enum class Start { uniform, pareto };

    /// `values` must be distinct and not empty. Ordered numbers are sorted; other values keep their order.
    static Domain list(std::vector<Value> values, bool ordered);

    /// From `first` to `last` inclusive. Of reals if any of the three is real. Needs first <= last and step > 0.
    static Domain range(Value first, Value last, Value step, bool ordered);

    /// Any real from `low` to `high`. Needs low < high, and low > 0 on a logarithmic scale.
    static Domain interval(double low, double high, Scale scale);

    /// With only these of its genes, which must be distinct and not none. Genes keep their
    /// meaning, so configurations are shared with the whole domain, while ranks count what is left.
    Domain only(std::vector<Gene> genes) const;

    /// False for a gene that only() has taken away.
    bool keeps(Gene gene) const;

    Start start() const { return m_start; }
    void set_start(Start start) { m_start = start; }
    bool is_ordered() const { return m_ordered; }
    bool is_continuous() const { return m_kind == Kind::interval && m_kept.empty(); }

    /// The number of values; of an interval, the number of points on the fine grid that the search moves on.
    std::uint64_t size() const { return m_kept.empty() ? m_size : m_kept.size(); }
    Gene at(std::uint64_t rank) const;

    /// Of an interval's value, the rank of the nearest grid point.
    std::uint64_t rank(Gene gene) const;

    /// `gene` moved by that many ranks, stopping at the ends. In an interval, at least as far as the next value.
    Gene moved(Gene gene, std::int64_t ranks) const;
    Value value(Gene gene) const;

    /// Nothing if the value is outside. An interval takes every value within it, on the grid or not.
    std::optional<Gene> find(Value value) const;

    /// A value from the start distribution.
    Gene draw(support::Random& random) const;
    Gene draw_uniform(support::Random& random) const;

    /// For people: `2, 3` or `112 to 1000 in steps of 32`.
    std::string describe() const;

private:
    enum class Kind { list, range, interval };

    Domain(Kind kind, std::vector<Value> values, std::uint64_t size, bool ordered);
    Value range_value(std::int64_t rank) const;
    std::optional<Gene> find_in_whole(Value value) const;
    std::optional<Gene> find_in_range(Value value) const;

    Kind m_kind;
    std::vector<Value> m_values; ///< All of a list; first, last and step of a range; the ends of an interval.
    std::vector<Gene> m_kept;    ///< Sorted; empty unless only() made it.
    std::uint64_t m_size;
    bool m_ordered;
    Scale m_scale = Scale::linear;
    Start m_start = Start::uniform;
};

} // namespace lamarck::problems
