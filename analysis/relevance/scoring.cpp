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
struct Ballot {
    std::vector<Pick> picks;
    std::vector<int> points;
};

class Scoring {
public:
    Scoring(const Evidence& evidence, int classes, std::span<const Backing> backings)
        : m_evidence(evidence), m_classes(classes), m_backings(backings)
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
        const std::array ballots{cluster(m_first), cluster(drop_most_harmful(m_evidence)),
                                 cluster(largest_contrast(m_evidence, good))};
        std::vector<std::pair<Score, double>> scores;
        for (Slot slot = 0; slot < m_first.size(); ++slot) {
            if (m_first[slot].level) {
                scores.emplace_back(score_of(slot, ballots),
                                    m_backings.empty() ? m_first[slot].figure : m_backings[slot].size);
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

    bool is_backed(Slot slot) const { return m_backings.empty() || m_backings[slot].kind != Backing::Kind::none; }

    /// The parameter with the first heuristic's largest figure draws the line.
    std::size_t count_good() const
    {
        std::pair<double, std::size_t> first{0, 0};
        for (Slot slot = 0; slot < m_first.size(); ++slot) {
            if (!has_one_value(slot) && is_backed(slot) && m_first[slot].figure > 0) {
                first = std::max(first, {m_first[slot].figure, m_left[slot]});
            }
        }
        return first.second;
    }

    Ballot cluster(std::vector<Pick> picks) const
    {
        Ballot ballot{std::move(picks), std::vector(m_first.size(), 1)};
        std::vector<Slot> slots;
        std::vector<double> figures;
        for (Slot slot = 0; slot < m_first.size(); ++slot) {
            if (has_one_value(slot)) {
                continue;
            }
            const double figure = is_backed(slot) ? ballot.picks[slot].figure : 0;
            if (std::isinf(figure)) {
                ballot.points[slot] = m_classes;
            } else {
                slots.push_back(slot);
                figures.push_back(figure);
            }
        }
        const std::vector<int> classes = single_link_classes(figures, m_classes);
        for (std::size_t index = 0; index < slots.size(); ++index) {
            ballot.points[slots[index]] = figures[index] > 0 ? m_classes - classes[index] : 1;
        }
        return ballot;
    }

    /// Where the heuristics choose different values, each gives its fewest points to those that it did not choose.
    std::pair<Code, int> elect(Slot slot, std::span<const Ballot> ballots) const
    {
        std::pair<Code, int> winner{*m_first[slot].level, 0};
        for (const Ballot& proposer : ballots) {
            const auto level = proposer.picks[slot].level;
            int points = 0;
            for (const Ballot& ballot : ballots) {
                points += ballot.picks[slot].level == level ? ballot.points[slot] : 1;
            }
            if (level && points > winner.second) {
                winner = {*level, points};
            }
        }
        return winner;
    }

    int within_backing(Slot slot, int points) const
    {
        if (m_backings.empty() || !is_backed(slot)) {
            return points;
        }
        const int most = k_heuristics * m_classes - (m_backings[slot].kind == Backing::Kind::shared ? 2 : 0);
        return std::max(k_heuristics, std::min(std::max(points, k_heuristics + 1), most));
    }

    Score score_of(Slot slot, std::span<const Ballot> ballots) const
    {
        const Factor& factor = m_evidence.factors[slot];
        const auto [code, points] = elect(slot, ballots);
        const problems::Gene in_best = m_evidence.trials[m_evidence.working.front()].configuration.genes[slot];
        const auto proven = std::find_if(factor.levels.begin(), factor.levels.end(), [&](const Level& one) {
            return one.gene == in_best && !m_backings.empty() && m_backings[slot].best == in_best;
        });
        const Level& level = proven != factor.levels.end() ? *proven : factor.levels[code];
        const bool is_shared = is_constant(slot);
        return {is_shared ? k_heuristics * m_classes : within_backing(slot, points),
                factor.name,
                level.value,
                is_shared,
                is_shared || is_backed(slot),
                in_best == level.gene};
    }

    const Evidence& m_evidence;
    int m_classes;
    std::span<const Backing> m_backings;
    std::vector<std::size_t> m_left; ///< By slot; see trials_left_at_one_value.
    std::vector<Pick> m_first;
};

} // namespace

Relevance score_assignments(const Evidence& evidence, int classes, std::span<const Backing> backings)
{
    if (auto shortage = find_shortage(evidence)) {
        return {.classes = classes, .shortage = std::move(shortage)};
    }
    return Scoring(evidence, classes, backings).run();
}

} // namespace lamarck::analysis
