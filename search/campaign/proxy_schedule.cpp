#include "search/campaign/proxy_schedule.hpp"

#include "evaluator/work_area.hpp"
#include "knowledge/transfer/family_model.hpp"
#include "problems/file/problem_file.hpp"
#include "problems/file/proxies.hpp"
#include "problems/fixing/conflicts.hpp"
#include "results/writer.hpp"
#include "search/executors/job_runner.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::search {
using evaluator::ResolvedProblem;
using results::Search;
using results::StopReason;
namespace {

/// The real problem or a proxy, with what its search has used so far.
struct Level {
    std::string setting; ///< Empty for the real one.
    ResolvedProblem resolved;
    std::optional<Search> search;
    SearchSummary latest{};
    bool is_done = false; ///< It has nothing left to try, or nothing has worked.
};

class ProxySchedule {
public:
    ProxySchedule(results::Writer& writer, Level real, std::vector<Level> proxies, const SearchRunner& runner,
                  Listener& listener, const ProxyOptions& options)
        : m_writer(writer), m_plan(real.search->plan), m_real(std::move(real)), m_proxies(std::move(proxies)),
          m_runner(runner), m_listener(listener), m_options(options)
    {
    }

    SearchSummary run()
    {
        try {
            use_proxies();
        } catch (const Stopped& stopped) {
            m_writer.note_stop_reason(m_real.search->key, stopped.reason);
            return {m_real.search->key, m_real.search->revision, stopped.reason};
        }
        if (const std::size_t trials = proxy_usage().trials; trials > 0) {
            m_listener.on_note(fmt::format("The proxies took {} and {}. The rest is measured at the real value.",
                                           support::count_of(trials, "evaluation"),
                                           support::format_duration(proxy_usage().seconds)));
        }
        return m_runner.run(prepared(m_real), m_real.resolved);
    }

private:
    void use_proxies()
    {
        Level& cheapest = m_proxies.front();
        if (has_baseline()) {
            take_turn(m_real, 1, 1);
            take_turn(cheapest, 1, m_options.largest_share);
            if (!saves_enough(cheapest)) {
                return;
            }
        }
        take_turn(cheapest, m_options.enough_trials, m_options.unverified_share, m_options.fewest_trials);
        if (!best_of(cheapest)) {
            return;
        }
        // Too few trials make no model, but their best is still a better start than a random one.
        if (cheapest.latest.usage.trials < knowledge::SourceOptions().fewest_trials) {
            m_plan.starts.push_back(best_of(cheapest)->asked);
            m_real.search->plan.starts = m_plan.starts;
            return;
        }
        for (Level& proxy : m_proxies) {
            const std::size_t enough = &proxy == &cheapest ? m_options.enough_trials : m_options.enough_later_trials;
            if (&proxy != &cheapest) {
                take_turn(proxy, enough, m_options.unverified_share);
            }
            if (wants_more(proxy, enough) && is_verified() && saves_enough(proxy)) {
                take_turn(proxy, enough, m_options.largest_share);
            }
            if (m_is_verified == false) {
                return;
            }
        }
        is_verified();
    }

    bool has_baseline() const
    {
        const problems::Problem& problem = m_real.resolved.problem;
        return problem.baseline &&
               (m_real.search->kind == results::SearchKind::tune ||
                problems::lies_in(problems::narrowed(problem.space, m_plan.fixed_parameters), *problem.baseline));
    }

    std::optional<double> seconds_limit() const { return m_plan.cost_budget ? m_plan.cost_budget : m_plan.seconds; }

    SearchUsage proxy_usage() const
    {
        SearchUsage sum;
        for (const Level& proxy : m_proxies) {
            sum.trials += proxy.latest.usage.trials;
            sum.seconds += proxy.latest.usage.seconds;
        }
        return sum;
    }

    /// Of the limits, as far as the proxies have not used it.
    SearchUsage left_of_share(double share) const
    {
        const SearchUsage used = proxy_usage();
        const auto trials =
            m_plan.budget ? static_cast<std::size_t>(share * static_cast<double>(*m_plan.budget)) : SIZE_MAX / 2;
        return {trials - std::min(trials, used.trials),
                seconds_limit() ? share * *seconds_limit() - used.seconds : std::numeric_limits<double>::max()};
    }

    bool wants_more(const Level& proxy, std::size_t enough) const
    {
        const SearchUsage left = left_of_share(m_options.largest_share);
        const std::size_t fewest = m_options.fewest_later_trials;
        return !proxy.is_done && proxy.latest.usage.trials + fewest <= enough && left.trials >= fewest &&
               left.seconds >= static_cast<double>(fewest) * seconds_of_best(proxy).value_or(0);
    }

    std::optional<results::Trial> best_of(const Level& level) const
    {
        return level.search && level.search->winner ? std::optional(m_writer.reader().trial(*level.search->winner))
                                                    : std::nullopt;
    }

    std::optional<double> seconds_of_best(const Level& level) const
    {
        const auto best = best_of(level);
        const double seconds = best ? m_writer.reader().evaluations(best->key).front().outcome.seconds : 0;
        return seconds > 0 ? std::optional(seconds) : std::nullopt;
    }

    bool saves_enough(const Level& proxy) const
    {
        const auto ours = seconds_of_best(proxy);
        const auto real = seconds_of_best(m_real);
        if (ours && real && *real < m_options.least_saving * *ours) {
            m_listener.on_note(
                fmt::format("The proxy {} is left aside: an evaluation takes {} with it, and {} without.",
                            proxy.setting, support::format_duration(*ours), support::format_duration(*real)));
            return false;
        }
        return true;
    }

    /// Measures at the real value what the proxies recommend, and one configuration that they call clearly worse,
    /// unless the baseline is one. They are trusted unless the real results have the opposite order.
    bool is_verified()
    {
        if (!m_is_verified) {
            take_turn(m_real, m_real.latest.usage.trials + 1, 1);
            const problems::Problem& problem = m_real.resolved.problem;
            std::vector<knowledge::RelatedProblem> sources;
            for (const Level& proxy : m_proxies) {
                if (best_of(proxy)) {
                    sources.push_back(knowledge::load_revision(m_writer.reader(), proxy.search->revision));
                }
            }
            const auto model = knowledge::FamilyModel::of(problem, m_real.resolved.provenance.platform, sources);
            if (const auto worst = model && !agreement(*model) ? contrast() : std::nullopt) {
                m_real.search->plan.starts = {*worst};
                take_turn(m_real, m_real.latest.usage.trials + 1, 1);
                m_real.search->plan.starts = m_plan.starts;
            }
            const bool is_contradicted = model && agreement(*model).value_or(0) < 0;
            m_is_verified = model && !is_contradicted && best_of(m_real);
            if (is_contradicted) {
                m_listener.on_note("The real results contradict the proxies, so the search goes on without them.");
                m_real.search->plan.starts_cold = true;
            }
        }
        return *m_is_verified;
    }

    /// The worst that has worked with the cheapest proxy. The cutoff keeps it cheap. If the proxies' best has failed
    /// and left no cutoff, it is the better guess.
    std::optional<problems::Assignment> contrast() const
    {
        const problems::Space left = problems::narrowed(m_real.resolved.problem.space, m_plan.fixed_parameters);
        std::optional<results::Trial> worst;
        m_writer.reader().each_trial(m_proxies.front().search->revision, [&](const results::Trial& trial) {
            if (trial.cost && (!worst || trial.ranked_cost() > worst->ranked_cost()) &&
                left.match(trial.asked).configuration) {
                worst = trial;
            }
        });
        return worst ? std::optional(worst->asked) : std::nullopt;
    }

    /// The pairs of real results that are in the model's order, less those in the opposite one. Nothing if the model
    /// tells no two of them clearly apart.
    std::optional<int> agreement(const knowledge::FamilyModel& model) const
    {
        std::vector<problems::Configuration> measured;
        std::vector<double> costs;
        for (const results::Reading& reading :
             knowledge::load_revision(m_writer.reader(), m_real.search->revision).readings) {
            measured.push_back(reading.configuration);
            costs.push_back(reading.cost.value_or(std::numeric_limits<double>::infinity()));
        }
        const std::vector<double> regrets = model.expected_regrets(measured);
        std::optional<int> sum;
        for (std::size_t better = 0; better < costs.size(); ++better) {
            for (std::size_t worse = 0; worse < costs.size(); ++worse) {
                if (regrets[worse] - regrets[better] > m_options.clear_regret) {
                    const bool is_reversed =
                        costs[worse] + m_options.clear_reversal * std::abs(costs[worse]) < costs[better];
                    sum = sum.value_or(0) + (is_reversed ? -1 : costs[better] < costs[worse] ? 1 : 0);
                }
            }
        }
        return sum;
    }

    /// The level's search with the limits that the others leave it, stored as running.
    Search prepared(Level& level)
    {
        const bool is_real = &level == &m_real;
        const SearchUsage proxies = proxy_usage();
        const double others = proxies.seconds + m_real.latest.usage.seconds - level.latest.usage.seconds;
        if (!level.search) {
            results::Plan plan = m_plan;
            plan.only_probes = true;
            for (problems::Assignment& start : plan.starts) {
                start = problems::keep_consistent(level.resolved.problem.space, start, plan.fixed_parameters)
                            .kept.preferred_values();
            }
            std::erase(plan.starts, problems::Assignment());
            plan.settings.seed += 1 + static_cast<std::uint64_t>(&level - m_proxies.data());
            if (!plan.work_folder.empty()) {
                plan.work_folder =
                    evaluator::WorkArea::create_below(plan.work_folder.parent_path(), level.resolved.problem.name);
            }
            level.search = begin_search(m_writer, m_real.search->kind, level.resolved, plan, m_listener);
        }
        Search& search = *level.search;
        if (is_real) {
            search.plan.proxy_trials = proxies.trials;
            search.seconds = m_elapsed;
        }
        results::Transaction transaction = m_writer.begin();
        m_writer.reopen(search);
        transaction.commit();
        Search limited = search;
        if (m_plan.seconds && !is_real) {
            limited.plan.seconds = search.seconds + *m_plan.seconds - m_elapsed;
        }
        if (m_plan.cost_budget) {
            limited.plan.last_start = *m_plan.cost_budget - others;
        }
        return limited;
    }

    /// Runs a level until it has that many trials, or the proxies have used that share of the limits. For its `fewest`
    /// trials, they may use the largest share.
    void take_turn(Level& level, std::size_t trials, double share, std::size_t fewest = 0)
    {
        if (fewest > 0) {
            take_turn(level, fewest, m_options.largest_share);
        }
        const bool is_real = &level == &m_real;
        const SearchUsage used = level.latest.usage;
        const SearchUsage left = left_of_share(share);
        if (level.is_done || used.trials >= trials || left.trials == 0 || left.seconds <= 0) {
            return;
        }
        if (!is_real && &level != m_current) {
            m_listener.on_note(fmt::format("Searching with the proxy {}.", level.setting));
        }
        m_current = &level;
        Search search = prepared(level);
        search.plan.only_probes = true;
        search.plan.budget = std::min(trials, used.trials + left.trials) + search.plan.proxy_trials;
        const double unlimited = std::numeric_limits<double>::max();
        search.plan.last_start =
            std::min(is_real ? unlimited : used.seconds + left.seconds, search.plan.last_start.value_or(unlimited));
        level.latest = m_runner.run(search, level.resolved);
        for (const Search& stored : m_writer.reader().searches(search.revision)) {
            if (stored.key == search.key) {
                m_elapsed += stored.seconds - search.seconds;
                level.search->seconds = stored.seconds;
                level.search->winner = stored.winner;
            }
        }
        if (is_real && !m_plan.cost_budget) {
            level.latest.usage.seconds = used.seconds + level.search->seconds - search.seconds;
        }
        prepared(m_real);
        m_writer.note_progress(m_real.search->key, m_elapsed, m_real.search->winner);
        const StopReason reason = level.latest.stop_reason;
        level.is_done = reason != StopReason::budget && reason != StopReason::time;
        if (reason == StopReason::closed || reason == StopReason::interrupted || reason == StopReason::disk_full ||
            (is_real && !results::is_complete(reason))) {
            if (!is_real) {
                // `resume` continues only the real search.
                m_writer.note_stop_reason(search.key, StopReason::closed);
            }
            throw Stopped(reason);
        }
    }

    results::Writer& m_writer;
    results::Plan m_plan;
    Level m_real;
    std::vector<Level> m_proxies;
    const SearchRunner& m_runner;
    Listener& m_listener;
    const ProxyOptions& m_options;
    const Level* m_current = nullptr;
    double m_elapsed = 0; ///< By the clock, for all levels together.
    std::optional<bool> m_is_verified;
};

/// Constraints may read the proxy's option. Its baseline is then the nearest valid one. Throws InputError if nothing
/// is valid, or the fixed parameters are not.
problems::Definition fitted(problems::Definition proxy, const problems::Problem& real, const results::Plan& plan)
{
    problems::Definition bare = proxy;
    bare.document.erase("baseline");
    bare.document.erase("reduce");
    const problems::Space space = problems::read_problem(std::move(bare)).space;
    if (const auto conflict = problems::find_conflict(space, plan.fixed_parameters)) {
        throw support::InputError(conflict->description);
    }
    support::Random random(0);
    const problems::Configuration nearest = problems::complete(space, {}, real.baseline, random);
    if (real.baseline && nearest != real.baseline) {
        proxy.document.set("baseline", space.searched(nearest).json());
    }
    return proxy;
}

} // namespace

SearchSummary run_with_proxies(results::Writer& writer, Search search, const ResolvedProblem& resolved,
                               const SearchRunner& runner, Listener& listener, const ProxyOptions& options)
{
    std::vector<problems::Proxy> proxies = problems::proxies_of(resolved.problem.definition);
    const results::Plan& plan = search.plan;
    if (proxies.empty() || !plan.seeks_winner() || plan.starts_cold || resolved.procedure.table ||
        plan.settings.strategy != ga::StrategyKind::guided ||
        writer.reader().tally(search.key).contains(problems::Status::ok)) {
        return runner.run(search, resolved);
    }
    std::vector<Level> levels;
    levels.reserve(proxies.size());
    for (problems::Proxy& proxy : proxies) {
        try {
            levels.push_back(
                {proxy.setting, runner.resolve(fitted(std::move(proxy.definition), resolved.problem, plan))});
        } catch (const support::InputError& error) {
            listener.on_note(fmt::format("The proxy {} is left aside: {}", proxy.setting, error.what()));
        }
    }
    if (levels.empty()) {
        return runner.run(search, resolved);
    }
    return ProxySchedule(writer, {"", resolved, std::move(search)}, std::move(levels), runner, listener, options).run();
}

} // namespace lamarck::search
