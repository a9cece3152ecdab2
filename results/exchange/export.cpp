#include "results/exchange/export.hpp"

#include "problems/file/redaction.hpp"
#include "results/columns.hpp"
#include "results/edited_problem.hpp"
#include "results/nodes.hpp"
#include "results/storage/schema.hpp"
#include "results/tables/outline.hpp"
#include "results/tables/trial_rows.hpp"
#include "support/error.hpp"
#include "support/formats/csv.hpp"
#include "support/numbers.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::results {
using support::Json;
namespace {

/// The objective's metrics lead, and are there even if nothing worked. An inferred problem lists all metrics under
/// `units`, in the order of its table.
std::vector<std::string> metric_columns(const Reader& reader, const Selection& selection)
{
    std::vector<std::string> columns = selection.problem.goal.needed_metrics;
    for (std::string& name : reader.metric_names(selection.revision.key)) {
        if (std::find(columns.begin(), columns.end(), name) == columns.end()) {
            columns.push_back(std::move(name));
        }
    }
    const problems::Definition& definition = selection.problem.definition;
    if (const Json* units = definition.document.find("units"); units != nullptr && is_inferred(definition)) {
        // Members lie in one array, so their addresses give their order.
        std::stable_sort(columns.begin(), columns.end(), [&](const std::string& a, const std::string& b) {
            return std::less<>()(units->find(a), units->find(b));
        });
    }
    return columns;
}

Json lineage_json(const Lineage& lineage)
{
    Json::Array parents;
    std::transform(lineage.parents.begin(), lineage.parents.end(), std::back_inserter(parents), number_of<TrialKey>);
    return Json::object({{"origin", ga::origin_names()[static_cast<std::size_t>(lineage.origin)]},
                         {"population", lineage.population},
                         {"generation", lineage.generation},
                         {"parents", std::move(parents)}});
}

/// `outliers` are positions in `samples`.
void add_runs(Json& json, const std::vector<Evaluation>& evaluations, const Trial& trial,
              const problems::Problem& problem)
{
    std::vector<problems::Metrics> samples;
    std::vector<problems::Metrics> warmups;
    std::vector<problems::Metrics> drift;
    Json::Array sample_nodes;
    Json::Array drift_nodes;
    for (const Evaluation& evaluation : evaluations) {
        const problems::Outcome& outcome = evaluation.outcome;
        auto& runs = evaluation.purpose == Purpose::drift ? drift : samples;
        runs.insert(runs.end(), outcome.samples.begin(), outcome.samples.end());
        auto& nodes = evaluation.purpose == Purpose::drift ? drift_nodes : sample_nodes;
        nodes.insert(nodes.end(), outcome.samples.size(), outcome.node.empty() ? Json() : Json(outcome.node));
        warmups.insert(warmups.end(), outcome.warmups.begin(), outcome.warmups.end());
    }
    const auto asked = trial.cost ? problem.space.match(trial.asked).configuration : std::nullopt;
    const auto costs = asked ? problem.goal.costs(samples, problem.goal_options(*asked)) : std::vector<double>();
    json.set("samples", samples_json(samples));
    json.set("outliers", Json::array_of(models::find_outliers(costs)));
    json.set("warmups", samples_json(warmups));
    if (!drift.empty()) {
        json.set("drift_samples", samples_json(drift));
    }
    if (std::any_of(evaluations.begin(), evaluations.end(),
                    [](const auto& one) { return !one.outcome.node.empty(); })) {
        json.set("node", evaluations.front().outcome.node);
        json.set("sample_nodes", std::move(sample_nodes));
        json.set("drift_nodes", std::move(drift_nodes));
    }
}

Json header_json(const Selection& selection)
{
    Json::Array searches;
    std::transform(selection.searches.rbegin(), selection.searches.rend(), std::back_inserter(searches), search_json);
    return Json::object({{"schema_version", k_schema_version},
                         {"problem", selection.revision.name},
                         {"platform", selection.revision.provenance.platform},
                         {"revision", number_of(selection.revision.key)},
                         {"definition", problems::redacted(selection.problem.definition.document)},
                         {"searches", std::move(searches)}});
}

} // namespace

std::function<bool(const Trial&)> outside_test(const Selection& selection)
{
    const auto allowed = std::make_shared<const problems::Problem>(within_problem_file(selection).problem);
    const auto differs = [&, now = allowed->definition.document.dump()](const Search& search) {
        return search.definition.document.dump() != now;
    };
    if (is_inferred(allowed->definition) ||
        std::none_of(selection.searches.begin(), selection.searches.end(), differs)) {
        return {};
    }
    return [allowed](const Trial& trial) { return !allowed->space.match(trial.asked).configuration; };
}

void export_csv(const Reader& reader, const Selection& selection, const Sink& sink)
{
    const std::vector<std::string> parameters = selection.problem.space.parameter_names();
    const std::vector<std::string> metrics = metric_columns(reader, selection);
    std::vector<std::string> cells = parameters;
    cells.emplace_back("status");
    cells.insert(cells.end(), metrics.begin(), metrics.end());
    const bool has_nodes = was_on_nodes(reader, selection.revision.key);
    if (has_nodes) {
        cells.emplace_back(std::count(cells.begin(), cells.end(), "node") == 0 ? "node" : "slurm node");
    }
    const auto is_outside = outside_test(selection);
    bool has_outside = false;
    if (is_outside) {
        reader.each_trial(selection.revision.key,
                          [&](const Trial& trial) { has_outside = has_outside || is_outside(trial); });
    }
    if (has_outside) {
        cells.emplace_back(k_outside_column);
    }
    std::transform(cells.begin(), cells.end(), cells.begin(), support::defuse_formula);
    sink(support::csv_line(cells));
    reader.each_trial(selection.revision.key, [&](const Trial& trial) {
        cells.clear();
        for (const std::string& name : parameters) {
            cells.push_back(table_cell(trial.asked.get(name)));
        }
        cells.push_back(name_of(trial.outcome.status));
        for (const std::string& name : metrics) {
            const auto metric = trial.metrics.find(name);
            cells.push_back(metric == trial.metrics.end() ? "" : support::format_real(metric->second));
        }
        if (has_nodes) {
            cells.push_back(support::defuse_formula(first_node(reader, trial.key)));
        }
        if (has_outside) {
            cells.emplace_back(is_outside(trial) ? "yes" : "");
        }
        sink(support::csv_line(cells));
    });
}

void add_changes_json(Json& json, const std::optional<std::vector<std::string>>& changes)
{
    json.set("current", changes ? Json(changes->empty()) : Json());
    json.set("changes", Json::array_of(changes.value_or(std::vector<std::string>())));
}

void export_json(const Reader& reader, const Selection& selection,
                 const std::optional<std::vector<std::string>>& changes, const Sink& sink)
{
    Json front = header_json(selection);
    add_changes_json(front, changes);
    const Selection allowed = within_problem_file(selection);
    const auto best = best_trial(reader, allowed);
    front.set("best", best ? *trial_json(*best, allowed.problem).find("config") : Json());
    std::string header = front.dump();
    header.pop_back();
    sink(header + R"(,"trials":[)");
    std::string_view separator = "\n";
    reader.each_trial(selection.revision.key, [&](const Trial& trial) {
        Json json = trial_json(trial, selection.problem);
        add_runs(json, reader.evaluations(trial.key), trial, selection.problem);
        sink(std::exchange(separator, ",\n"));
        sink(json.dump());
    });
    sink("\n]}\n");
}

std::string export_trial(const Selection& selection, const Trial& trial, problems::ValueFileOptions spelling)
{
    const problems::Space& space = selection.problem.space;
    const auto asked = space.match(trial.asked);
    if (!asked.configuration) {
        throw support::InputError(
            fmt::format("trial {} is not in the problem's space: {}", number_of(trial.key), asked.complaint));
    }
    if (spelling.format == problems::FixedFormat::knowledge && !spelling.base) {
        const auto tuned = std::find_if(selection.searches.begin(), selection.searches.end(),
                                        [](const Search& search) { return search.knowledge.has_value(); });
        if (tuned != selection.searches.end()) {
            spelling.base = problems::KnowledgeSource::parse(*tuned->knowledge, tuned->definition.file);
        }
    }
    return problems::format_tuned(
        space, *asked.configuration, trial.outcome.repairs, spelling,
        fmt::format("Trial {} of {}", number_of(trial.key), Json(selection.revision.name).dump()));
}

Json trial_json(const Trial& trial, const problems::Problem& problem)
{
    const auto made = configuration_of(trial, problem);
    Json json = Json::object({{"trial", number_of(trial.key)},
                              {"search", number_of(trial.search)},
                              {"config", (made ? problem.space.searched(*made) : trial.asked).json()},
                              {"status", name_of(trial.outcome.status)},
                              {"metrics", problems::metrics_json(trial.metrics)},
                              {"objective", trial.cost ? Json(problem.goal.cost_of(*trial.cost)) : Json()},
                              {"sample_count", trial.samples}});
    if (trial.cost && trial.corrected) {
        json.set("corrected_objective", problem.goal.cost_of(*trial.corrected));
    }
    if (!trial.outcome.repairs.empty()) {
        json.set("asked", trial.asked.json());
        json.set("repairs", trial.outcome.repairs.json());
    }
    if (!trial.outcome.is_ok()) {
        json.set("stage", trial.outcome.stage);
        json.set("message", trial.outcome.message);
        json.set("log", trial.outcome.log);
    }
    if (trial.lineage) {
        json.set("lineage", lineage_json(*trial.lineage));
    }
    if (trial.same_as) {
        json.set("same_as", number_of(*trial.same_as));
    }
    return json;
}

Json search_json(const Search& search)
{
    return Json::object({{"search", number_of(search.key)},
                         {"revision", number_of(search.revision)},
                         {"kind", name_of(search.kind)},
                         {"started", search.started},
                         {"seconds", search.seconds},
                         {"ended", search.stop_reason ? Json(name_of(*search.stop_reason)) : Json()},
                         {"plan", search.kind == SearchKind::import ? Json() : search.plan.json()},
                         {"machine", search.machine}});
}

Json tally_json(const Tally& tally)
{
    Json json = Json::object();
    for (const auto& [status, count] : tally) {
        json.set(name_of(status), count);
    }
    return json;
}

} // namespace lamarck::results
