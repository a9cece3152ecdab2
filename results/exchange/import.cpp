#include "results/exchange/import.hpp"

#include "models/summary.hpp"
#include "problems/file/headings.hpp"
#include "results/exchange/destination.hpp"
#include "results/exchange/known_rows.hpp"
#include "results/exchange/loader.hpp"
#include "results/selection.hpp"
#include "support/error.hpp"
#include "support/formats/json_field.hpp"
#include "support/quantity.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::results {
namespace fs = std::filesystem;
namespace {

/// Stored figures are never converted, so another unit would mix two in one median.
void require_same_units(const problems::Definition& stored, const problems::Problem& problem, const std::string& source)
{
    const problems::Units units = problems::declared_units(support::JsonField(problem.definition.document));
    for (const auto& [name, unit] : problems::declared_units(support::JsonField(stored.document))) {
        const auto wanted = units.find(name);
        if (wanted != units.end() && !unit.empty() && !wanted->second.empty() &&
            support::unit_factor(unit, wanted->second) != 1.0) {
            throw support::InputError(
                fmt::format("{}: {} is stored in {} for {}, and cannot become {}; keep that unit, "
                            "or import with another --name or --db",
                            source, name, unit, problem.name, wanted->second));
        }
    }
}

/// Where the new results do not name their machine, only the figures can tell them apart.
/// `ratios` are of the new costs to the stored ones, for the same configurations.
void require_same_machine(const std::vector<double>& ratios, const ResultFile& file, const ImportHints& hints,
                          const std::string& platform)
{
    const double typical = ratios.size() < 2 ? 1 : models::median(ratios);
    const auto agreeing = static_cast<std::size_t>(
        std::count_if(ratios.begin(), ratios.end(), [&](double ratio) { return (ratio > 1) == (typical > 1); }));
    // Six of six on one side happen by chance once in 32 times.
    const double tolerated = ratios.size() < 6 ? 1.5 : 1.1;
    if (10 * agreeing >= 9 * ratios.size() && std::max(typical, 1 / typical) > tolerated) {
        throw support::InputError(fmt::format(
            "{0}: its figures are about {1:.3g} times the stored ones for the same configurations, as those of another "
            "machine or unit would be; say what they are:\n"
            "  {2} --platform NAME       # another machine\n"
            "  {2} --platform {3}    # more of the same",
            file.facts().source, typical, hints.command, support::shell_quote(platform)));
    }
}

/// A plain table names its host, where the files of other tools name a model of device.
support::Json machine_of(const ResultFile::Facts& facts)
{
    return facts.format == "csv" && !facts.device.empty() ? support::Json::object({{"host", facts.device}})
                                                          : Search().machine;
}

void add_rows(Writer& writer, const ResultFile& file, const ImportRequest& request, SearchKey search,
              ImportReport& report)
{
    Destination& destination = report.destination;
    KnownRows known(writer.reader(), report.revision, destination.problem);
    Loader loader(writer, search, destination.problem);
    problems::Metrics passed_over;
    const problems::Problem& problem = destination.problem;
    std::vector<double> ratios;
    const LeftOut left_out =
        file.read(problem, {destination.ignored, SIZE_MAX, request.skips_outside}, [&](TableRow&& row) {
            ++report.rows;
            if (known.take(row)) {
                ++report.known_rows;
                for (problems::Metrics& sample : row.outcome.samples) {
                    passed_over.merge(sample);
                }
            } else if (const auto [trial, is_new] = known.trials.try_emplace(row.configuration.digest()); is_new) {
                trial->second = loader.add_trial(row);
            } else {
                report.repeated_rows += trial->second < loader.first_trial() ? 1 : 0;
                const auto stored = known.costs.find(trial->second);
                const auto costs =
                    stored != known.costs.end() && row.outcome.is_ok()
                        ? problem.goal.costs(row.outcome.samples, problem.goal_options(row.configuration))
                        : std::vector<double>();
                if (!costs.empty() && costs.front() * stored->second > 0) {
                    ratios.push_back(costs.front() / stored->second);
                }
                loader.add_repeat(row, trial->second);
            }
        });
    loader.finish();
    const bool names_machine = request.hints.aspects.contains("platform") || !file.facts().device.empty() ||
                               (problem.aspects.contains("platform") && !is_inferred(problem.definition));
    if (report.known_rows == 0 && !names_machine) {
        require_same_machine(ratios, file, request.hints, outside_provenance(problem).platform);
    }
    report.outside_rows = left_out.rows;
    const auto stored =
        passed_over.empty() ? std::vector<std::string>() : writer.reader().metric_names(report.revision);
    for (const auto& [name, value] : passed_over) {
        if (!find_name(stored, name)) {
            report.unstored_metrics.push_back(name);
        }
    }
    if (report.rows == 0) {
        throw support::InputError(
            fmt::format("{}: has {}; check that it is the right file", file.facts().source,
                        left_out.rows > 0 ? "no row within the problem's space" : "a header but no rows"));
    }
    std::copy_if(left_out.columns.begin(), left_out.columns.end(), std::back_inserter(destination.ignored),
                 [given = destination.ignored](const auto& name) { return !find_name(given, name); });
}

ImportReport store(Writer& writer, const ResultFile& file, const ImportRequest& request)
{
    const Reader& reader = writer.reader();
    // Each statement with many rows keeps a journal of its own, which in a file would double the writing.
    reader.connection().execute("PRAGMA temp_store = MEMORY");
    Transaction transaction = writer.begin();
    ImportReport report{find_destination(reader, file, request)};
    const problems::Problem& problem = report.destination.problem;
    report.revision = writer.revision_for(problem.name, outside_provenance(problem), SearchKind::import).key;
    const std::vector<Search> earlier = reader.searches(report.revision);
    if (!earlier.empty()) {
        require_same_units(earlier.front().definition, problem, file.facts().source);
    }
    const SearchKey search = writer.add_search({.revision = report.revision,
                                                .kind = SearchKind::import,
                                                .definition = problem.definition,
                                                .machine = machine_of(file.facts()),
                                                .limits = problems::limits_of(problem)});
    try {
        add_rows(writer, file, request, search, report);
    } catch (const OutsideSpace& error) {
        throw support::InputError(std::string(error.what()) + ". To leave out all such rows, add --skip-outside");
    }
    if (request.before_commit) {
        request.before_commit(problem);
    }
    const ImportHints& hints = request.hints;
    report.is_relabelled = report.known_rows == report.rows &&
                           (!hints.family.empty() || !hints.aspects.empty() || !hints.units.empty()) &&
                           earlier.front().definition.document.dump() != problem.definition.document.dump();
    if (report.known_rows < report.rows || report.is_relabelled) {
        report.tally = reader.tally(search);
        const auto best = reader.cheapest(report.revision, [](const Trial&) { return true; });
        writer.note_progress(search, 0, best ? std::optional(best->key) : std::nullopt);
        writer.note_stop_reason(search, StopReason::closed);
        report.is_apart = select(reader, {problem.name}).revision.key != report.revision;
        transaction.commit();
    }
    report.caution = writer.caution();
    return report;
}

} // namespace

ImportReport import_results(const fs::path& database, const ResultFile& file, const ImportRequest& request)
{
    std::error_code ignored;
    const bool was_missing = !fs::exists(fs::symlink_status(database, ignored));
    Writer writer(database);
    const bool is_new = was_missing && writer.reader().revisions().empty();
    try {
        return store(writer, file, request);
    } catch (...) {
        // While the lock is held, so that nobody else has begun to use it.
        for (const char* suffix : {"", "-wal", "-shm"}) {
            if (is_new) {
                fs::remove(database.native() + suffix, ignored);
            }
        }
        throw;
    }
}

} // namespace lamarck::results
