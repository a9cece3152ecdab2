#include "search/campaign/tune.hpp"
#include "search/loop/loop.hpp"
#include "support/random.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include <set>

using namespace lamarck;
using results::Purpose;
using results::StopReason;

namespace {

/// Each job takes as many seconds of a fake clock as `duration` says for its `x`, and that is also its time.
class FakeExecutor : public search::Executor {
public:
    explicit FakeExecutor(const problems::Problem& problem) : m_problem(problem) {}

    void submit(const search::Job& job) override
    {
        const std::int64_t x = m_problem.space.searched(job.configuration).get("x").integer();
        const double seconds = duration(x);
        const double whole = seconds + (job.is_repeat() ? 0 : build_seconds(x));
        m_running.emplace(
            now + whole,
            search::JobResult{job.id, {.samples = {{{"time", seconds}}}, .seconds = whole, .run_seconds = seconds}});
        most_running = std::max(most_running, m_running.size());
        submitted[job.purpose].push_back(x);
    }

    std::optional<search::JobResult> wait(double seconds) override
    {
        if (now >= interrupted_at) {
            interrupt.raise();
        }
        if (m_running.empty() || m_running.begin()->first > now + seconds) {
            now += seconds;
            return std::nullopt;
        }
        now = m_running.begin()->first;
        return std::move(m_running.extract(m_running.begin()).mapped());
    }

    void stop() override { m_running.clear(); }

    std::function<double(std::int64_t)> duration = [](std::int64_t x) {
        return 60.0 + static_cast<double>(std::abs(x - 70));
    };
    std::function<double(std::int64_t)> build_seconds = [](std::int64_t) { return 0.0; };
    double now = 0;
    double interrupted_at = 1e18;
    support::Flag interrupt;
    std::size_t most_running = 0;
    std::map<Purpose, std::vector<std::int64_t>> submitted;

private:
    const problems::Problem& m_problem;
    std::multimap<double, search::JobResult> m_running; ///< By the time at which each ends.
};

struct FakeSearch : search::Listener {
    explicit FakeSearch(results::Plan plan, const std::string& keys = "")
        : resolved(
              evaluator::resolve(scratch
                                     .problem(R"({"parameters": {"x": {"range": [1, 1000]}}, "baseline": {"x": 200},
              "output": false, "stages": [{"run": ["true", "{x}"]}])" +
                                              keys + "}")
                                     .definition)),
          writer(scratch / "lamarck.db", &unused), executor(resolved.problem)
    {
        plan.settings.seed = 1;
        plan.work_folder = scratch / "work/search";
        stored = search::begin_search(writer, results::SearchKind::tune, resolved, plan, *this);
    }

    /// Starts or resumes it.
    StopReason run()
    {
        search::Study study(writer, stored, resolved.problem, *this, [this] { return executor.now; });
        const StopReason reason = search::run_study(study, executor, resolved, {*this, executor.interrupt});
        stored = writer.reader().searches().front();
        return reason;
    }

    std::size_t trials() const { return results::total_of(writer.reader().tally(stored.key)); }
    void on_note(const std::string& text) override { notes += text; }

    testing::Scratch scratch;
    support::Flag unused;
    evaluator::ResolvedProblem resolved;
    results::Writer writer;
    FakeExecutor executor;
    results::Search stored;
    std::string notes;
};

results::Plan plan_with(std::optional<std::size_t> budget, std::optional<double> seconds, std::size_t jobs)
{
    results::Plan plan;
    plan.budget = budget;
    plan.seconds = seconds;
    plan.jobs = jobs;
    return plan;
}

} // namespace

TEST_CASE("the loop keeps its jobs busy, spends its budget, and confirms the gain")
{
    const std::size_t jobs = GENERATE(1, 4);
    FakeSearch fake(plan_with(30, std::nullopt, jobs));
    CHECK(fake.run() == StopReason::budget);
    CHECK(fake.executor.most_running == jobs);
    const std::vector<std::int64_t>& asked = fake.executor.submitted[Purpose::first];
    CHECK(asked.front() == 200);
    CHECK(std::set(asked.begin(), asked.end()).size() == 30);
    CHECK(fake.trials() == 30);
    const results::RaceResult race = fake.stored.race.value();
    CHECK(race.candidates.at(race.winner.value()).beats_reference);
    CHECK(race.candidates.at(race.winner.value()).trial == fake.stored.winner);
}

TEST_CASE("a time limit leaves room for the confirmation")
{
    constexpr double k_night = 5 * 3600;
    FakeSearch fake(plan_with(std::nullopt, k_night, 1));
    CHECK(fake.run() == StopReason::time);
    CHECK(fake.stored.race);
    CHECK(fake.executor.now > 0.95 * k_night);
    CHECK(fake.executor.now < 1.01 * k_night);
    CHECK(fake.stored.seconds == Approx(fake.executor.now));
}

TEST_CASE("a time limit is used up and not overrun, whatever builds and runs cost")
{
    support::Random random(GENERATE(range(1, 13)));
    const double run = std::exp(4 * random.unit());
    const double build = random.chance(0.5) ? 0 : run * std::exp(4 * random.unit());
    const double limit = (run + build) * (4 + 60 * random.unit());
    FakeSearch fake(plan_with(std::nullopt, limit, 1 + random.below(2)),
                    random.chance(0.5) ? R"(, "reduce": true)" : "");
    fake.executor.duration = [&](std::int64_t x) { return run * (1 + static_cast<double>(std::abs(x - 70)) / 500); };
    fake.executor.build_seconds = [&](std::int64_t) { return build; };
    CHECK(fake.run() == StopReason::time);
    CHECK(fake.stored.winner);
    CHECK(fake.executor.now >= 0.9 * limit);
    CHECK(fake.executor.now <= limit + std::max(0.02 * limit, 3 * run));
}

TEST_CASE("where builds cost much more than runs, noise seldom keeps the best trial from winning")
{
    const auto losses_with = [](double build) {
        int losses = 0;
        for (int seed = 1; seed <= 12; ++seed) {
            support::Random random(seed);
            FakeSearch fake(plan_with(30, std::nullopt, 1), R"(, "repetitions": 1, "confirm": {"finalists": 1})");
            // The third configuration that is tried is the only good one.
            const std::vector<std::int64_t>& tried = fake.executor.submitted[Purpose::first];
            fake.executor.duration = [&](std::int64_t x) {
                const bool is_good = tried.size() == 2 || (tried.size() > 2 && x == tried[2]);
                return (is_good ? 0.85 : 1) * std::exp(0.1 * random.normal());
            };
            fake.executor.build_seconds = [&](std::int64_t) { return build; };
            fake.run();
            losses +=
                fake.writer.reader().trial(fake.stored.winner.value()).asked.get("x").integer() != tried[2] ? 1 : 0;
        }
        return losses;
    };
    CHECK(losses_with(0) >= 6);
    CHECK(losses_with(100) <= 3);
}

TEST_CASE("a search that goes on after its confirmation ends with one that is as thorough")
{
    const auto rounds_of = [](const FakeSearch& fake) {
        return fake.stored.race.value().candidates.front().costs.size();
    };
    const auto make_runs_cheap = [](FakeSearch& fake) {
        fake.executor.duration = [](std::int64_t x) { return x == 200 ? 1.1 : 1; };
        fake.executor.build_seconds = [](std::int64_t) { return 100.0; };
    };
    FakeSearch longer(plan_with(60, std::nullopt, 1));
    make_runs_cheap(longer);
    longer.run();
    const std::size_t rounds = rounds_of(longer);
    REQUIRE(rounds > 8);
    longer.stored.plan.budget = 70;
    longer.run();
    CHECK(longer.trials() == 70);
    CHECK(rounds_of(longer) >= rounds);

    FakeSearch reducing(plan_with(std::nullopt, 30000, 1), R"(, "reduce": true)");
    make_runs_cheap(reducing);
    reducing.run();
    CHECK_THAT(reducing.notes, testing::has("so the search goes on"));
    CHECK(rounds_of(reducing) >= rounds);
}

TEST_CASE("finalists that are much slower than the best do not cost the confirmation")
{
    constexpr double k_limit = 150;
    FakeSearch fake(plan_with(std::nullopt, k_limit, 1), R"(, "cutoff": false)");
    fake.executor.duration = [](std::int64_t x) { return x == 200 ? 1 : 8; };
    fake.run();
    CHECK(fake.stored.race);
    CHECK(fake.executor.now <= 1.02 * k_limit);
}

TEST_CASE("a limit that is too short for a confirmation gives an unconfirmed answer")
{
    FakeSearch fake(plan_with(std::nullopt, 1500, 1));
    CHECK(fake.run() == StopReason::time);
    CHECK(fake.stored.winner);
    CHECK(!fake.stored.race);
    CHECK(fake.executor.now <= 1500);
}

TEST_CASE("against the clock, configurations that build slowly are tried less")
{
    const auto slow_share = [](results::Plan plan) {
        FakeSearch fake(std::move(plan));
        fake.executor.duration = [](std::int64_t x) { return 1 + static_cast<double>(x * 7919 % 101) / 500; };
        fake.executor.build_seconds = [](std::int64_t x) { return x > 500 ? 300 : 3; };
        fake.run();
        const std::vector<std::int64_t>& asked = fake.executor.submitted[Purpose::first];
        return std::count_if(asked.begin(), asked.end(), [](std::int64_t x) { return x > 500; });
    };
    CHECK(2 * slow_share(plan_with(50, 1e6, 1)) < slow_share(plan_with(50, std::nullopt, 1)));
}

TEST_CASE("an evaluation that takes the rest of the time is named")
{
    FakeSearch fake(plan_with(std::nullopt, 7200, 1));
    fake.executor.duration = [](std::int64_t x) { return x == 200 ? 10 : 1e9; };
    CHECK(fake.run() == StopReason::time);
    CHECK(fake.trials() == 1);
    CHECK_THAT(fake.notes, testing::has("the time ran out after"));
}

TEST_CASE("an interrupted search resumes to the same trials and the same winner")
{
    FakeSearch whole(plan_with(20, std::nullopt, 1));
    whole.run();
    FakeSearch parts(plan_with(20, std::nullopt, 1));
    parts.executor.interrupted_at = whole.executor.now * GENERATE(0.1, 0.4, 0.9);
    CHECK(parts.run() == StopReason::interrupted);
    CHECK_FALSE(parts.stored.race);
    parts.executor.interrupted_at = 1e18;
    parts.executor.interrupt.lower();
    CHECK(parts.run() == StopReason::budget);
    std::vector<std::int64_t> asked = parts.executor.submitted[Purpose::first];
    asked.erase(std::unique(asked.begin(), asked.end()), asked.end());
    CHECK(asked == whole.executor.submitted[Purpose::first]);
    CHECK(parts.stored.winner == whole.stored.winner);
}
