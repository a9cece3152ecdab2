#include "knowledge/aspects/fixed_output.hpp"

#include "analysis/findings/findings.hpp"
#include "problems/file/exastencils_reader.hpp"
#include "problems/fixing/fixed_parameters.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <cmath>
#include <fstream>

#include <fmt/core.h>

namespace lamarck::knowledge {
namespace fs = std::filesystem;
using support::Json;

std::optional<double> FixedOutput::share_removed() const
{
    // Something is always left, however little, so it must not be shown as 100 %.
    const double most = std::nextafter(1.0, 0.0);
    return left ? std::optional(std::clamp(1 - std::pow(10, left->log10 - whole->log10), 0.0, most)) : std::nullopt;
}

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
                         {"left_to_search", size_json(left)},
                         {"share_removed", share_removed()}});
}

problems::ValueFileOptions ValueTarget::spelling() const
{
    using problems::FixedFormat;
    const auto chosen = format ? format : problems::fixed_format_of(file);
    if (!chosen) {
        throw support::InputError(fmt::format("--output {}: its ending chooses the format; give .json or .knowledge, "
                                              "or for a build .sh, .cmake or .h",
                                              file.empty() ? "is missing" : file.string()));
    }
    if (!base.empty() && chosen != FixedFormat::knowledge) {
        throw support::InputError("--into makes a copy of a .knowledge file; write that format, or leave it out");
    }
    if (!prefix.empty() && (chosen == FixedFormat::json || chosen == FixedFormat::knowledge)) {
        throw support::InputError("--prefix is for shell, CMake and C names; write one of those, or leave it out");
    }
    return {*chosen, prefix, base.empty() ? std::nullopt : std::optional(problems::KnowledgeSource::read(base))};
}

void require_fixed_output(const ValueTarget& target, results::CommandInputs inputs)
{
    if (!target.file.empty() || !target.base.empty() || !target.prefix.empty()) {
        if (const auto base = target.spelling().base) {
            inputs.files.insert(inputs.files.end(), base->content.sources().begin(), base->content.sources().end());
        }
    }
    results::guard_output({"--output", target.file}, inputs);
}

fs::path patch_file_of(const fs::path& file)
{
    return file.native() + ".patch";
}

PatchedKnowledge with_patch(std::string text, const problems::Problem& problem, const problems::Assignment& options,
                            const fs::path& file)
{
    try {
        const auto patch = problems::patch_for(problem, options);
        if (!patch) {
            return {std::move(text)};
        }
        const std::string here = support::printable(patch->command(patch_file_of(file.filename())));
        return {fmt::format("{}{} {}\n", text, problems::k_patch_mark, here), patch->diff,
                "Your layer or platform files set some of these keys, and win. Change them with:\n  " +
                    patch->command(patch_file_of(file))};
    } catch (const support::InputError& error) {
        return {std::move(text), "",
                fmt::format("Warning: if the layer files set any of these keys, change them there too. They could not "
                            "be read: {}",
                            error.what())};
    }
}

void write_with_patch(const PatchedKnowledge& knowledge, const fs::path& file)
{
    const fs::path patch = patch_file_of(file);
    std::string title;
    const bool is_there = static_cast<bool>(std::getline(std::ifstream(patch), title));
    const bool is_ours = title + '\n' == problems::k_patch_title;
    if (is_there && !is_ours && !knowledge.diff.empty()) {
        throw support::InputError(
            fmt::format("{}: lamarck did not write it; move it away, or choose another --output", patch.string()));
    }
    support::write_atomically(file, knowledge.text);
    if (!knowledge.diff.empty()) {
        support::write_atomically(patch, knowledge.diff);
    } else if (is_ours) {
        fs::remove(patch);
    }
}

FixedOutput write_fixed(problems::FixedParameters values, const problems::Space* space,
                        const problems::Problem* problem, const ValueTarget& target, std::string_view title)
{
    const fs::path& file = target.file;
    FixedOutput output{std::move(values), file};
    if (!file.empty()) {
        const problems::ValueFileOptions spelling = target.spelling();
        problems::FixedText spelled = problems::format_fixed(output.values, space, spelling, title);
        const PatchedKnowledge patched = problem != nullptr && spelling.format == problems::FixedFormat::knowledge
                                             ? with_patch(std::move(spelled.text), *problem, spelled.written, file)
                                             : PatchedKnowledge{std::move(spelled.text)};
        write_with_patch(patched, file);
        output.lost = std::move(spelled.lost);
        output.remark = patched.remark;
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
        if (fixed.values.has(score.name)) {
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
                           const ValueTarget& target)
{
    require_fixed_output(target, {.databases = {database}});
    const results::Snapshot snapshot(database);
    results::Selection selection = results::select(snapshot.reader(), selector);
    analysis::Relevance relevance =
        analysis::relevance_of(selection, results::readings_of(snapshot.reader(), selection));
    if (relevance.shortage) {
        throw support::Failure(fmt::format("{}: nothing can be exported for {}: {}", database.string(),
                                           selection.revision.name, *relevance.shortage));
    }
    const problems::Space& space = selection.problem.space;
    FixedOutput fixed = write_fixed(
        problems::keep_consistent(space, analysis::top_classes(relevance, classes)).kept, &space, &selection.problem,
        target, fmt::format("What matters most in {}, as lamarck found it.", selection.revision.name));
    return {std::move(selection), std::move(relevance), std::move(fixed)};
}

} // namespace lamarck::knowledge
