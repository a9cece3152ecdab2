#include "search/study/mind.hpp"

#include "models/summary.hpp"
#include "support/clock.hpp"

#include <algorithm>

namespace lamarck::search {
using problems::Status;
using results::Evaluation;
using results::Purpose;
using results::Search;
namespace {

constexpr double k_longest_replay_seconds = 20;
constexpr std::size_t k_trials_per_reduction = 4;
constexpr std::size_t k_most_reductions = 40;

/// With the seed of an earlier search, a new one would first have to draw all that the earlier one drew.
ga::Settings settings_after(ga::Settings settings, std::size_t adopted)
{
    constexpr std::uint64_t k_odd_stride = 0x9E3779B97F4A7C15;
    settings.seed += adopted * k_odd_stride;
    return settings;
}

/// Decides which results of other searches still hold.
class Precedents {
public:
    Precedents(const results::Reader& reader, const Search& search, const problems::Problem& problem)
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

void note_identity(const Evaluation& evaluation, Twins& twins)
{
    if (evaluation.outcome.identity) {
        twins.note(*evaluation.outcome.identity, evaluation.trial);
    }
}

} // namespace

std::unique_ptr<Mind> Mind::restore(const results::Reader& reader, const Search& search,
                                    const problems::Problem& problem, Twins& twins,
                                    const ga::TransferPrior* transfer_prior)
{
    const Precedents precedents(reader, search, problem);
    const auto informed = [&](std::size_t own_trials) {
        auto mind = std::make_unique<Mind>(problem, search, precedents.trials() + own_trials, transfer_prior);
        reader.each_evaluation(search.revision, [&](Evaluation&& evaluation) {
            if (precedents.holds(evaluation)) {
                mind->adopt(evaluation, true, twins);
            }
            return precedents.trials() > 0;
        });
        mind->m_inherited = mind->m_tuner.history().size();
        return mind;
    };
    auto mind = informed(0);
    const support::Stopwatch replaying;
    bool is_on_course = true;
    reader.each_evaluation(search.revision, [&](Evaluation&& evaluation) {
        if (is_in_budget_of(search, evaluation)) {
            note_identity(evaluation, twins);
            is_on_course =
                !evaluation.corrected && replaying.seconds() < k_longest_replay_seconds && mind->replay(evaluation);
        }
        return is_on_course;
    });
    if (!is_on_course) {
        mind = informed(results::total_of(reader.tally(search.key)));
        reader.each_evaluation(search.revision, [&](Evaluation&& evaluation) {
            if (is_in_budget_of(search, evaluation)) {
                mind->adopt(evaluation, false, twins);
                ++mind->m_spent;
            }
            return true;
        });
    }
    return mind;
}

Mind::Mind(const problems::Problem& problem, const Search& search, std::size_t adopted,
           const ga::TransferPrior* transfer_prior)
    : m_problem(problem), m_budget(search.plan.budget), m_may_repeat(search.kind == results::SearchKind::ask_tell),
      m_reserve(problem.reduces && !m_may_repeat && search.plan.seeks_winner()
                    ? std::min(m_budget.value_or(0) / k_trials_per_reduction, k_most_reductions)
                    : 0),
      m_tuner(problem, settings_after(search.plan.settings, adopted),
              {search.plan.fixed_parameters, search.plan.starts, search.kind == results::SearchKind::tune,
               search.plan.skips_baseline, transfer_prior})
{
}

std::optional<ga::Ask> Mind::ask()
{
    if (m_unanswered.empty()) {
        return is_spent() ? std::nullopt : ask_tuner();
    }
    ga::Ask ask = std::move(m_unanswered.front());
    m_unanswered.pop_front();
    return ask;
}

void Mind::name(ga::TrialId trial, results::TrialKey key)
{
    m_keys.resize(std::max<std::size_t>(m_keys.size(), trial + 1));
    m_keys[trial] = key;
}

std::optional<ga::Ask> Mind::ask_tuner()
{
    ++m_asks;
    auto ask = m_tuner.ask({m_budget ? std::optional(*m_budget - m_spent - m_reserve) : std::nullopt, m_may_repeat});
    m_spent += ask ? 1 : 0;
    return ask;
}

void Mind::count_extra(results::TrialKey key, const problems::Configuration& asked, const ga::Result& result)
{
    learn(key, asked, result, false);
    ++m_spent;
}

void Mind::adopt(const Evaluation& evaluation, bool is_foreign, Twins& twins)
{
    note_identity(evaluation, twins);
    const auto asked = m_problem.space.match(evaluation.asked).configuration;
    if (asked && (m_tuner.obeys_fixed_parameters(*asked) || asked == m_problem.baseline)) {
        ga::Result result = ga::result_of(m_problem, *asked, evaluation.outcome);
        if (const double cost = result.is_ok() ? models::median(result.costs) : 0; evaluation.corrected && cost != 0) {
            result.scale(*evaluation.corrected / cost);
        }
        learn(evaluation.trial, *asked, result, is_foreign);
    }
}

void Mind::learn(results::TrialKey key, const problems::Configuration& asked, const ga::Result& result, bool is_foreign)
{
    const auto again = m_tuner.history().find(asked);
    const ga::TrialId trial = m_tuner.adopt(asked, result, is_foreign, again);
    if (!again) {
        name(trial, key);
    }
}

bool Mind::replay(const Evaluation& evaluation)
{
    while (m_asks < evaluation.asks && !is_spent()) {
        if (auto ask = ask_tuner()) {
            m_unanswered.push_back(std::move(*ask));
        }
    }
    const auto asked = m_problem.space.match(evaluation.asked).configuration;
    if (evaluation.purpose == Purpose::reduction && asked && m_unanswered.empty()) {
        count_extra(evaluation.trial, *asked, ga::result_of(m_problem, *asked, evaluation.outcome));
        return m_asks == evaluation.asks;
    }
    const auto ask = std::find_if(m_unanswered.begin(), m_unanswered.end(), [&](const ga::Ask& open) {
        return open.proposal.configuration == asked && open.is_repeat() == (evaluation.purpose == Purpose::repeat);
    });
    if (m_asks != evaluation.asks || ask == m_unanswered.end()) {
        return false;
    }
    name(ask->trial, evaluation.trial);
    tell(*ask, ga::result_of(m_problem, *asked, evaluation.outcome));
    m_unanswered.erase(ask);
    return true;
}

} // namespace lamarck::search
