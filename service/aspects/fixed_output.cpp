#include "service/aspects/fixed_output.hpp"

#include "problems/fixing/fixed_file.hpp"
#include "problems/fixing/pins.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

#include <fmt/core.h>

namespace lamarck::service {
namespace fs = std::filesystem;
using support::Json;

Json FixedOutput::json() const
{
    const auto size_json = [](const std::optional<problems::SpaceSize>& size) {
        return size
                   ? Json::object(
                         {{"size", size->exact}, {"size_log10", size->log10}, {"real_intervals", size->real_intervals}})
                   : Json();
    };
    return Json::object({{"fixed", values.json()},
                         {"output", file.empty() ? Json() : Json(file.native())},
                         {"lost", Json::array_of(lost)},
                         {"whole_space", size_json(whole)},
                         {"left_to_search", size_json(left)}});
}

void require_fixed_output(const fs::path& file, const fs::path& database, const problems::Problem* problem)
{
    if (!file.empty() && !problems::fixed_format_of(file)) {
        throw support::InputError(
            fmt::format("--output {}: its ending chooses the format; give .json or .knowledge", file.string()));
    }
    std::vector inputs{database};
    if (problem != nullptr) {
        inputs.push_back(problem->definition.file);
        const Json* block = problem->definition.document.find("exastencils");
        const Json* base = block != nullptr ? block->find("knowledge") : nullptr;
        if (const auto* name = base != nullptr ? base->as<std::string>() : nullptr) {
            inputs.push_back(problem->definition.folder() / *name);
        }
    }
    for (const fs::path& input : inputs) {
        if (std::error_code ignored; fs::equivalent(file, input, ignored)) {
            throw support::InputError(
                fmt::format("--output {} would replace an input; choose another name", file.string()));
        }
    }
}

FixedOutput write_fixed(problems::Assignment values, const problems::Space* space, const fs::path& file,
                        std::string_view title)
{
    FixedOutput output{std::move(values), file};
    if (!file.empty()) {
        problems::FixedText spelled =
            problems::spell_fixed(output.values, space, problems::fixed_format_of(file).value(), title);
        support::write_atomically(file, spelled.text);
        output.lost = std::move(spelled.lost);
    }
    if (space != nullptr) {
        output.whole = problems::measure_size(*space);
        output.left = problems::measure_size(problems::narrowed(*space, output.values));
    }
    return output;
}

Json ClassExport::json() const
{
    Json::Array list;
    for (const analysis::Score& score : relevance.scores) {
        if (!fixed.values.get(score.name).is_none()) {
            list.push_back(Json::object({{"name", score.name},
                                         {"value", score.value.json()},
                                         {"points", score.points},
                                         {"constant", score.is_constant}}));
        }
    }
    Json json = fixed.json();
    json.set("problem", selection.revision.name);
    json.set("platform", selection.revision.provenance.platform);
    json.set("assignments", std::move(list));
    return json;
}

ClassExport export_classes(const fs::path& database, const results::Selector& selector, int classes,
                           const fs::path& file)
{
    const results::Snapshot snapshot(database);
    results::Selection selection = results::select(snapshot.reader(), selector);
    require_fixed_output(file, database, &selection.problem);
    analysis::Relevance relevance =
        analysis::relevance_of(selection, results::readings_of(snapshot.reader(), selection));
    if (relevance.shortage) {
        throw support::Failure(fmt::format("{}: nothing can be exported for {}: {}", database.string(),
                                           selection.revision.name, *relevance.shortage));
    }
    const problems::Space& space = selection.problem.space;
    FixedOutput fixed =
        write_fixed(problems::sift(space, analysis::top_classes(relevance, classes)).kept, &space, file,
                    fmt::format("What matters most in {}, for lamarck tune --fix.", selection.revision.name));
    return {std::move(selection), std::move(relevance), std::move(fixed)};
}

} // namespace lamarck::service
