#include "tools/diagnose/remedy_result.hpp"

#include "problems/file/problem_file.hpp"
#include "results/diagnoses.hpp"
#include "search/setup/dry_run.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tools/diagnose/patches.hpp"
#include "tools/diagnose/remedy_problem.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

namespace lamarck::tools::diagnose {
namespace fs = std::filesystem;
using problems::Value;
using support::InputError;
namespace {

bool is_on(Value value)
{
    return value.truth() && value.str() != "off";
}

/// A switch counts as failing only if every trial with it failed.
void classify_switches(const results::Reader& reader, const Diagnosis& diagnosis, const problems::Assignment& winner,
                       RemedyResult& result)
{
    const std::vector<const Remedy*> switches = diagnosis.switches();
    std::map<std::string, problems::Status> statuses;
    reader.each_trial(result.revision, [&](const results::Trial& trial) {
        for (const Remedy* remedy : switches) {
            if (is_on(trial.asked.get(remedy->name))) {
                problems::Status& status = statuses.try_emplace(remedy->name, trial.outcome.status).first->second;
                status = trial.outcome.is_ok() ? problems::Status::ok : status;
            }
        }
    });
    for (const Remedy* remedy : switches) {
        const Value value = winner.get(remedy->name);
        const auto status = statuses.find(remedy->name);
        if (is_on(value)) {
            result.chosen.set(remedy->name, value);
        }
        result.switch_statuses[remedy->name] = is_on(value) ? (value.is_text() ? "chosen: " + value.str() : "chosen")
                                               : status == statuses.end() ? "not tried"
                                               : status->second != problems::Status::ok
                                                   ? "fails: " + name_of(status->second)
                                               : result.is_finished ? "not needed"
                                                                    : "open";
    }
}

void note_winner(const results::Search& search, const Diagnosis& diagnosis, const problems::Assignment& winner,
                 RemedyResult& result)
{
    const problems::Space space = problems::read_problem(search.definition).space;
    if (const auto configuration = space.match(winner).configuration) {
        result.settings = settings_in(space.options(*configuration), diagnosis.compilers);
    }
    for (const auto& [name, value] : winner) {
        if (!result.switch_statuses.contains(name) && value != diagnosis.configuration.get(name)) {
            result.retuned.set(name, value);
        }
    }
}

std::vector<std::string> chosen_rewrites(const Diagnosis& diagnosis, const RemedyResult& result)
{
    std::vector<std::string> names;
    for (const Remedy* remedy : diagnosis.switches()) {
        if (remedy->kind == Remedy::Kind::rewrite && !result.chosen.get(remedy->name).is_none()) {
            names.push_back(remedy->name);
        }
    }
    return names;
}

/// The rewrites are made from the sources in the diagnosis's folder, whose name a later diagnosis may have taken.
std::vector<SourceText> verified_rewritten_sources(const Diagnosis& diagnosis, const std::vector<std::string>& rewrites)
{
    for (const SourceState& source : diagnosis.sources) {
        const fs::path stored = fs::path(diagnosis.folder) / k_sources_folder / fs::path(source.name).relative_path();
        if (support::digest_of_file(stored) != source.content) {
            throw InputError(stored.string() + ": is gone, or not what the diagnosis kept there, so its rewrites "
                                               "cannot be made; diagnose again without --apply and --last");
        }
    }
    return rewritten_sources(diagnosis.folder, rewrites);
}

void require_as_diagnosed(const Diagnosis& diagnosis, const fs::path& root, const std::vector<SourceText>& changed)
{
    const auto is_applied = [&](const SourceText& file) {
        return support::digest_of_file(root / file.name) == support::digest_of(file.bytes);
    };
    if (std::all_of(changed.begin(), changed.end(), is_applied)) {
        throw InputError("these rewrites have been applied already; for further ones, diagnose again without --apply");
    }
    // A change in any file may make a rewrite illegal, for example by a new use of a permuted array.
    for (const SourceState& source : diagnosis.sources) {
        fs::path file = (root / source.name).lexically_normal();
        const auto change =
            std::find_if(changed.begin(), changed.end(), [&](const auto& one) { return one.name == source.name; });
        const bool is_changed = change != changed.end();
        if (is_changed && !source.is_generated && is_applied(*change)) {
            continue;
        }
        if (source.is_generated && is_changed) {
            throw InputError(fmt::format("{} is written by the build, so nothing was applied; make the changes of the "
                                         "patches in {} in what generates it",
                                         source.name, diagnosis.folder));
        }
        if (!source.is_generated && support::digest_of_file(file) != source.content) {
            throw InputError(
                file.string() +
                ": has changed since the diagnosis, so nothing was applied; diagnose again without --apply");
        }
        if (is_changed &&
            (::access(file.c_str(), W_OK) != 0 || ::access(fs::canonical(file).parent_path().c_str(), W_OK) != 0)) {
            throw InputError(file.string() +
                             ": cannot be written, so nothing was applied; make it and its folder writable");
        }
    }
}

} // namespace

std::optional<RemedyResult> find_remedy_result(const results::Reader& reader, const Diagnosis& diagnosis)
{
    for (const results::Search& search : reader.searches()) {
        const support::Json* description = search.definition.document.find("description");
        const auto* text = description != nullptr ? description->as<std::string>() : nullptr;
        if (text != nullptr && *text == diagnosis.stamp) {
            RemedyResult result{search.revision, search.stop_reason && is_complete(*search.stop_reason)};
            problems::Assignment values;
            if (result.is_finished && search.race && search.race->winner) {
                const results::RaceResult::Candidate& winner = search.race->candidates[*search.race->winner];
                result.is_confirmed = winner.beats_reference;
                result.speedup = result.is_confirmed ? winner.speedup : std::nullopt;
                values = result.is_confirmed ? reader.trial(winner.trial.value()).asked : values;
            }
            classify_switches(reader, diagnosis, values, result);
            if (result.is_confirmed) {
                note_winner(search, diagnosis, values, result);
            }
            return result;
        }
    }
    return std::nullopt;
}

std::string describe(const RemedyResult& result)
{
    const std::string others = result.retuned.empty() ? "" : ", together with " + result.retuned.str();
    if (const auto& gain = result.speedup) {
        return fmt::format("a confirmed speed-up of {:.3f}x ({:.0f} % interval {:.3f} to {:.3f}){}", gain->estimate,
                           100 * results::RaceResult::k_confidence, gain->low, gain->high, others);
    }
    return result.is_confirmed  ? "a confirmed gain" + others
           : result.is_finished ? "no significant gain"
                                : "the search has not ended";
}

std::optional<support::Json> find_last(const Request& request)
{
    const problems::Problem problem = problems::read_problem(problems::load_definition(request.search.problem));
    if (!fs::exists(request.search.database)) {
        return std::nullopt;
    }
    const results::Snapshot snapshot(request.search.database);
    for (const results::StoredDiagnosis& stored : latest_diagnoses(snapshot.reader())) {
        if (stored.name != problem.name) {
            continue;
        }
        // Many problems are called "problem".
        const Diagnosis diagnosis = Diagnosis::from_json(stored.findings);
        if (std::error_code ignored;
            fs::equivalent(diagnosis.problem_file, problem.definition.file, ignored) &&
            (request.settings.empty() || problem.space.match(diagnosis.configuration).configuration ==
                                             search::choose_configuration(problem, request.settings))) {
            return stored.findings;
        }
    }
    return std::nullopt;
}

std::optional<fs::path> write_best_patch(const Diagnosis& diagnosis, const RemedyResult& result,
                                         const support::Flag& interrupt)
{
    const std::vector<std::string> names = chosen_rewrites(diagnosis, result);
    if (names.empty()) {
        return std::nullopt;
    }
    const std::vector<SourceText> changed = verified_rewritten_sources(diagnosis, names);
    project::ScratchDir scratch(diagnosis.folder, interrupt);
    fs::path file = fs::path(diagnosis.folder) / "best.patch";
    support::write_atomically(file, patch_for(changed, diagnosis.folder, scratch));
    return file;
}

std::optional<fs::path> write_best_settings(const Diagnosis& diagnosis, const RemedyResult& result)
{
    if (result.settings.empty()) {
        return std::nullopt;
    }
    std::string text = "# The settings that `lamarck diagnose` has chosen. Flags go behind the build's own.\n";
    for (const auto& [family, flags] : result.settings.flags) {
        text +=
            fmt::format("export TUNED_{}_FLAGS={}\n", family == "gcc" ? "GCC" : "CLANG", support::shell_quote(flags));
    }
    for (const auto& [name, value] : result.settings.variables) {
        text += fmt::format("export {}={}\n", name, support::shell_quote(value));
    }
    fs::path file = fs::path(diagnosis.folder) / "best.env";
    std::error_code ignored; // Writing reports it.
    fs::create_directories(diagnosis.folder, ignored);
    support::write_atomically(file, text);
    return file;
}

std::vector<fs::path> apply_rewrites(const Diagnosis& diagnosis, const RemedyResult& result, const fs::path& problem)
{
    const std::vector<std::string> names = chosen_rewrites(diagnosis, result);
    if (names.empty()) {
        return {};
    }
    const fs::path root = problems::load_file(problem).definition.folder() / diagnosis.root;
    const std::vector<SourceText> changed = verified_rewritten_sources(diagnosis, names);
    require_as_diagnosed(diagnosis, root, changed);
    std::vector<fs::path> files;
    files.reserve(changed.size());
    for (const SourceText& source : changed) {
        support::write_atomically(files.emplace_back((root / source.name).lexically_normal()), source.bytes);
    }
    return files;
}

} // namespace lamarck::tools::diagnose
