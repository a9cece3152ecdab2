#include "lamarck/search.hpp"

#include "api/translation.hpp"
#include "search/campaign/tune.hpp"
#include "search/executors/reported_outcome.hpp"
#include "search/study/ledger.hpp"
#include "search/study/warm_start.hpp"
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
    plan.starts_cold = !options.inherits;
    return plan;
}

} // namespace

/// The caller takes the place of the search loop, whose ledger does the work.
struct Search::State final : search::Listener {
    State(const problems::Problem& problem, const std::filesystem::path& database, const results::Plan& plan)
        : resolved(search::resolve_for_caller(problem)), writer(database, &stop),
          search(search::begin_search(writer, results::SearchKind::ask_tell, resolved, plan, *this)),
          family_prior(search::load_family_prior(writer.reader(), search, resolved.problem, *this)),
          ledger(writer, search, resolved.problem, family_prior.get())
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
            ledger.close(stop_reason());
        } catch (const std::exception&) { // It then counts as interrupted.
        }
    }

    void on_note(const std::string& text) override { notes.push_back(text); }

    results::StopReason stop_reason() const
    {
        if (stop.is_raised()) {
            return results::StopReason::interrupted;
        }
        const bool has_ended = open.empty() && (has_run_dry || ledger.mind().is_spent());
        return has_ended ? ledger.natural_stop_reason() : results::StopReason::closed;
    }

    Trial trial(results::TrialKey key) const
    {
        return api::published(writer.reader().trial(key), resolved.problem.goal);
    }

    /// `answer` has the form of a line of `ask-tell`.
    Trial record(std::uint64_t id, const Json& answer)
    {
        const auto asked = open.find(id);
        if (asked == open.end()) {
            throw support::InputError(
                fmt::format("ask {} is not open; tell each id that ask() has given, and only once", id));
        }
        problems::Outcome outcome =
            search::reported_outcome(support::JsonField(answer), resolved.problem, asked->second);
        open.erase(asked);
        has_run_dry = false;
        return trial(ledger.record({id, std::move(outcome)}).at(0).trial);
    }

    std::vector<std::string> notes;
    support::Flag stop;
    evaluator::ResolvedProblem resolved;
    results::Writer writer;
    results::Search search;
    std::unique_ptr<knowledge::FamilyPrior> family_prior;
    search::Ledger ledger;
    std::map<search::JobId, problems::Configuration> open;
    bool has_run_dry = false; ///< The ledger had no job, and has not been told anything since.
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
        const auto job = m_state->stop.is_raised() ? std::nullopt : m_state->ledger.next_job();
        m_state->has_run_dry = !job;
        if (!job) {
            return std::nullopt;
        }
        m_state->open.emplace(job->job_id, job->configuration);
        return Ask{job->job_id, api::published(m_state->resolved.problem.space.searched(job->configuration))};
    });
}

Trial Search::tell(std::uint64_t id, const Metrics& metrics, const Configuration& repairs)
{
    const Json answer = Json::object(
        {{"metrics", Json::Object(metrics.begin(), metrics.end())}, {"repairs", api::assignment_of(repairs).json()}});
    return api::with_public_errors([&] { return m_state->record(id, answer); });
}

Trial Search::fail(std::uint64_t id, Status status, const std::string& message)
{
    if (status == Status::ok) {
        throw InputError("a failure cannot have the status ok; give its metrics to tell()");
    }
    const Json answer =
        Json::object({{"status", name_of(static_cast<problems::Status>(status))}, {"message", message}});
    return api::with_public_errors([&] { return m_state->record(id, answer); });
}

std::optional<Trial> Search::best() const
{
    const auto winner = m_state->ledger.winner();
    return api::with_public_errors([&] { return winner ? std::optional(m_state->trial(*winner)) : std::nullopt; });
}

std::vector<std::string> Search::notes() const
{
    return m_state->notes;
}

} // namespace lamarck
