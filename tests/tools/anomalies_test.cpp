#include "support/random.hpp"
#include "tests/harness/catch.hpp"
#include "tools/anomalies/detection/anomaly_report.hpp"
#include "tools/anomalies/traces/builder.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include <fmt/core.h>

using namespace lamarck;
using namespace lamarck::tools;
namespace traces = anomalies::traces;
using anomalies::AnomalyReport;
using anomalies::Cause;
using testing::has;

namespace {

/// What a planted cause may depend on.
struct TaskContext {
    std::uint32_t core = 0;
    std::uint32_t type = 0;
    double progress = 0; ///< From 0 to 1.
    bool follows_gap = false;
    bool is_first = false;
    double size = 1;
};

struct Simulation {
    std::size_t tasks = 2000;
    std::uint32_t cores = 8;
    double noise = 0.05;
    double spikes = 0.01; ///< The share of tasks that are slow for no reason.
    bool has_sizes = false;
    /// Gaps are commoner on the first core and in the first half, and type 0 in the second, to mislead.
    std::function<double(const TaskContext&, support::Random&)> slowdown = [](const auto&, auto&) { return 1; };

    /// Each task goes to the core that is free first.
    traces::Trace run(std::uint64_t seed) const
    {
        support::Random random(seed);
        traces::TraceBuilder builder("simulated", traces::Format::csv, "");
        builder.work_slot(has_sizes ? "work" : "");
        std::vector<double> free(cores);
        std::vector<std::array<bool, 2>> has_run(cores);
        for (std::uint32_t core = 0; core < cores; ++core) {
            builder.add_resource({fmt::format("CPU{}", core), "CPU", true});
        }
        const std::array types{builder.type("long"), builder.type("short")};
        for (std::size_t index = 0; index < tasks; ++index) {
            TaskContext now{static_cast<std::uint32_t>(std::min_element(free.begin(), free.end()) - free.begin())};
            now.progress = static_cast<double>(index) / static_cast<double>(tasks);
            now.type = random.chance(now.progress < 0.5 ? 0.3 : 0.7) ? 0 : 1;
            now.follows_gap = random.chance((now.core == 0 ? 0.15 : 0.04) * (now.progress < 0.5 ? 1.5 : 0.5));
            now.is_first = !std::exchange(has_run[now.core].at(now.type), true);
            now.size = has_sizes ? std::exp(3 * random.unit()) : 1;
            const double start = free[now.core] + (now.follows_gap ? 25 : 0.01);
            const double spike = random.chance(spikes) ? 2 + 3 * random.unit() : 1;
            free[now.core] = start + (now.type == 0 ? 5 : 2) * now.size * spike * slowdown(now, random) *
                                         std::exp(noise * random.normal());
            builder.add_between(
                {start, free[now.core], 0, {static_cast<float>(now.size)}, types.at(now.type), now.core});
        }
        return builder.finish();
    }
};

/// Like "resource CPU2, modes".
std::string findings_of(const AnomalyReport& report)
{
    std::string text;
    for (const Cause& cause : report.causes) {
        text += std::array{", resource", ", stretch", ", warm-up"}.at(static_cast<std::size_t>(cause.kind));
        for (const std::uint32_t resource : cause.resources) {
            text += " " + report.trace.resources[resource].name;
        }
        text += cause.kind != Cause::Kind::stretch && cause.stretch ? " for a time" : "";
    }
    text += report.multimodal.empty() ? "" : ", modes";
    return text.empty() ? text : text.substr(2);
}

/// Of ten traces, at least nine must give exactly these findings.
void check_findings(const Simulation& simulation, const std::string& expected, const anomalies::Method& method = {})
{
    std::string others;
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        const std::string found = findings_of({simulation.run(seed), method});
        others += found == expected ? "" : "[" + found + "]";
    }
    INFO("expected " << expected << ", but also found " << others);
    CHECK(std::count(others.begin(), others.end(), '[') <= 1);
}

std::size_t anomalies_among(const std::vector<double>& durations, const std::string& rule, double origin = 0)
{
    traces::TraceBuilder builder("listed", traces::Format::csv, "");
    const traces::Task task{.type = builder.type("a"), .resource = builder.add_resource({"core"})};
    for (const double duration : durations) {
        builder.add_between({origin, origin + duration, 0, {}, task.type, task.resource});
        origin += duration + 0.1;
    }
    return anomalies::flag_tasks(builder.finish(), {{rule, "the rule"}}).anomalies;
}

/// Eight threads make twenty calls of ten levels each. On one thread, some of the innermost take 40 longer.
traces::Trace nested_calls(int slow_calls)
{
    traces::TraceBuilder builder("nested", traces::Format::chrome, "");
    for (std::uint32_t thread = 0; thread < 8; ++thread) {
        builder.add_resource({fmt::format("thread {}", thread)});
        for (int call = 0; call < 20; ++call) {
            const double inner = thread == 3 && call >= 7 && call < 7 + slow_calls ? 50 : 10;
            for (int depth = 0; depth < 10; ++depth) {
                builder.add_between({100.0 * call + depth,
                                     100.0 * call + 20 + inner - depth,
                                     0,
                                     {},
                                     builder.type(fmt::format("level {}", depth)),
                                     thread});
            }
        }
    }
    return builder.finish();
}

} // namespace

TEST_CASE("a task is anomalous strictly above the threshold, and the rule can be replaced", "[anomalies]")
{
    // Q1 is 3 and Q3 is 7.
    const auto ending_in = [](double last) { return std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8, last}; };
    CHECK(anomalies_among(ending_in(13), "tukey") == 0);
    CHECK(anomalies_among(ending_in(13), "Published") == 1);
    CHECK(anomalies_among(ending_in(13.001), "tukey") == 1);
    CHECK(anomalies_among(ending_in(19), "far") == 0);
    CHECK(anomalies_among(ending_in(19), "duration >= q3 + 3 * IQR") == 1);
    CHECK(anomalies_among(ending_in(19), "1.5 * median if n > 5 else p99") == 2);
    CHECK(anomalies_among(ending_in(30), "hampel") == 1);
    CHECK(anomalies_among(ending_in(30), "sigma") == 0);
    CHECK(anomalies_among({1, 1, 1}, "1 / iqr") == 0);
    CHECK_THROWS_WITH(anomalies_among({1}, "tukee"), has("'tukee' is neither a rule (tukey,"));
    CHECK_THROWS_WITH(anomalies_among({1}, "q3 > median"), has("gives no number"));
}

TEST_CASE("equal durations flag nothing, however their times round", "[anomalies]")
{
    for (const double origin : {0.0, 1e3, 1.7e9}) {
        CHECK(anomalies_among(std::vector(500, 0.0123), "tukey", origin) == 0);
        CHECK(anomalies_among(std::vector(500, 0.0123), "published", origin) == 500);
    }
}

TEST_CASE("among equal tasks, findings are rare", "[anomalies]")
{
    std::string found;
    std::uint64_t seed = 0;
    for (const Simulation& simulation :
         {Simulation{60, 2, 0.1, 0.05}, Simulation{250, 4, 0.05, 0.03}, Simulation{250, 40, 0.8, 0},
          Simulation{1000, 8, 0.02, 0.02}, Simulation{1000, 100, 0.3, 0.01}, Simulation{500, 4, 0.1, 0.02, true}}) {
        for (int round = 0; round < 50; ++round) {
            const std::string one = findings_of({simulation.run(++seed), {.uses_work = simulation.has_sizes}});
            found += one.empty() ? "" : "[" + one + "]";
        }
    }
    INFO(found);
    CHECK(std::count(found.begin(), found.end(), '[') <= 6);
}

TEST_CASE("one cause gives one finding", "[anomalies]")
{
    const auto planted = [](const std::function<bool(const TaskContext&)>& is_hit, double chance, double factor) {
        return Simulation{.slowdown = [=](const TaskContext& now, support::Random& random) {
            return is_hit(now) && random.chance(chance) ? factor : 1;
        }};
    };
    const auto between = [](double from, double to) {
        return [=](const TaskContext& now) { return now.progress > from && now.progress < to; };
    };
    check_findings(planted([](auto now) { return now.core == 0; }, 0.2, 2), "resource CPU0");
    check_findings(planted([](auto now) { return now.core == 2; }, 1, 1.5), "resource CPU2");
    check_findings(planted([](auto now) { return now.core > 3; }, 1, 1.4), "resource CPU4 CPU5 CPU6 CPU7");
    check_findings(planted(between(0.2, 0.25), 0.7, 2), "stretch");
    check_findings(planted(between(0.6, 1), 1, 1.4), "stretch");
    check_findings(planted([](auto now) { return now.follows_gap; }, 0.9, 1.6), "warm-up");
    check_findings(planted([](auto now) { return now.is_first; }, 1, 4), "warm-up");
    check_findings(planted([&](auto now) { return now.core == 5 && between(0.5, 0.7)(now); }, 1, 1.6),
                   "resource CPU5 for a time");
    check_findings(planted([](auto now) { return now.type == 0; }, 0.4, 2), "modes");
}

TEST_CASE("two causes give two findings", "[anomalies]")
{
    check_findings({.slowdown =
                        [](const TaskContext& now, support::Random& random) {
                            return now.follows_gap || (now.core == 3 && random.chance(0.15)) ? 2 : 1;
                        }},
                   "warm-up, resource CPU3");
}

TEST_CASE("regression on the work finds slow small tasks, and without it sizes are named as the reason", "[anomalies]")
{
    const Simulation sized{.spikes = 0, .has_sizes = true, .slowdown = [](const TaskContext& now, support::Random&) {
                               return now.core == 1 && now.size < 2 ? 2 : 1;
                           }};
    check_findings(sized, "resource CPU1", {.uses_work = true});
    const AnomalyReport plain(sized.run(1), {});
    CHECK(findings_of(plain).empty());
    CHECK(plain.flags.groups.at(0).is_confounded());

    const AnomalyReport regressed(sized.run(1), {.uses_work = true});
    CHECK(regressed.flags.groups.at(0).size_model->curve.exponent() == Approx(1).margin(0.02));
    for (std::size_t task = 0; task < regressed.trace.tasks.size(); ++task) {
        if (regressed.trace.tasks[task].resource == 1 && regressed.trace.tasks[task].work[0] < 2) {
            CHECK(regressed.flags.tasks[task].is_anomalous);
            CHECK_FALSE(plain.flags.tasks[task].is_anomalous);
        }
    }
    CHECK(AnomalyReport(Simulation{.noise = 0, .spikes = 0, .has_sizes = true}.run(1), {.uses_work = true})
              .flags.anomalies == 0);
}

TEST_CASE("one slow call is no cause, though all its callers are slow too", "[anomalies]")
{
    const AnomalyReport report(nested_calls(1), {});
    CHECK(report.flags.anomalies == 10);
    CHECK(findings_of(report).empty());
    CHECK(report.occupancy.idle.at(0) == Approx(1 - 20.0 * 30 / 1930));
    CHECK(report.idleness.size() == 1);
}

TEST_CASE("the evidence for a cause counts each slow call once, without its callers", "[anomalies]")
{
    const AnomalyReport report(nested_calls(6), {});
    CHECK(report.flags.anomalies == 60);
    REQUIRE(findings_of(report) == "resource thread 3");
    CHECK(report.contrasts.at(0).inside.marked == 6);
    CHECK(report.contrasts.at(0).lost == Approx(6 * 40));
}
