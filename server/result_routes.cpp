#include "server/result_routes.hpp"

#include "analysis/findings/findings.hpp"
#include "knowledge/generate/dispatch_request.hpp"
#include "problems/file/variants.hpp"
#include "report/files/files.hpp"
#include "report/report.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"
#include "tools/flags/recipe.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::server {
using search::SearchOverview;
using support::Json;
namespace {

/// One analysis at a time, so that many clients cost no more cores and memory than one.
std::unique_lock<std::mutex> await_turn()
{
    static std::mutex busy;
    return std::unique_lock(busy);
}

std::unique_ptr<results::Snapshot> snapshot_with_results(const Workspace& workspace)
{
    auto snapshot = workspace.snapshot();
    if (!snapshot || snapshot->reader().revisions().empty()) {
        throw HttpError(404, "the database holds no results yet");
    }
    return snapshot;
}

/// Checks the name here, since results::select also accepts a path, and a client must not make the server open files.
results::Selector selector_from(const Request& request, const results::Reader& reader)
{
    results::Selector selector;
    for (const auto& [key, value] : request.query) {
        if (key == "problem") {
            selector.problem = value;
        } else if (key == "platform") {
            selector.platform = value;
        } else if (key != "revision" || !(selector.revision = support::parse_integer(value))) {
            throw HttpError(
                400, fmt::format("{}={}: use problem=NAME, platform=TEXT or revision=NUMBER, or search=NUMBER alone",
                                 support::in_quotes(key), support::in_quotes(value)));
        }
    }
    const std::vector<results::Revision> revisions = reader.revisions();
    std::vector<std::string> names;
    for (const results::Revision& revision : revisions) {
        if (std::find(names.begin(), names.end(), revision.name) == names.end()) {
            names.push_back(revision.name);
        }
    }
    if (!selector.problem.empty() && std::find(names.begin(), names.end(), selector.problem) == names.end()) {
        throw HttpError(404, fmt::format("the database holds no problem {}; {}", support::in_quotes(selector.problem),
                                         support::suggest(selector.problem, names)));
    }
    const auto is_meant = [&](const results::Revision& one) {
        return (selector.problem.empty() || one.name == selector.problem) &&
               selector.revision.value_or(number_of(one.key)) == number_of(one.key) &&
               support::contains(support::to_lower(one.provenance.platform), support::to_lower(selector.platform));
    };
    if (std::none_of(revisions.begin(), revisions.end(), is_meant)) {
        throw HttpError(404, "the database holds no results of that platform or revision; /api/v1/searches lists them");
    }
    return selector;
}

std::optional<results::Search> search_from(const Workspace& workspace, const Request& request)
{
    const auto found = request.query.find("search");
    const auto number = found != request.query.end() && request.query.size() == 1
                            ? support::parse_integer(found->second)
                            : std::nullopt;
    return number ? std::optional(numbered_search(workspace, *number).search) : std::nullopt;
}

search::BestResult best_result_from(const Workspace& workspace, const Request& request, const results::Reader& reader)
{
    const auto search = search_from(workspace, request);
    return search ? search::find_best_result_of(reader, search->revision, search->key)
                  : search::find_best_result(reader, selector_from(request, reader));
}

Json files_json(const std::vector<report::OfferedFile>& files)
{
    Json::Array list;
    for (const report::OfferedFile& file : files) {
        list.push_back(file.json());
    }
    return list;
}

std::vector<knowledge::FamilyListing> families_of(const Workspace& workspace, const results::Reader& reader)
{
    std::vector<std::filesystem::path> files;
    for (const auto& [name, variants] :
         workspace.problems ? workspace.problems->list().problems : ProblemFolder::Listing().problems) {
        files.push_back(workspace.problems->resolve(name));
    }
    return knowledge::list_families(reader, std::move(files));
}

/// It need not be named where the database holds one. `other_key` is the only other key that the query may have.
knowledge::FamilyListing family_from(const Workspace& workspace, const Request& request, const results::Reader& reader,
                                     std::string_view other_key = "family")
{
    for (const auto& [key, value] : request.query) {
        if (key != "family" && key != other_key) {
            throw HttpError(
                400, fmt::format("this route takes no {}; docs/serve.md lists its keys", support::in_quotes(key)));
        }
    }
    const auto named = request.query.find("family");
    std::vector<knowledge::FamilyListing> families = families_of(workspace, reader);
    std::vector<std::string> names;
    for (knowledge::FamilyListing& family : families) {
        if (named == request.query.end() ? families.size() == 1 : named->second == family.name) {
            return std::move(family);
        }
        names.push_back(family.name);
    }
    throw HttpError(named == request.query.end() ? 400 : 404,
                    "give family=NAME with one of: " + support::join(names, ", "));
}

} // namespace

SearchOverview numbered_search(const Workspace& workspace, std::int64_t number)
{
    for (SearchOverview& one : workspace.searches()) {
        if (number_of(one.search.key) == number) {
            return std::move(one);
        }
    }
    throw HttpError(404, fmt::format("the database has no search {}", number));
}

Response get_best(const Workspace& workspace, const Request& request)
{
    const auto snapshot = snapshot_with_results(workspace);
    search::BestResult best_result = best_result_from(workspace, request, snapshot->reader());
    best_result.changes = search::find_changes(best_result.selection);
    return json_response(tools::flags::json_with_recipe(best_result));
}

Response get_report(const Workspace& workspace, const Request& request)
{
    const auto turn = await_turn();
    const auto search = search_from(workspace, request);
    const auto snapshot = snapshot_with_results(workspace);
    const results::Reader& reader = snapshot->reader();
    return {200, std::string(k_html_type),
            search ? report::write_search_report(reader, *search, workspace.units)
                   : report::write_report(reader, selector_from(request, reader), workspace.units).html};
}

Response get_files(const Workspace& workspace, const Request& request)
{
    const auto turn = await_turn();
    const auto snapshot = snapshot_with_results(workspace);
    const results::Reader& reader = snapshot->reader();
    const search::BestResult best_result = best_result_from(workspace, request, reader);
    const analysis::Relevance relevance =
        analysis::relevance_of(best_result.selection, results::readings_of(reader, best_result.selection));
    return json_response(Json::object({{"files", files_json(report::files_of(reader, best_result, relevance))}}));
}

Response get_families(const Workspace& workspace, const Request& /*request*/)
{
    const auto snapshot = workspace.snapshot();
    Json::Array list;
    for (const knowledge::FamilyListing& family :
         snapshot ? families_of(workspace, snapshot->reader()) : std::vector<knowledge::FamilyListing>()) {
        Json aspects = Json::object();
        for (const auto& [name, values] : family.grid) {
            aspects.set(name, Json::array_of(values));
        }
        list.push_back(Json::object({{"family", family.name}, {"aspects", std::move(aspects)}}));
    }
    return json_response(Json::object({{"families", std::move(list)}}));
}

Response get_recommendation(const Workspace& workspace, const Request& request)
{
    const auto turn = await_turn();
    const auto snapshot = snapshot_with_results(workspace);
    const results::Reader& reader = snapshot->reader();
    const knowledge::FamilyListing family = family_from(workspace, request, reader, "variant");
    const auto variant = request.query.find("variant");
    try {
        const knowledge::VariantAdvice advice = knowledge::advise(
            reader, family, problems::parse_aspects(variant == request.query.end() ? "" : variant->second));
        Json json = advice.json();
        json.set("files", files_json(report::files_of(reader, advice)));
        return json_response(json);
    } catch (const knowledge::TooLittleKnown& lack) {
        throw HttpError(409, lack.what());
    }
}

Response get_dispatch_table(const Workspace& workspace, const Request& request)
{
    const auto turn = await_turn();
    const knowledge::FamilyListing family = family_from(workspace, request, snapshot_with_results(workspace)->reader());
    // A file with variants also has those that were never tuned.
    const auto listing = std::find_if(family.files.begin(), family.files.end(),
                                      [](const auto& file) { return problems::load_variants(file).size() > 1; });
    try {
        const knowledge::DispatchTable table = knowledge::export_dispatch_table(
            {.problem = listing == family.files.end() ? std::filesystem::path() : *listing,
             .database = workspace.database,
             .family = family.name});
        Json json = table.json();
        json.set("files", files_json(report::files_of(table)));
        return json_response(json);
    } catch (const support::Failure& lack) {
        throw HttpError(409, lack.what());
    }
}

} // namespace lamarck::server
