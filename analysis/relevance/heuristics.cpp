#include "analysis/relevance/heuristics.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace lamarck::analysis {
namespace {

struct CostSum {
    std::size_t count = 0;
    double sum = 0;

    double mean() const { return sum / static_cast<double>(count); }
};

using CostSums = std::array<CostSum, k_codes>;

CostSums sums_by_code(const Factor& factor, std::span<const std::size_t> trials, std::span<const double> costs)
{
    CostSums sums{};
    for (std::size_t index = 0; index < trials.size(); ++index) {
        CostSum& one = sums[factor.codes[trials[index]]];
        ++one.count;
        one.sum += costs[index];
    }
    return sums;
}

/// The second heuristic's state: the trials that are left, and their costs by assignment.
class Elimination {
public:
    explicit Elimination(const Evidence& evidence)
        : m_evidence(evidence), m_left(evidence.working), m_picks(evidence.factors.size())
    {
        std::sort(m_left.begin(), m_left.end());
        for (const std::size_t trial : m_left) {
            m_costs.push_back(evidence.cost(trial));
            m_all.sum += m_costs.back();
        }
        m_all.count = m_left.size();
        for (const Factor& factor : evidence.factors) {
            m_sums.push_back(sums_by_code(factor, m_left, m_costs));
        }
    }

    std::vector<Pick> run()
    {
        while (const auto harmful = note_and_choose()) {
            remove(harmful->first, harmful->second);
        }
        return m_picks;
    }

private:
    /// Notes the parameters that are down to one value, and chooses among the others' assignments.
    std::optional<std::pair<problems::Slot, Code>> note_and_choose()
    {
        std::optional<std::pair<problems::Slot, Code>> choice;
        double lowest = 0;
        for (problems::Slot slot = 0; slot < m_sums.size(); ++slot) {
            std::vector<Code> present;
            for (Code code = 0; code < m_evidence.factors[slot].levels.size() && !m_picks[slot].level; ++code) {
                if (m_sums[slot][code].count > 0) {
                    present.push_back(code);
                }
            }
            if (present.size() == 1) {
                m_picks[slot] = {present.front(), static_cast<double>(m_sums[slot][present.front()].count)};
                continue;
            }
            for (const Code code : present) {
                const CostSum& gone = m_sums[slot][code];
                const double mean = CostSum{m_all.count - gone.count, m_all.sum - gone.sum}.mean();
                if (!choice || mean < lowest) {
                    choice = {slot, code};
                    lowest = mean;
                }
            }
        }
        return choice;
    }

    void remove(problems::Slot slot, Code code)
    {
        std::vector<std::size_t> gone;
        std::vector<double> gone_costs;
        m_all = {};
        for (std::size_t index = 0; index < m_left.size(); ++index) {
            if (m_evidence.factors[slot].codes[m_left[index]] == code) {
                gone.push_back(m_left[index]);
                gone_costs.push_back(m_costs[index]);
            } else {
                m_left[m_all.count] = m_left[index];
                m_costs[m_all.count++] = m_costs[index];
                m_all.sum += m_costs[index];
            }
        }
        m_left.resize(m_all.count);
        for (problems::Slot other = 0; other < m_sums.size(); ++other) {
            const CostSums lost = sums_by_code(m_evidence.factors[other], gone, gone_costs);
            for (std::size_t level = 0; level < m_evidence.factors[other].levels.size(); ++level) {
                m_sums[other][level].count -= lost[level].count;
                m_sums[other][level].sum -= lost[level].sum;
            }
        }
    }

    const Evidence& m_evidence;
    std::vector<std::size_t> m_left;
    std::vector<double> m_costs; ///< Of those that are left.
    CostSum m_all;
    std::vector<CostSums> m_sums;
    std::vector<Pick> m_picks;
};

Pick contrast_in(const CostSums& sums)
{
    std::vector<std::pair<double, Code>> means;
    for (Code code = 0; code < k_most_levels; ++code) {
        if (sums[code].count > 0) {
            means.emplace_back(sums[code].mean(), code);
        }
    }
    if (means.empty()) {
        return {};
    }
    std::sort(means.begin(), means.end());
    return {means[0].second,
            means.size() == 1 ? std::numeric_limits<double>::infinity() : means[1].first - means[0].first};
}

} // namespace

std::size_t trials_left_at_one_value(const Evidence& evidence, const Factor& factor)
{
    const std::vector<std::size_t>& ranked = evidence.working;
    const auto first =
        std::find_if(ranked.begin(), ranked.end(), [&](std::size_t trial) { return is_level(factor.codes[trial]); });
    const auto other = std::find_if(first, ranked.end(), [&](std::size_t trial) {
        return is_level(factor.codes[trial]) && factor.codes[trial] != factor.codes[*first];
    });
    if (other == ranked.end()) {
        return ranked.size();
    }
    const auto is_better = [&](std::size_t trial) { return evidence.cost(trial) < evidence.cost(*other); };
    return std::partition_point(ranked.begin(), other, is_better) - ranked.begin();
}

std::vector<Pick> drop_worst(const Evidence& evidence)
{
    std::vector<Pick> picks;
    for (const Factor& factor : evidence.factors) {
        const std::size_t left = trials_left_at_one_value(evidence, factor);
        Pick& pick = picks.emplace_back();
        for (std::size_t rank = 0; rank < evidence.working.size() && (rank < left || !pick.level); ++rank) {
            if (const Code code = factor.codes[evidence.working[rank]]; is_level(code)) {
                pick = {code, pick.figure + (rank < left ? 1 : 0)};
            }
        }
    }
    return picks;
}

std::vector<Pick> drop_most_harmful(const Evidence& evidence)
{
    return Elimination(evidence).run();
}

std::vector<Pick> largest_contrast(const Evidence& evidence, std::size_t good)
{
    const auto trials = std::span(evidence.working).first(good);
    std::vector<double> costs;
    for (const std::size_t trial : trials) {
        costs.push_back(evidence.cost(trial));
    }
    std::vector<Pick> picks;
    picks.reserve(evidence.factors.size());
    for (const Factor& factor : evidence.factors) {
        picks.push_back(contrast_in(sums_by_code(factor, trials, costs)));
    }
    return picks;
}

} // namespace lamarck::analysis
