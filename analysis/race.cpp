#include "analysis/race.hpp"

#include "models/summary.hpp"
#include "problems/protocol.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamarck::analysis {
using results::RaceResult;
namespace {

constexpr double k_stopping_points = 2;
constexpr std::uint64_t k_order_stream = 0xC0;

class Race {
public:
    Race(const RaceOptions& rules, const RunOnce& run)
        : m_rules(rules), m_run(run), m_random(rules.seed, k_order_stream), m_running(rules.candidates),
          m_heats(rules.candidates), m_race{std::vector<RaceResult::Candidate>(rules.candidates), rules.reference}
    {
        std::iota(m_running.begin(), m_running.end(), 0);
    }

    RaceResult hold()
    {
        play_until(m_rules.rounds);
        judge();
        if (is_open()) {
            m_challenger = leader();
            play_until(m_rules.rounds * 5 / 2);
            judge();
        }
        return m_race;
    }

private:
    const std::vector<double>& costs(std::size_t candidate) const { return m_race.candidates[candidate].costs; }
    bool is_sound(std::size_t candidate) const { return !m_race.candidates[candidate].has_failed; }

    bool must_end() const
    {
        return m_round >= problems::Protocol::k_fewest_rounds && m_rules.is_late && m_rules.is_late();
    }

    void play_until(int rounds)
    {
        for (; m_round < rounds && !must_end(); ++m_round) {
            std::vector<std::size_t> order = m_running;
            if (m_rules.drops_losers && m_round >= m_rules.rounds_before_dropping) {
                std::erase_if(
                    order, [&, best = leader()](std::size_t candidate) { return best && is_loser(candidate, *best); });
            }
            if (m_challenger && m_rules.drops_losers && is_sound(*m_challenger)) {
                std::erase_if(order, [&](std::size_t candidate) {
                    return candidate != m_challenger && candidate != m_rules.reference;
                });
            }
            play(std::move(order));
        }
        // One that sat out and leads after all must catch up, in turns with the reference.
        while (leader() && std::ssize(costs(*leader())) < m_round) {
            const std::size_t behind = *leader();
            const auto reference = m_rules.reference;
            play(reference && reference != behind && is_sound(*reference) ? std::vector{behind, *reference}
                                                                          : std::vector{behind});
        }
    }

    /// One heat: a run of each, in a random order.
    void play(std::vector<std::size_t> candidates)
    {
        ++m_heat;
        m_random.shuffle(candidates);
        for (const std::size_t candidate : candidates) {
            if (const auto cost = m_run(candidate)) {
                m_race.candidates[candidate].costs.push_back(*cost);
                m_heats[candidate].push_back(m_heat);
            } else {
                m_race.candidates[candidate].has_failed = true;
                std::erase(m_running, candidate);
            }
        }
    }

    /// Its every run was worse than every run of the leader.
    bool is_loser(std::size_t candidate, std::size_t best) const
    {
        // As many runs of each, so that a later outlier of the leader does not call everybody back.
        const auto theirs = std::span(costs(best)).first(std::min(costs(best).size(), costs(candidate).size()));
        return candidate != m_rules.reference && candidate != m_rules.preferred &&
               *std::min_element(costs(candidate).begin(), costs(candidate).end()) >
                   *std::max_element(theirs.begin(), theirs.end());
    }

    std::optional<std::size_t> leader() const
    {
        const auto key = [&](std::size_t candidate) {
            return std::tuple(models::median(costs(candidate)), candidate != m_rules.reference, candidate);
        };
        std::optional<std::size_t> best;
        for (const std::size_t candidate : m_running) {
            if ((m_rules.may_reference_win || candidate != m_rules.reference) &&
                (!best || key(candidate) < key(*best))) {
                best = candidate;
            }
        }
        return best;
    }

    bool have_common_sign(std::size_t a, std::size_t b) const
    {
        const auto has_sign = [&](double cost) { return cost * costs(a).front() > 0; };
        return std::all_of(costs(a).begin(), costs(a).end(), has_sign) &&
               std::all_of(costs(b).begin(), costs(b).end(), has_sign);
    }

    /// How much better `better` is: the logarithm of the speed-up where there is one, else the difference.
    models::Interval lead(std::size_t better, std::size_t worse, double alpha) const
    {
        // Only heats that both took part in count, or a drift of the machine would pass for a difference.
        const auto scaled = [&, is_ratio = have_common_sign(better, worse)](std::size_t candidate, std::size_t other) {
            std::vector<double> values;
            for (std::size_t run = 0; run < costs(candidate).size(); ++run) {
                if (std::binary_search(m_heats[other].begin(), m_heats[other].end(), m_heats[candidate][run])) {
                    const double cost = costs(candidate)[run];
                    values.push_back(!is_ratio ? cost : cost > 0 ? std::log(cost) : -std::log(-cost));
                }
            }
            return values;
        };
        return models::shift_between(scaled(better, worse), scaled(worse, better), alpha);
    }

    /// One test, without correction: a tie is a caution, and should not be claimed too easily either.
    bool is_tied(std::size_t candidate, std::size_t with) const
    {
        const models::Interval gap = lead(with, candidate, 1 - RaceResult::k_confidence);
        return gap.low <= 0 && gap.high >= 0;
    }

    bool is_as_good(std::size_t candidate, std::size_t best) const
    {
        const models::Interval gap = lead(best, candidate, 1 - RaceResult::k_confidence);
        const double doubt = (gap.high - gap.low) / 4;
        return gap.estimate <= (have_common_sign(candidate, best)
                                    ? std::clamp(doubt, m_rules.negligible, m_rules.largest_tolerated)
                                    : doubt);
    }

    void judge()
    {
        compare_with_reference();
        const auto best = leader();
        const auto preferred = m_rules.preferred;
        const auto is_proven = [&](std::size_t candidate) { return m_race.candidates[candidate].beats_reference; };
        const bool is_preferable = best && preferred && is_sound(*preferred) && is_as_good(*preferred, *best) &&
                                   (is_proven(*preferred) || !is_proven(*best));
        m_race.winner = is_preferable ? preferred : best;
        for (const std::size_t index : m_running) {
            m_race.candidates[index].is_tied = best && index != m_race.winner && is_tied(index, *m_race.winner);
        }
    }

    void compare_with_reference()
    {
        const auto reference = m_rules.reference;
        const auto rivals = static_cast<double>(std::max<std::size_t>(m_rules.candidates, 2) - 1);
        for (std::size_t index = 0; index < m_rules.candidates; ++index) {
            RaceResult::Candidate& candidate = m_race.candidates[index];
            candidate = {.costs = candidate.costs, .has_failed = candidate.has_failed};
            if (reference && index != reference && is_sound(index) && is_sound(*reference)) {
                const auto gap = lead(index, *reference, (1 - RaceResult::k_confidence) / (rivals * k_stopping_points));
                candidate.beats_reference = gap.low > 0;
                if (have_common_sign(index, *reference)) {
                    candidate.speedup = {std::exp(gap.estimate), std::exp(gap.low), std::exp(gap.high)};
                }
            }
        }
    }

    /// There seems to be a gain worth having, but it is not proven.
    bool is_open() const
    {
        const auto winner = leader();
        if (!winner || !m_rules.reference || winner == m_rules.reference || !is_sound(*m_rules.reference)) {
            return false;
        }
        const RaceResult::Candidate& candidate = m_race.candidates[*winner];
        return !candidate.beats_reference &&
               (!candidate.speedup || candidate.speedup->estimate > 1 + m_rules.negligible);
    }

    const RaceOptions& m_rules;
    const RunOnce& m_run;
    support::Random m_random;
    std::vector<std::size_t> m_running;    ///< Those that have not failed.
    std::vector<std::vector<int>> m_heats; ///< For each candidate, the heat of each of its runs.
    RaceResult m_race;
    std::optional<std::size_t> m_challenger; ///< The leader, whose gain further rounds are to prove.
    int m_round = 0;
    int m_heat = 0;
};

} // namespace

RaceResult run_race(const RaceOptions& rules, const RunOnce& run)
{
    return Race(rules, run).hold();
}

bool has_step(const RaceResult& race)
{
    constexpr double k_least_jump = 0.25;
    const auto is_below = [](std::span<const double> low, std::span<const double> high) {
        const double top = *std::max_element(low.begin(), low.end());
        return *std::min_element(high.begin(), high.end()) > top + k_least_jump * std::abs(top);
    };
    for (std::size_t round = 1; round < 3 * std::size_t{problems::Protocol::k_most_rounds}; ++round) {
        std::size_t judged = 0;
        std::size_t risen = 0;
        std::size_t fallen = 0;
        for (const RaceResult::Candidate& candidate : race.candidates) {
            // Within the round of the step, either speed may hold.
            if (const std::span costs(candidate.costs); round + 1 < costs.size()) {
                ++judged;
                risen += is_below(costs.first(round), costs.subspan(round + 1)) ? 1 : 0;
                fallen += is_below(costs.subspan(round + 1), costs.first(round)) ? 1 : 0;
            }
        }
        if (judged > 1 && std::max(risen, fallen) == judged) {
            return true;
        }
    }
    return false;
}

} // namespace lamarck::analysis
