#include "evaluator/stages/checkpoints.hpp"

#include "evaluator/observation/file_kinds.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace {

std::string folder_of(const std::string& path)
{
    return std::filesystem::path(path).parent_path();
}

/// Without its digits, so that one second run tells about `out-3.dat` and `out-4.dat`.
std::string name_pattern(std::string path)
{
    std::erase_if(path, [](char letter) { return letter >= '0' && letter <= '9'; });
    return path;
}

std::set<std::string> made_after_looking(const FileTrace& trace, const StageFolders& folders)
{
    std::set<std::string> listed;
    for (const FileAccess& access : trace.accesses) {
        if (access.has(FileAccess::k_listed)) {
            listed.insert(access.path);
        }
    }
    std::set<std::string> made;
    for (const FileAccess& access : trace.accesses) {
        const std::string& path = access.path;
        if (access.has(FileAccess::k_changing) && !access.before.exists() &&
            (access.has(FileAccess::k_sought) || listed.contains(folder_of(path))) &&
            !support::lies_within(path, folders.evaluation) && !support::lies_within(path, folders.search) &&
            !is_system_state(path) && !is_in_tool_cache(path, folders.problem) &&
            !is_in_user_cache(path, folders.problem) && PathStatus::of(path).is_file()) {
            made.insert(path);
        }
    }
    return made;
}

/// An output is looked at too, as by `cp`, but then written anew without being read. A log of results may be read, but
/// grows. And a run that finds a name taken may take the next of a series, which is then among `continued`.
bool starts_from(const FileAccess& access, const std::set<std::string>& continued)
{
    const PathStatus now = PathStatus::of(access.path);
    if (access.has(FileAccess::k_read_first)) {
        return now.size <= access.before.size;
    }
    return access.has(FileAccess::k_changing) ? access.content_before && now == access.before
                                              : !continued.contains(name_pattern(access.path));
}

void refuse_shared_checkpoint(const EvaluatorContext& context, const std::string& path)
{
    const problems::Stage& stage = context.procedure.stages.back();
    if ((context.jobs > 1 && !stage.is_exclusive) || context.run_lock.coordinator() != nullptr) {
        throw support::InputError(fmt::format(
            "{}: stage {} leaves {} outside the evaluation's folder, where runs side by side would start from each "
            "other's work. Let it use {{work_dir}}/{} instead. If it is a cache that is meant to stay, add "
            "\"warmup\": 1 to the problem file.",
            context.problem.definition.file.string(), support::in_quotes(stage.name), support::printable(path),
            support::printable(std::filesystem::path(path).filename().native())));
    }
}

} // namespace

std::set<std::string> possible_checkpoints(const EvaluatorContext& context, const FileTrace& trace,
                                           const StageFolders& folders)
{
    if (context.procedure.protocol.warmups > 0) {
        return {};
    }
    std::set<std::string> made = made_after_looking(trace, folders);
    // A run that makes a program is a build too, which is a matter for OutsideWrites.
    if (std::any_of(made.begin(), made.end(), [](const auto& path) { return is_executable(path); })) {
        return {};
    }
    context.facts.with([&](const StageFacts& facts) {
        std::erase_if(made, [&](const std::string& path) { return facts.plain_outputs.contains(name_pattern(path)); });
    });
    return made;
}

std::string find_checkpoints(const EvaluatorContext& context, std::set<std::string> possible,
                             const ProcessResult& second, const StageFolders& folders)
{
    if (!second.trace) {
        return "";
    }
    std::set<std::string> further = made_after_looking(*second.trace, folders);
    std::set<std::string> continued;
    std::transform(further.begin(), further.end(), std::inserter(continued, continued.end()), name_pattern);
    std::set<std::string> patterns;
    for (const FileAccess& access : second.trace->accesses) {
        if (possible.contains(access.path) && (starts_from(access, continued) || !second.succeeded())) {
            patterns.insert(name_pattern(access.path));
        }
    }
    // Of a numbered series a run reads only the last, and it may add to the series.
    possible.merge(further);
    std::string found;
    context.facts.with([&](StageFacts& facts) {
        for (const std::string& path : possible) {
            if (patterns.contains(name_pattern(path))) {
                facts.checkpoints.insert(found = path);
            } else if (patterns.empty()) {
                facts.plain_outputs.insert(name_pattern(path));
            }
        }
    });
    if (!found.empty()) {
        remove_checkpoints(context);
        refuse_shared_checkpoint(context, found);
    }
    return found;
}

void remove_checkpoints(const EvaluatorContext& context)
{
    context.facts.with([](const StageFacts& facts) {
        for (const std::string& path : facts.checkpoints) {
            std::error_code ignored;
            std::filesystem::remove(path, ignored);
        }
    });
}

} // namespace lamarck::evaluator
