#include "analysis/relevance/scoring.hpp"

#include "analysis/relevance/clustering.hpp"
#include "analysis/relevance/heuristics.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lamarck::analysis {
using problems::Slot;
namespace {

/// A heuristic's choice for each parameter, and the points that it gives for it.
struct HeuristicPoints {
    std::vector<Pick> picks;
    std::vector<int> points;
};

class Scoring {
public:
    Scoring(const Evidence& evidence, int classes, std::span<const EffectSupport> supports)
        : m_evidence(evidence), m_classes(classes), m_supports(supports)
    {
        for (const Factor& factor : evidence.factors) {
            m_left.push_back(trials_left_at_one_value(evidence, factor));
        }
    }

    Relevance run()
    {
        Relevance relevance{m_classes};
        m_first = drop_worst(m_evidence);
        const std::size_t good = count_good();
        if (good > 0) {
            relevance.threshold = {m_evidence.cost(m_evidence.working[good - 1]), good};
        }
        const std::array heuristics{cluster(m_first), cluster(drop_most_harmful(m_evidence)),
                                    cluster(largest_contrast(m_evidence, good))};
        std::vector<std::pair<Score, double>> scores;
        for (Slot slot = 0; slot < m_first.size(); ++slot) {
            if (m_first[slot].level) {
                scores.emplace_back(score_of(slot, heuristics),
                                    m_supports.empty() ? m_first[slot].figure : m_supports[slot].size);
            }
        }
        std::stable_sort(scores.begin(), scores.end(), [](const auto& a, const auto& b) {
            return std::pair(a.first.points, a.second) > std::pair(b.first.points, b.second);
        });
        for (auto& score : scores) {
            relevance.scores.push_back(std::move(score.first));
        }
        return relevance;
    }

private:
    bool has_one_value(Slot slot) const { return m_left[slot] == m_evidence.working.size(); }

    /// A conditional parameter must have been active often enough for its one value to mean something.
    bool is_constant(Slot slot) const
    {
        return has_one_value(slot) && m_first[slot].figure >= k_fewest_working_trials &&
               m_evidence.factors[slot].levels[*m_first[slot].level].kind == Level::Kind::value;
    }

    bool is_supported(Slot slot) const
    {
        return m_supports.empty() || m_supports[slot].kind != EffectSupport::Kind::none;
    }

    /// The parameter with the first heuristic's largest figure decides how many trials are good.
    std::size_t count_good() const
    {
        std::pair<double, std::size_t> first{0, 0};
        for (Slot slot = 0; slot < m_first.size(); ++slot) {
            if (!has_one_value(slot) && is_supported(slot) && m_first[slot].figure > 0) {
                first = std::max(first, {m_first[slot].figure, m_left[slot]});
            }
        }
        return first.second;
    }

    HeuristicPoints cluster(std::vector<Pick> picks) const
    {
        HeuristicPoints heuristic{std::move(picks), std::vector(m_first.size(), 1)};
        std::vector<Slot> slots;
        std::vector<double> figures;
        for (Slot slot = 0; slot < m_first.size(); ++slot) {
            if (has_one_value(slot)) {
                continue;
            }
            const double figure = is_supported(slot) ? heuristic.picks[slot].figure : 0;
            if (std::isinf(figure)) {
                heuristic.points[slot] = m_classes;
            } else {
                slots.push_back(slot);
                figures.push_back(figure);
            }
        }
        const std::vector<int> classes = single_link_classes(figures, m_classes);
        for (std::size_t index = 0; index < slots.size(); ++index) {
            heuristic.points[slots[index]] = figures[index] > 0 ? m_classes - classes[index] : 1;
        }
        return heuristic;
    }

    /// Where the heuristics choose different values, each gives its fewest points to those that it did not choose.
    std::pair<Code, int> choose_level(Slot slot, std::span<const HeuristicPoints> heuristics) const
    {
        std::pair<Code, int> winner{*m_first[slot].level, 0};
        for (const HeuristicPoints& proposer : heuristics) {
            const auto level = proposer.picks[slot].level;
            int points = 0;
            for (const HeuristicPoints& heuristic : heuristics) {
                points += heuristic.picks[slot].level == level ? heuristic.points[slot] : 1;
            }
            if (level && points > winner.second) {
                winner = {*level, points};
            }
        }
        return winner;
    }

    int within_support(Slot slot, int points) const
    {
        if (m_supports.empty() || !is_supported(slot)) {
            return points;
        }
        const int most = k_heuristics * m_classes - (m_supports[slot].kind == EffectSupport::Kind::shared ? 2 : 0);
        return std::max(k_heuristics, std::min(std::max(points, k_heuristics + 1), most));
    }

    Score score_of(Slot slot, std::span<const HeuristicPoints> heuristics) const
    {
        const Factor& factor = m_evidence.factors[slot];
        const auto [code, points] = choose_level(slot, heuristics);
        const problems::Gene in_best = m_evidence.trials[m_evidence.working.front()].configuration.genes[slot];
        const auto proven = std::find_if(factor.levels.begin(), factor.levels.end(), [&](const Level& one) {
            return one.gene == in_best && !m_supports.empty() && m_supports[slot].best == in_best;
        });
        const Level& level = proven != factor.levels.end() ? *proven : factor.levels[code];
        const bool is_shared = is_constant(slot);
        return {is_shared ? k_heuristics * m_classes : within_support(slot, points),
                factor.name,
                level.value,
                is_shared,
                is_shared || is_supported(slot),
                in_best == level.gene};
    }

    const Evidence& m_evidence;
    int m_classes;
    std::span<const EffectSupport> m_supports;
    std::vector<std::size_t> m_left; ///< By slot; see trials_left_at_one_value.
    std::vector<Pick> m_first;
};

} // namespace

Relevance score_assignments(const Evidence& evidence, int classes, std::span<const EffectSupport> supports)
{
    if (auto shortage = find_shortage(evidence)) {
        return {.classes = classes, .shortage = std::move(shortage)};
    }
    return Scoring(evidence, classes, supports).run();
}

} // namespace lamarck::analysis
