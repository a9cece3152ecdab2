#pragma once

#include "models/outliers/contingency.hpp"
#include "tools/anomalies/detection/flagging.hpp"

#include <span>

namespace lamarck::tools::anomalies {

/// For each task of a trace, whether it is in the set.
using TaskSet = std::vector<bool>;

/// How a cause shows in its tasks.
enum class Symptom : std::uint8_t {
    anomalies,
    /// Most of them are in the slower half of their group. This finds causes that slow over a quarter of a group, which
    /// raises the upper quartile so far that the rule flags nothing.
    slowness,
};

/// Whether a task takes part in the search for causes: it was compared, and its group is not confounded by size.
bool is_testable(const Flags& flags, std::size_t task);

/// The testable tasks, each marked if it shows a symptom. They are divided into strata, within which the marks fall at
/// random under the null hypothesis. At first the strata are the groups.
class Population {
public:
    Population(const Trace& trace, const Flags& flags, Symptom symptom, const DetectionOptions& options);

    /// Splits every stratum into members and others, so that later tests control for this difference.
    void stratify_by(const TaskSet& members);
    Population without(const TaskSet& members) const;

    struct Result {
        models::Marks part;
        models::StratifiedTest excess; ///< The values are the logarithms of durations over the usual ones.
    };

    /// Tests the members among the tasks in [first, end), or all of these tasks if `members` is null.
    Result test(std::size_t first, std::size_t end, const TaskSet* members = nullptr) const;
    Result test(const TaskSet& members) const { return test(0, m_items.size(), &members); }

    /// The first and last position of the run in `order` that is likeliest to have `odds` times the usual odds of a
    /// mark.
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
