#include "lamarck/search.hpp"

#include "api/translation.hpp"
#include "search/campaign/tune.hpp"
#include "search/executors/reported_outcome.hpp"
#include "search/policies/reported_cutoff.hpp"
#include "search/study/study.hpp"
#include "support/formats/json_field.hpp"

#include <limits>

#include <fmt/core.h>

namespace lamarck {
using support::Json;
namespace {

/// The fields name the option in their errors.
results::Plan plan_of(const SearchOptions& options)
{
    constexpr std::int64_t k_most = std::numeric_limits<std::int64_t>::max();
    const Json json = Json::object({{"budget", options.budget},
                                    {"seed", options.seed},
                                    {"strategy", options.strategy},
                                    {"populations", options.populations}});
    const support::JsonField root(json);
    results::Plan plan;
    plan.budget = root.at("budget").integer(1, k_most);
    plan.settings.seed = root.at("seed").integer(0, k_most);
    plan.settings.strategy = static_cast<ga::StrategyKind>(root.at("strategy").choice(ga::strategy_names()));
    plan.settings.populations = root.at("populations").integer(1, 1000);
    if (options.cost_budget && !(*options.cost_budget > 0)) {
        throw support::InputError(
            fmt::format("cost_budget is {}; give a positive number of seconds", *options.cost_budget));
    }
    plan.cost_budget = options.cost_budget;
    plan.starts_cold = !options.inherits;
    return plan;
}

} // namespace

/// The caller takes the place of the search loop.
struct Search::State final : search::Listener {
    State(const problems::Problem& problem, const std::filesystem::path& database, const results::Plan& plan)
        : resolved(search::resolve_for_caller(problem)), writer(database, &stop),
          search(search::begin_search(writer, results::SearchKind::ask_tell, resolved, plan, *this)),
          study(writer, search, resolved.problem, *this)
    {
        if (writer.caution()) {
            notes.push_back(*writer.caution());
        }
    }

    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State() override
    {
        try {
            study.close(stop_reason());
        } catch (const std::exception&) { // It then counts as interrupted.
        }
    }

    void on_note(const std::string& text) override { notes.push_back(text); }

    results::StopReason stop_reason() const
    {
        if (stop.is_raised()) {
            return results::StopReason::interrupted;
        }
        const bool has_ended = study.running() == 0 && (had_no_job || study.is_spent());
        return has_ended ? study.natural_stop_reason() : results::StopReason::closed;
    }

    Trial trial(results::TrialKey key) const
    {
        return api::published(writer.reader().trial(key), resolved.problem.goal);
    }

    /// `answer` has the form of a line of `ask-tell`.
    Trial record(std::uint64_t id, const Json& answer)
    {
        const search::Job* job = study.pending(id);
        if (job == nullptr) {
            throw support::InputError(
                fmt::format("ask {} is not open; tell each id that ask() has given, and only once", id));
        }
        problems::Outcome outcome =
            search::reported_outcome(support::JsonField(answer), resolved.problem, job->configuration, search.plan);
        had_no_job = false;
        return trial(study.tell({id, std::move(outcome)}).at(0).trial);
    }

    std::vector<std::string> notes;
    support::Flag stop;
    evaluator::ResolvedProblem resolved;
    results::Writer writer;
    results::Search search;
    search::Study study;
    bool had_no_job = false; ///< At the last ask, with no tell since.
};

Search::Search(const Space& space, const std::filesystem::path& database, const SearchOptions& options)
    : m_state(api::with_public_errors(
          [&] { return std::make_unique<State>(space.m_state->problem, database, plan_of(options)); }))
{
}

Search::Search(Search&& other) noexcept = default;
Search& Search::operator=(Search&& other) noexcept = default;
Search::~Search() = default;

std::optional<Ask> Search::ask()
{
    return api::with_public_errors([&]() -> std::optional<Ask> {
        const auto job = m_state->stop.is_raised() ? std::nullopt : m_state->study.ask();
        m_state->had_no_job = !job;
        if (!job) {
            return std::nullopt;
        }
        return Ask{job->id, api::published(m_state->resolved.problem.space.searched(job->configuration)),
                   search::reported_cutoff(m_state->study, m_state->resolved.problem, *job)};
    });
}

Trial Search::tell(std::uint64_t id, const Metrics& metrics, const Configuration& repairs,
                   std::optional<double> seconds)
{
    const Json answer = Json::object({{"metrics", Json::Object(metrics.begin(), metrics.end())},
                                      {"repairs", api::assignment_of(repairs).json()},
                                      {"seconds", seconds}});
    return api::with_public_errors([&] { return m_state->record(id, answer); });
}

Trial Search::time_out(std::uint64_t id, const Metrics& bounds, double seconds)
{
    const Json answer = Json::object({{"status", name_of(problems::Status::timeout)},
                                      {"metrics", Json::Object(bounds.begin(), bounds.end())},
                                      {"seconds", seconds}});
    return api::with_public_errors([&] { return m_state->record(id, answer); });
}

Trial Search::fail(std::uint64_t id, Status status, const std::string& message, std::optional<double> seconds)
{
    if (status == Status::ok) {
        throw InputError("a failure cannot have the status ok; give its metrics to tell()");
    }
    const Json answer = Json::object(
        {{"status", name_of(static_cast<problems::Status>(status))}, {"message", message}, {"seconds", seconds}});
    return api::with_public_errors([&] { return m_state->record(id, answer); });
}

std::optional<Trial> Search::best() const
{
    const auto winner = m_state->study.winner();
    return api::with_public_errors([&] { return winner ? std::optional(m_state->trial(*winner)) : std::nullopt; });
}

std::vector<std::string> Search::notes() const
{
    return m_state->notes;
}

} // namespace lamarck
