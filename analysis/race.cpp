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
constexpr int k_longest_race = problems::Protocol::k_most_rounds * 5 / 2;
constexpr std::uint64_t k_order_stream = 0xC0;

class Race {
public:
    Race(const RaceOptions& options, const RunOnce& run)
        : m_options(options), m_run(run), m_random(options.seed, k_order_stream), m_running(options.candidates),
          m_batches(options.candidates), m_result{std::vector<RaceResult::Candidate>(options.candidates),
                                                  options.reference}
    {
        std::iota(m_running.begin(), m_running.end(), 0);
    }

    RaceResult execute()
    {
        run_rounds(m_options.rounds);
        choose_winner();
        if (is_undecided()) {
            m_challenger = leader();
            run_rounds(std::max(m_options.rounds * 5 / 2, std::min(m_options.affordable_rounds, k_longest_race)));
            choose_winner();
        }
        return m_result;
    }

private:
    const std::vector<double>& costs(std::size_t candidate) const { return m_result.candidates[candidate].costs; }
    bool is_working(std::size_t candidate) const { return !m_result.candidates[candidate].has_failed; }

    bool must_end() const
    {
        return m_round >= problems::Protocol::k_fewest_rounds && m_options.is_late && m_options.is_late();
    }

    void run_rounds(int rounds)
    {
        for (; m_round < rounds && !must_end(); ++m_round) {
            std::vector<std::size_t> order = m_running;
            if (m_options.drops_losers && m_round >= m_options.rounds_before_dropping) {
                std::erase_if(
                    order, [&, best = leader()](std::size_t candidate) { return best && is_loser(candidate, *best); });
            }
            if (m_challenger && m_options.drops_losers && is_working(*m_challenger)) {
                std::erase_if(order, [&](std::size_t candidate) {
                    return candidate != m_challenger && candidate != m_options.reference;
                });
            }
            run_batch(std::move(order));
        }
        // A candidate that was dropped but now leads makes up its missed runs, alternating with the reference.
        while (leader() && std::ssize(costs(*leader())) < m_round) {
            const std::size_t behind = *leader();
            const auto reference = m_options.reference;
            run_batch(reference && reference != behind && is_working(*reference) ? std::vector{behind, *reference}
                                                                                 : std::vector{behind});
        }
    }

    /// One batch: a run of each, in a random order.
    void run_batch(std::vector<std::size_t> candidates)
    {
        ++m_batch;
        m_random.shuffle(candidates);
        for (const std::size_t candidate : candidates) {
            if (const auto cost = m_run(candidate)) {
                m_result.candidates[candidate].costs.push_back(*cost);
                m_batches[candidate].push_back(m_batch);
            } else {
                m_result.candidates[candidate].has_failed = true;
                std::erase(m_running, candidate);
            }
        }
    }

    /// Its every run was worse than every run of the leader.
    bool is_loser(std::size_t candidate, std::size_t best) const
    {
        // As many runs of each, so that a later outlier of the leader does not bring the dropped candidates back.
        const auto theirs = std::span(costs(best)).first(std::min(costs(best).size(), costs(candidate).size()));
        return candidate != m_options.reference && candidate != m_options.preferred &&
               *std::min_element(costs(candidate).begin(), costs(candidate).end()) >
                   *std::max_element(theirs.begin(), theirs.end());
    }

    std::optional<std::size_t> leader() const
    {
        const auto key = [&](std::size_t candidate) {
            return std::tuple(models::median(costs(candidate)), candidate != m_options.reference, candidate);
        };
        std::optional<std::size_t> best;
        for (const std::size_t candidate : m_running) {
            if ((m_options.may_reference_win || candidate != m_options.reference) &&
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
    models::Interval advantage(std::size_t better, std::size_t worse, double alpha) const
    {
        // Only batches that both took part in count, or a drift of the machine would pass for a difference.
        const auto scaled = [&, is_ratio = have_common_sign(better, worse)](std::size_t candidate, std::size_t other) {
            std::vector<double> values;
            for (std::size_t run = 0; run < costs(candidate).size(); ++run) {
                if (std::binary_search(m_batches[other].begin(), m_batches[other].end(), m_batches[candidate][run])) {
                    const double cost = costs(candidate)[run];
                    values.push_back(!is_ratio ? cost : cost > 0 ? std::log(cost) : -std::log(-cost));
                }
            }
            return values;
        };
        return models::shift_between(scaled(better, worse), scaled(worse, better), alpha);
    }

    /// One test, without correction: a tie is a warning to the user, and should not be claimed too easily either.
    bool is_tied(std::size_t candidate, std::size_t with) const
    {
        const models::Interval gap = advantage(with, candidate, 1 - RaceResult::k_confidence);
        return gap.low <= 0 && gap.high >= 0;
    }

    bool is_as_good(std::size_t candidate, std::size_t best) const
    {
        const models::Interval gap = advantage(best, candidate, 1 - RaceResult::k_confidence);
        const double uncertainty = (gap.high - gap.low) / 4;
        return gap.estimate <= (have_common_sign(candidate, best)
                                    ? std::clamp(uncertainty, m_options.negligible, m_options.largest_tolerated)
                                    : uncertainty);
    }

    void choose_winner()
    {
        compare_with_reference();
        const auto best = leader();
        const auto preferred = m_options.preferred;
        const auto is_proven = [&](std::size_t candidate) { return m_result.candidates[candidate].beats_reference; };
        const bool is_preferable = best && preferred && is_working(*preferred) && is_as_good(*preferred, *best) &&
                                   (is_proven(*preferred) || !is_proven(*best));
        m_result.winner = is_preferable ? preferred : best;
        for (const std::size_t index : m_running) {
            m_result.candidates[index].is_tied = best && index != m_result.winner && is_tied(index, *m_result.winner);
        }
    }

    void compare_with_reference()
    {
        const auto reference = m_options.reference;
        const auto rivals = static_cast<double>(std::max<std::size_t>(m_options.candidates, 2) - 1);
        for (std::size_t index = 0; index < m_options.candidates; ++index) {
            RaceResult::Candidate& candidate = m_result.candidates[index];
            candidate = {.costs = candidate.costs, .has_failed = candidate.has_failed};
            if (reference && index != reference && is_working(index) && is_working(*reference)) {
                const auto gap =
                    advantage(index, *reference, (1 - RaceResult::k_confidence) / (rivals * k_stopping_points));
                candidate.beats_reference = gap.low > 0;
                if (have_common_sign(index, *reference)) {
                    candidate.speedup = {std::exp(gap.estimate), std::exp(gap.low), std::exp(gap.high)};
                }
            }
        }
    }

    /// There seems to be a gain worth having, but it is not proven.
    bool is_undecided() const
    {
        const auto winner = leader();
        if (!winner || !m_options.reference || winner == m_options.reference || !is_working(*m_options.reference)) {
            return false;
        }
        const RaceResult::Candidate& candidate = m_result.candidates[*winner];
        return !candidate.beats_reference &&
               (!candidate.speedup || candidate.speedup->estimate > 1 + m_options.negligible);
    }

    const RaceOptions& m_options;
    const RunOnce& m_run;
    support::Random m_random;
    std::vector<std::size_t> m_running;      ///< Those that have not failed.
    std::vector<std::vector<int>> m_batches; ///< For each candidate, the batch of each of its runs.
    RaceResult m_result;
    std::optional<std::size_t> m_challenger; ///< The leader, whose gain further rounds are to prove.
    int m_round = 0;
    int m_batch = 0;
};

} // namespace

RaceResult run_race(const RaceOptions& options, const RunOnce& run)
{
    return Race(options, run).execute();
}

bool has_step(const RaceResult& race)
{
    constexpr double k_least_jump = 0.25;
    const auto is_below = [](std::span<const double> low, std::span<const double> high) {
        const double top = *std::max_element(low.begin(), low.end());
        return *std::min_element(high.begin(), high.end()) > top + k_least_jump * std::abs(top);
    };
    for (std::size_t round = 1; round < std::size_t{k_longest_race}; ++round) {
        std::size_t compared = 0;
        std::size_t risen = 0;
        std::size_t fallen = 0;
        for (const RaceResult::Candidate& candidate : race.candidates) {
            // Within the round of the step, either speed may hold.
            if (const std::span costs(candidate.costs); round + 1 < costs.size()) {
                ++compared;
                risen += is_below(costs.first(round), costs.subspan(round + 1)) ? 1 : 0;
                fallen += is_below(costs.subspan(round + 1), costs.first(round)) ? 1 : 0;
            }
        }
        if (compared > 1 && std::max(risen, fallen) == compared) {
            return true;
        }
    }
    return false;
}

} // namespace lamarck::analysis
