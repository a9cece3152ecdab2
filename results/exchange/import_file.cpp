#include "results/exchange/import_file.hpp"

#include "problems/file/problem_file.hpp"
#include "results/exchange/export.hpp"
#include "results/output_guard/guard.hpp"
#include "results/output_guard/new_files.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/formats/json_layout.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::results {
namespace fs = std::filesystem;
using support::Json;
namespace {

constexpr std::string_view k_header_comment =
    R"json(// Written by lamarck import. As it is, it serves for import --problem, ask-tell and recommend.
// For lamarck tune, add the commands that build and measure a configuration, with {name} for a parameter's value:
//   "stages": [
//     {"name": "build", "run": ["cc", "-DSIZE={name}", "{problem_dir}/main.c", "-o", "main"], "produces": ["main"]},
//     {"name": "measure", "run": ["./main"], "metrics": {"time": {"regex": "time: (\\S+)"}}}
//   ],
)json";

void guard_problem_file(const fs::path& file, const ImportFileRequest& request)
{
    guard_output({"--output", file, OutputKind::problem},
                 {{request.database}, {request.import.problem}, {request.file}});
}

void write_problem_file(const problems::Problem& problem, const fs::path& file, const ImportFileRequest& request)
{
    std::error_code ignored;
    const std::string text = std::string(k_header_comment) + support::lay_out(problem.definition.document);
    if (fs::file_size(file, ignored) != text.size() || support::read_file(file, text.size()) != text) {
        write_new_files({{file, text}}, request.overwrites);
    }
}

/// Without a problem file, a typing error in a cell becomes a value like any other.
void note_odd_values(const problems::Parameter& parameter, std::vector<std::string>& notes)
{
    const problems::Domain& domain = parameter.domain;
    std::map<std::string, std::string> texts;
    for (std::uint64_t rank = 0; rank < domain.size() && !domain.is_ordered(); ++rank) {
        const problems::Value value = domain.value(domain.at(rank));
        if (value.is_text() && value.truth() && !texts.emplace(support::to_lower(value.text()), value.text()).second) {
            notes.push_back(fmt::format("{} has both {} and {}, which count as different values.", parameter.name,
                                        support::in_quotes(texts[support::to_lower(value.text())]),
                                        support::in_quotes(value.text())));
            return;
        }
    }
    if (texts.size() == 1 && domain.size() > 2) {
        notes.push_back(fmt::format("{} has the one text {} among its values; correct it if it is a slip.",
                                    parameter.name, support::in_quotes(texts.begin()->second)));
    }
}

ImportedFile import_space(Json document, const ImportFileRequest& request)
{
    const ImportHints& hints = request.import.hints;
    if (!request.import.problem.empty() || !hints.parameters.empty() || !hints.metrics.empty() ||
        !hints.ignored.empty()) {
        throw support::InputError(request.file.string() + ": is a T1 file, which holds a space and no results; leave "
                                                          "out --problem and the options about columns");
    }
    const std::string stem = bare_name(request.file);
    if (document.find("name") == nullptr) {
        document.as<Json::Object>()->emplace(document.as<Json::Object>()->begin(), "name", stem);
    }
    problems::Problem problem = with_hints(problems::read_problem({std::move(document), request.file}), hints);
    const problems::SpaceSize size = problems::measure_size(problem.space);
    const fs::path file = request.output.empty() ? fs::path(stem + ".problem.json") : request.output;
    guard_problem_file(file, request);
    write_problem_file(problem, file, request);
    std::vector<std::string> notes;
    if (!problem.baseline) {
        notes.emplace_back(R"(the Defaults are no valid configuration. To get a speed-up, add a "baseline".)");
    }
    return {.format = "t1",
            .notes = std::move(notes),
            .space = ImportedFile::Space{std::move(problem), size},
            .problem_file = file};
}

} // namespace

Json ImportedFile::json() const
{
    const problems::Problem* problem = report ? &report->destination.problem : space ? &space->problem : nullptr;
    Json json = Json::object({{"format", format},
                              {"problem", problem != nullptr ? Json(problem->name) : Json()},
                              {"rows", report ? report->rows : 0},
                              {"trials", report ? total_of(report->tally) : 0}});
    if (report) {
        json.set("statuses", tally_json(report->tally));
        json.set("known_rows", report->known_rows);
        json.set("outside_rows", report->outside_rows);
        json.set("revision", number_of(report->revision));
        json.set("platform", problems::outside_provenance(*problem).platform);
        json.set("ignored_columns", Json::array_of(report->destination.ignored));
        json.set("inferred", is_inferred(problem->definition) ? problem->definition.document : Json());
    }
    if (space) {
        json.set("parameters", Json::array_of(problem->space.parameter_names()));
        json.set("size", space->size.exact);
        json.set("size_log10", space->size.log10);
    }
    json.set("output", problem_file.empty() ? Json() : Json(problem_file.native()));
    json.set("notes", Json::array_of(notes));
    return json;
}

ImportedFile import_file(const ImportFileRequest& request)
{
    ForeignFile file = open_foreign(request.file);
    if (file.space) {
        return import_space(std::move(*file.space), request);
    }
    const ResultFile::Facts& facts = file.results->facts();
    ImportedFile imported{facts.format, facts.notes};
    if (facts.is_unstarted) {
        return imported;
    }
    ImportRequest storing = request.import;
    if (!request.output.empty()) {
        guard_problem_file(request.output, request);
        imported.problem_file = request.output;
        storing.before_commit = [&](const problems::Problem& problem) {
            if (!is_inferred(problem.definition)) {
                throw support::InputError(fmt::format("--output writes a problem that was inferred, but these results "
                                                      "belong to {}; leave it out",
                                                      problem.definition.file.string()));
            }
            write_problem_file(problem, request.output, request);
        };
    }
    imported.report = import_results(request.database, *file.results, storing);
    if (const Destination& destination = imported.report->destination; destination.reason) {
        for (const problems::Parameter& parameter : destination.problem.space.parameters()) {
            note_odd_values(parameter, imported.notes);
        }
    }
    return imported;
}

} // namespace lamarck::results
