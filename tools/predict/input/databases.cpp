#include "knowledge/family.hpp"
#include "support/text.hpp"
#include "tools/predict/input/layout.hpp"
#include "tools/predict/input/sources.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::tools::predict {
namespace {

/// With fewer problems, cross-validating by problem says little, and users mostly want to predict further
/// configurations.
constexpr std::size_t k_fewest_problems_as_kernels = 4;

struct StoredRun {
    std::string platform;
    Case which; ///< The problem and the configuration.
    Run run;
};

template <typename Infer>
std::string choose_metric(const std::vector<std::string>& names, const std::string& given, const std::string& saved,
                          const std::string& place, const Infer& infer)
{
    const auto has = [&](const std::string& name) {
        return std::find(names.begin(), names.end(), name) != names.end();
    };
    if (!given.empty() && !has(given)) {
        throw support::InputError(fmt::format("{}: there is no metric {}; {}", place, support::in_quotes(given),
                                              support::suggest(given, names)));
    }
    if (!given.empty() || has(saved)) {
        return given.empty() ? saved : given;
    }
    const std::optional<std::size_t> found = infer(names, place);
    return found ? names[*found] : "";
}

/// Metrics and parameters named in `unwanted` become no counters, and are added to `columns.ignored`.
StoredRun stored_run(const results::Trial& trial, const std::vector<std::string>& unwanted, Columns& columns)
{
    StoredRun stored;
    const auto count = [&](const std::string& name, const std::string& counter, double value) {
        if (!is_named_in(unwanted, name)) {
            stored.run.counters.emplace_back(counter, value);
        } else if (!is_named_in(columns.ignored, name)) {
            columns.ignored.push_back(name);
        }
    };
    for (const auto& [name, value] : trial.metrics) {
        if (name == columns.time || name == columns.power) {
            (name == columns.time ? stored.run.time : stored.run.power) = value * unit_in_name(name).value_or(1);
        } else {
            count(name, name, value);
        }
    }
    for (const auto& [name, value] : trial.asked) {
        count(name, value.is_text() ? name + "=" + value.text() : name, value.is_text() ? 1 : value.real());
    }
    stored.which.variant = trial.asked.str();
    return stored;
}

/// A configuration has 0 for each value of a text parameter that it does not take.
void add_values_not_taken(const problems::Space& space, const results::Trial& trial, Run& run)
{
    for (const problems::Parameter& parameter : space.parameters()) {
        const problems::Value taken = trial.asked.get(parameter.name);
        const auto is_counted = [&](const auto& counter) { return counter.first.starts_with(parameter.name + "="); };
        if (!taken.is_text() || std::none_of(run.counters.begin(), run.counters.end(), is_counted)) {
            continue;
        }
        for (std::uint64_t index = 0; index < parameter.domain.size(); ++index) {
            if (const problems::Value value = parameter.domain.value(parameter.domain.at(index)); value != taken) {
                run.counters.emplace_back(parameter.name + "=" + value.str(), 0);
            }
        }
    }
}

FileSummary read_database(const Source& source, const InputHints& hints, std::vector<StoredRun>& runs)
{
    const results::Snapshot snapshot(source.path);
    const results::Reader& reader = snapshot.reader();
    std::vector<results::Revision> revisions;
    std::set<std::string> metrics;
    knowledge::each_latest_revision(reader, source.platform.empty(), [&](const results::Revision& revision) {
        revisions.push_back(revision);
        const std::vector<std::string> own = reader.metric_names(revision.key);
        metrics.insert(own.begin(), own.end());
        return true;
    });
    const std::vector<std::string> names(metrics.begin(), metrics.end());
    FileSummary file_summary{source.path.string(), "database", 0, source.platform};
    const Columns& given = hints.given;
    Columns& columns = file_summary.columns;
    columns.time = choose_metric(names, given.time, hints.saved.time, file_summary.source, find_time_name);
    columns.power = choose_metric(names, given.power, hints.saved.power, file_summary.source, find_power_name);
    if (!names.empty() && columns.time.empty() && columns.power.empty()) {
        throw support::InputError(fmt::format("{}: no metric is named like a time; choose with --time-column from {}",
                                              file_summary.source, support::join(names, ", ")));
    }
    for (const results::Revision& revision : revisions) {
        const results::Selection selection = results::select_revision(reader, revision);
        reader.each_trial(revision.key, [&](const results::Trial& trial) {
            // A copy of another trial's outcome would be held out while its original is learnt from.
            if (trial.outcome.is_ok() && !trial.same_as) {
                StoredRun& stored = runs.emplace_back(stored_run(trial, given.ignored, columns));
                add_values_not_taken(selection.problem.space, trial, stored.run);
                stored.platform = source.platform.empty() ? revision.provenance.platform : source.platform;
                stored.which.kernel = revision.name;
                file_summary.counters = std::max(file_summary.counters, stored.run.counters.size());
                ++file_summary.rows;
            }
        });
    }
    return file_summary;
}

std::string stored_kernel_kind(const std::vector<StoredRun>& runs, const InputHints& hints)
{
    const auto is_kind = [](const std::string& word) { return word == "problem" || word == "configuration"; };
    if (const std::string& given = hints.given.kernel; !given.empty()) {
        if (!is_kind(given)) {
            throw support::InputError(
                fmt::format("--kernel-column cannot be {} for a database; use problem or configuration",
                            support::in_quotes(given)));
        }
        return given;
    }
    if (is_kind(hints.saved.kernel)) {
        return hints.saved.kernel;
    }
    std::map<Case, std::string> platforms;
    std::set<std::string> shared;
    for (const StoredRun& stored : runs) {
        if (platforms.emplace(stored.which, stored.platform).first->second != stored.platform) {
            shared.insert(stored.which.kernel);
        }
    }
    return shared.empty() || shared.size() >= k_fewest_problems_as_kernels ? "problem" : "configuration";
}

} // namespace

void add_databases(const std::vector<Source>& sources, const InputHints& hints, LoadedSources& loaded)
{
    std::vector<StoredRun> runs;
    std::vector<FileSummary> files;
    files.reserve(sources.size());
    for (const Source& source : sources) {
        files.push_back(read_database(source, hints, runs));
    }
    const std::string kind = files.empty() ? "" : stored_kernel_kind(runs, hints);
    for (FileSummary& file : files) {
        file.columns.kernel = kind;
        loaded.files.push_back(file);
    }
    for (const StoredRun& stored : runs) {
        const Case& which = stored.which;
        loaded.measurements.add(stored.platform, kind == "problem" ? which : Case{which.name()}, stored.run);
        // A problem's `time` may be whatever its program prints.
        if (!unit_in_name(files.front().columns.time)) {
            loaded.unitless.insert(stored.platform);
        }
    }
}

} // namespace lamarck::tools::predict
