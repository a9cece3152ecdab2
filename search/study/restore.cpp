#include "search/study/study.hpp"

#include "models/summary.hpp"
#include "search/study/warm_start.hpp"

#include <algorithm>

namespace lamarck::search {
using problems::Status;
using results::Evaluation;
using results::Purpose;
using results::Search;
namespace {

constexpr double k_longest_replay_seconds = 20;

/// With the seed of an earlier search, a new one would first have to draw all that the earlier one drew.
ga::Settings settings_after(ga::Settings settings, std::size_t adopted)
{
    constexpr std::uint64_t k_odd_stride = 0x9E3779B97F4A7C15;
    settings.seed += adopted * k_odd_stride;
    return settings;
}

/// Decides which results of other searches are still valid.
class EarlierResults {
public:
    EarlierResults(const results::Reader& reader, const Search& search, const problems::Problem& problem)
        : m_reader(reader), m_problem(problem), m_retries_failures(search.plan.retries_failures)
    {
        for (const Search& other : reader.searches(search.revision)) {
            const results::Tally tally = reader.tally(other.key);
            if (other.key != search.key && tally.contains(Status::ok)) {
                m_has_same_limits.emplace(other.key, other.limits == search.limits);
                m_trials += results::total_of(tally);
            }
        }
    }

    /// Where nothing worked, the cause was most likely not the configurations. Nor is the baseline ever
    /// given up, since without it there is no speed-up.
    bool holds(const Evaluation& evaluation) const
    {
        const auto found = m_has_same_limits.find(evaluation.search);
        const Status status = evaluation.outcome.status;
        if ((m_retries_failures || is_baseline(evaluation)) && !m_reader.trial(evaluation.trial).cost) {
            return false;
        }
        return found != m_has_same_limits.end() && evaluation.purpose != Purpose::drift &&
               (found->second || (status != Status::timeout && status != Status::out_of_memory));
    }

    std::size_t trials() const { return m_trials; }

private:
    bool is_baseline(const Evaluation& evaluation) const
    {
        return m_problem.baseline && m_problem.space.match(evaluation.asked).configuration == m_problem.baseline;
    }

    const results::Reader& m_reader;
    const problems::Problem& m_problem;
    bool m_retries_failures;
    std::map<results::SearchKey, bool> m_has_same_limits;
    std::size_t m_trials = 0;
};

bool is_in_budget_of(const Search& search, const Evaluation& evaluation)
{
    return evaluation.search == search.key && evaluation.purpose != Purpose::drift &&
           evaluation.purpose != Purpose::confirmation && evaluation.purpose != Purpose::remeasurement;
}

} // namespace

void Study::restore()
{
    const results::Reader& reader = m_writer.reader();
    const EarlierResults earlier(reader, m_search, m_problem);
    const auto start_from_earlier = [&](std::size_t own_trials) {
        reset_strategy(earlier.trials() + own_trials);
        reader.each_evaluation(m_search.revision, [&](Evaluation&& evaluation) {
            if (earlier.holds(evaluation)) {
                adopt(evaluation, true);
            }
            return earlier.trials() > 0;
        });
        m_state.earlier_trials = tuner().history().size();
    };
    start_from_earlier(0);
    const double deadline = m_clock() + k_longest_replay_seconds;
    bool is_on_course = true;
    reader.each_evaluation(m_search.revision, [&](Evaluation&& evaluation) {
        if (is_in_budget_of(m_search, evaluation)) {
            m_duplicates.note(evaluation.outcome.identity, evaluation.trial);
            is_on_course = !evaluation.corrected && m_clock() < deadline && replay(evaluation);
        }
        return is_on_course;
    });
    if (!is_on_course) {
        start_from_earlier(results::total_of(reader.tally(m_search.key)));
        reader.each_evaluation(m_search.revision, [&](Evaluation&& evaluation) {
            if (is_in_budget_of(m_search, evaluation)) {
                adopt(evaluation, false);
                ++m_state.spent;
                m_state.reported_seconds += evaluation.outcome.seconds;
            }
            return true;
        });
    }
    set_winner(find_winner());
}

void Study::reset_strategy(std::size_t adopted)
{
    const results::Plan& plan = m_search.plan;
    m_state = {std::make_unique<ga::Tuner>(m_problem, settings_after(plan.settings, adopted),
                                           ga::TunerOptions{plan.fixed_parameters, plan.starts,
                                                            m_search.kind == results::SearchKind::tune,
                                                            plan.skips_baseline, m_family_model.get()})};
}

void Study::adopt(const Evaluation& evaluation, bool is_foreign)
{
    m_duplicates.note(evaluation.outcome.identity, evaluation.trial);
    const auto asked = m_problem.space.match(evaluation.asked).configuration;
    if (asked && (tuner().obeys_fixed_parameters(*asked) || asked == m_problem.baseline)) {
        ga::Result result = ga::result_of(m_problem, *asked, evaluation.outcome);
        if (const double cost = result.is_ok() ? models::median(result.costs) : 0; evaluation.corrected && cost != 0) {
            result.scale(*evaluation.corrected / cost);
        }
        learn(evaluation.trial, *asked, result, is_foreign);
    }
}

bool Study::replay(const Evaluation& evaluation)
{
    while (m_state.asks < evaluation.asks && has_budget_for(m_reserve + 1)) {
        if (auto ask = ask_tuner()) {
            m_state.interrupted.push_back(std::move(*ask));
        }
    }
    const auto asked = m_problem.space.match(evaluation.asked).configuration;
    if (evaluation.purpose == Purpose::reduction && asked && m_state.interrupted.empty()) {
        learn(evaluation.trial, *asked, ga::result_of(m_problem, *asked, evaluation.outcome), false);
        ++m_state.spent;
        return m_state.asks == evaluation.asks;
    }
    const auto ask = std::find_if(m_state.interrupted.begin(), m_state.interrupted.end(), [&](const ga::Ask& open) {
        return open.proposal.configuration == asked && open.is_repeat() == (evaluation.purpose == Purpose::repeat);
    });
    if (m_state.asks != evaluation.asks || ask == m_state.interrupted.end()) {
        return false;
    }
    set_key(ask->trial, evaluation.trial);
    m_state.reported_seconds += evaluation.outcome.seconds;
    m_state.tuner->tell(*ask, ga::result_of(m_problem, *asked, evaluation.outcome));
    m_state.interrupted.erase(ask);
    return true;
}

} // namespace lamarck::search
