#include "tools/anomalies/traces/runs.hpp"

#include "problems/units.hpp"
#include "support/error.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"
#include "tools/anomalies/traces/builder.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/core.h>

namespace lamarck::tools::anomalies::traces {
namespace {

struct SearchPlace {
    std::string host;
    double begin = 0;
};

std::map<results::SearchKey, SearchPlace> places_of(std::vector<results::Search> searches)
{
    std::sort(searches.begin(), searches.end(), [](const auto& a, const auto& b) { return a.key < b.key; });
    std::map<results::SearchKey, SearchPlace> places;
    double begin = 0;
    for (const results::Search& search : searches) {
        const support::Json* host = search.kind == results::SearchKind::tune ? search.machine.find("host") : nullptr;
        const auto* name = host != nullptr ? host->as<std::string>() : nullptr;
        places[search.key] = {name != nullptr ? *name : "elsewhere", begin};
        begin += search.seconds;
    }
    return places;
}

/// The trials whose first evaluation ran nothing and copied another trial's samples.
std::set<results::TrialKey> copied_trials(const results::Reader& reader, results::RevisionKey revision)
{
    std::set<results::TrialKey> copies;
    reader.each_trial(revision, [&](const results::Trial& trial) {
        if (trial.same_as) {
            copies.insert(trial.key);
        }
    });
    return copies;
}

/// Sets each run's work to the median of its trial's other runs. If the run itself counted, one run in three would have
/// a ratio of exactly 1, and the others would stand out. Of two middle values it takes the lower, which one slow run
/// cannot move.
void set_usual_values(std::vector<Task>& runs)
{
    std::sort(runs.begin(), runs.end(), [](const Task& a, const Task& b) {
        return std::tie(a.origin, a.duration) < std::tie(b.origin, b.duration);
    });
    for (auto first = runs.begin(); first != runs.end();) {
        const auto end = std::find_if(first, runs.end(), [&](const Task& run) { return run.origin != first->origin; });
        const auto middle = first + (end - first - 2) / 2;
        for (auto run = first; end - first > 1 && run != end; ++run) {
            run->work[0] = static_cast<float>((run > middle ? middle : middle + 1)->duration);
        }
        first = end;
    }
}

/// Runs without a usual value would count as normal, and make the nodes that had most of them look better.
void leave_out_lone_runs(TraceBuilder& builder, const std::string& metric)
{
    const auto lone = std::erase_if(builder.trace().tasks, [](const Task& run) { return run.work[0] == 0; });
    if (builder.trace().tasks.empty()) {
        throw support::InputError(
            fmt::format("{}: no run can be judged, since no configuration has two runs with {} above zero; a "
                        "deterministic problem repeats none, so judge a trace of its program",
                        builder.trace().name, support::in_quotes(metric)));
    }
    if (lone > 0) {
        builder.warn(fmt::format("left out {}, for want of another run of the same configuration to compare with",
                                 support::count_of(lone, "run")));
    }
}

bool is_maximised(const problems::Goal& goal, const std::string& metric)
{
    const auto maximises = [&](const problems::Objective& one) {
        return one.direction == problems::Direction::maximize && one.formula.text() == metric;
    };
    return maximises(goal.objective) || (goal.second && maximises(*goal.second));
}

} // namespace

Trace stored_runs(const results::Reader& reader, const results::Selection& selection, const std::string& metric)
{
    TraceBuilder builder(selection.revision.name, Format::database, "");
    const auto places = places_of(selection.searches);
    const bool is_rate = is_maximised(selection.problem.goal, metric);
    const std::uint32_t type = builder.type(is_rate ? "1/" + metric : metric);
    ByName<std::uint32_t> nodes;
    Trace& trace = builder.trace();
    trace.has_times = false;
    std::set<results::TrialKey> copies = copied_trials(reader, selection.revision.key);
    reader.each_evaluation(selection.revision.key, [&](results::Evaluation&& one) {
        if (copies.erase(one.trial) > 0) {
            return true;
        }
        const SearchPlace& place = places.at(one.search);
        const std::string& node = one.outcome.node.empty() ? place.host : one.outcome.node;
        // Only the evaluation's end and its runs' median length are stored.
        const double length = one.outcome.run_seconds;
        double start = place.begin + one.ended - length * static_cast<double>(one.outcome.samples.size());
        for (const problems::Metrics& sample : one.outcome.samples) {
            const auto found = sample.find(metric);
            const double value = found == sample.end() ? -1 : is_rate ? 1 / found->second : found->second;
            if (one.outcome.is_ok() && value >= 0 && value <= k_largest_number) {
                const auto resource = nodes.find_or(node, [&] { return builder.add_resource({node, "node"}); });
                builder.add({start,
                             start + length,
                             value,
                             {},
                             type,
                             resource,
                             static_cast<std::uint32_t>(number_of(one.trial))});
                trace.has_times = trace.has_times || length > 0;
            }
            start += length;
        }
        return true;
    });
    if (trace.tasks.empty()) {
        const std::vector<std::string> names = reader.metric_names(selection.revision.key);
        throw support::InputError(fmt::format(
            "{}: no run that worked has the metric {}; {}", reader.file().string(), support::in_quotes(metric),
            names.empty() ? "tune first" : "with --metric, " + support::suggest(metric, names)));
    }
    set_usual_values(trace.tasks);
    trace.work_columns[0] = "usual " + metric;
    const problems::Units units = problems::declared_units(support::JsonField(selection.problem.definition.document));
    trace.unit = units.contains(metric) && !is_rate ? units.at(metric) : "";
    leave_out_lone_runs(builder, metric);
    return builder.finish();
}

} // namespace lamarck::tools::anomalies::traces
