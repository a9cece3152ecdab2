#pragma once

#include "models/outliers/contingency.hpp"
#include "tools/anomalies/detection/flagging.hpp"

#include <span>

namespace lamarck::tools::anomalies {

/// For each task of a trace, whether it belongs.
using Members = std::vector<bool>;

/// What a cause shows in.
enum class Symptom : std::uint8_t {
    anomalies,
    /// Most of its tasks are in the slower half of their group. Where that is over a quarter of the group, the upper
    /// quartile is among them, and no rule that rests on it flags anything.
    slowness,
};

/// Whether a task can bear on a cause: it was judged, and not by a threshold that merely tells large from small.
bool is_telling(const Flags& flags, std::size_t task);

/// The telling tasks, each marked if it shows a symptom, in strata within which marks should fall at random.
/// At first the strata are the groups.
class Population {
public:
    Population(const Trace& trace, const Flags& flags, Symptom symptom);

    /// Parts every stratum into members and others, so that this difference cannot be found again in another guise.
    void allow_for(const Members& members);
    Population without(const Members& members) const;

    struct Result {
        models::Marks part;
        models::Excess excess; ///< The values are the logarithms of durations over the usual ones.
    };

    /// Of the members among the tasks from `first` to before `end`; without `members`, of all of those.
    Result test(std::size_t first, std::size_t end, const Members* members = nullptr) const;
    Result test(const Members& members) const { return test(0, m_items.size(), &members); }

    /// The first and last position in `order` of the run that best fits marks with `odds` times their stratum's odds.
    std::pair<std::size_t, std::size_t> densest_run(std::span<const std::uint32_t> order, double odds) const;

    bool contains(std::size_t task) const { return m_items[task].is_in; }
    const models::Marks& whole() const { return m_whole; }

private:
    struct Item {
        std::uint32_t stratum = 0;
        float value = 0;
        bool is_in = false;
        bool is_marked = false;
    };

    void count_strata();

    std::vector<Item> m_items; ///< For each task.
    std::vector<models::Marks> m_strata;
    models::Marks m_whole;
    mutable std::vector<models::Marks> m_cells; ///< Scratch for test(), and all zero between its calls.
};

} // namespace lamarck::tools::anomalies
