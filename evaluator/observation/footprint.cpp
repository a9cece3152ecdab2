#include "evaluator/observation/footprint.hpp"

#include "evaluator/observation/file_kinds.hpp"
#include "problems/inputs/changes.hpp"
#include "problems/inputs/file_state.hpp"
#include "problems/inputs/own_files.hpp"
#include "support/paths.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <sys/stat.h>

namespace lamarck::evaluator {
using problems::FileState;
using support::lies_within;
namespace {

constexpr unsigned k_opened = FileAccess::k_read | FileAccess::k_executed;

std::string parent_of(const std::string& path)
{
    return path.substr(0, path.rfind('/'));
}

bool is_source(const FileAccess& access)
{
    return access.before.is_file() && source_suffixes().contains(problems::suffix_of(access.path));
}

bool has_changed(const FileAccess& access, const PathStatus& now)
{
    if (now.is_folder() || access.before.is_folder()) {
        return now.is_folder() != access.before.is_folder();
    }
    return now != access.before &&
           (!access.content_before || access.content_before != support::digest_of_file(access.path));
}

class FootprintReader {
public:
    FootprintReader(const FileTrace& trace, const std::string& stage, const StageFolders& folders)
        : m_trace(trace), m_stage(stage), m_folders(folders), m_result{{folders.problem}}
    {
    }

    Footprint finish()
    {
        note_gap(m_trace.gap);
        std::vector<const FileAccess*> outside;
        for (const FileAccess& access : m_trace.accesses) {
            if (lies_within(access.path, m_folders.evaluation)) {
                add_inside(access);
            } else if (!is_passed_over(access.path) && !add_output(access)) {
                outside.push_back(&access);
            }
        }
        // Only now are all the folders known that the stage has made.
        const std::vector<std::string> shared = shared_folders(outside);
        std::erase_if(outside, [&](const FileAccess* access) {
            const auto holds_it = [&](const std::string& folder) { return lies_within(access->path, folder); };
            return m_made.is_output(parent_of(access->path)) || is_write_location(*access) ||
                   (!(access->before.is_file() && access->has(k_opened)) && std::ranges::any_of(shared, holds_it));
        });
        for (const FileAccess* access : outside) {
            add_input(*access);
        }
        for (const FileAccess* access : outside) {
            if (const auto file = m_result.outside.files.find(access->path);
                file != m_result.outside.files.end() && file->second.kind == FileState::Kind::listing) {
                file->second.suffixes = suffixes_that_count(*access, file->second.entries);
            }
        }
        m_result.make_calls = m_trace.make_calls;
        m_result.has_compiled =
            std::any_of(m_trace.accesses.begin(), m_trace.accesses.end(),
                        [](const FileAccess& access) { return access.has(FileAccess::k_read) && is_source(access); });
        m_result.skipped_source = find_skipped_source(outside);
        return std::move(m_result);
    }

private:
    bool is_passed_over(const std::string& path) const
    {
        const auto is_in_own = [&](const char* start) {
            return !m_folders.search.empty() && path.starts_with(m_folders.search + start);
        };
        return is_system_state(path) || is_in_tool_cache(path, m_folders.problem) || is_in_own("/running-") ||
               is_in_own("/slurm-bin");
    }

    /// A folder that only leads to where the stage writes. The next job may have another, and others write there too.
    bool is_write_location(const FileAccess& access) const
    {
        const std::string& path = access.path;
        if (!access.before.is_folder() || access.has(FileAccess::k_followed)) {
            return false;
        }
        const auto below = m_made.outputs.lower_bound(path + "/");
        const bool has_writes = below != m_made.outputs.end() && lies_within(*below, path);
        if (!access.has(FileAccess::k_listed)) {
            return has_writes || lies_within(m_folders.evaluation, path) || lies_within(temporary_folder(), path);
        }
        return path == temporary_folder() ||
               (has_writes && lies_within(path, temporary_folder()) && !lies_within(path, m_folders.problem));
    }

    /// Temporary folders that the stage lists and writes to. What it only comes across there belongs to other programs,
    /// such as the session of another mpirun.
    std::vector<std::string> shared_folders(const std::vector<const FileAccess*>& outside) const
    {
        std::vector<std::string> folders;
        for (const FileAccess* access : outside) {
            if (access->has(FileAccess::k_listed) && is_write_location(*access) && access->path != temporary_folder() &&
                !lies_within(m_folders.problem, access->path)) {
                folders.push_back(access->path);
            }
        }
        return folders;
    }

    void note_gap(const std::string& reason)
    {
        if (!reason.empty() && m_result.is_complete()) {
            m_result.outside.gap = gap_in(m_stage, reason);
        }
    }

    void add_inside(const FileAccess& access)
    {
        const std::string name =
            access.path == m_folders.evaluation ? "." : access.path.substr(m_folders.evaluation.size() + 1);
        if (access.has(FileAccess::k_listed)) {
            m_result.used.insert(name + "/");
        }
        if (access.has(FileAccess::k_changing)) {
            m_result.written.insert(name);
        }
        const bool is_temporary =
            access.has(FileAccess::k_changing) && !access.before.exists() && !PathStatus::of(access.path).exists();
        m_result.has_read_folder = m_result.has_read_folder || (access.before.is_file() && access.has(k_opened));
        if (name != "." && !is_temporary) {
            m_result.used.insert(name);
        }
    }

    /// False if the stage has left the file as it was, and may have read it.
    bool add_output(const FileAccess& access)
    {
        if (S_ISFIFO(access.before.mode) && access.has(k_opened | FileAccess::k_changing)) {
            note_gap("it uses the pipe " + support::printable(access.path));
        }
        if (!access.has(FileAccess::k_changing)) {
            return false;
        }
        const PathStatus now = PathStatus::of(access.path);
        if (now.exists() && !has_changed(access, now)) {
            return !access.has(k_opened | FileAccess::k_examined | FileAccess::k_listed | FileAccess::k_followed);
        }
        m_made.outputs.insert(access.path);
        if (now.exists() || access.before.exists()) {
            m_result.outside.outputs.insert(access.path);
        }
        if (now.is_file() && access.has(FileAccess::k_written)) {
            m_result.left.insert(access.path);
            if (access.has(FileAccess::k_read_back)) {
                m_result.read_back.insert(access.path);
            } else if (access.has(k_opened | FileAccess::k_examined)) {
                m_result.kept_state = access.path;
            }
        }
        return true;
    }

    void add_input(const FileAccess& access)
    {
        const std::string& path = access.path;
        if (access.before.is_file() && !problems::is_system_file(path) && problems::is_own_file(path)) {
            m_result.outside.outputs.insert(path);
            return;
        }
        if (access.before.exists() && support::without_secrets(path) != path) {
            note_gap("the path of one of its files holds a secret, and is not stored");
        }
        FileState state = access.has(FileAccess::k_followed) ? problems::link_state(path) : problems::state_of(path);
        if (!access.has(FileAccess::k_followed) && has_changed(access, PathStatus::of(path))) {
            // What the stage has seen is gone, and no later state may pass for it.
            state = access.before.exists() ? FileState{FileState::Kind::file} : FileState();
            m_result.is_settled = false;
        }
        if (access.has(FileAccess::k_listed) && state.is_folder()) {
            state = {.kind = FileState::Kind::listing, .entries = problems::entries_of(path)};
        }
        if (access.has(k_opened) && state.kind == FileState::Kind::file) {
            m_result.opened.insert(path);
        }
        m_result.outside.files.emplace(path, std::move(state));
    }

    /// Python and make list a folder only to look up a few names, and users keep notes and exports beside the problem.
    /// So if a stage has used only some entries of a folder, only entries with the same suffixes count as inputs.
    std::set<std::string> suffixes_that_count(const FileAccess& folder, const std::vector<std::string>& entries) const
    {
        const auto& files = m_result.outside.files;
        std::vector<std::string> chosen;
        bool has_passed_over = false;
        for (const std::string& name : entries) {
            const std::string path = fmt::format("{}/{}", folder.path, name);
            if (const auto used = files.find(path);
                used != files.end() && used->second.kind != FileState::Kind::folder) {
                chosen.push_back(used->second.is_folder() ? name + "/" : name);
            } else if (!has_passed_over) {
                has_passed_over =
                    !name.starts_with('.') && !m_result.outside.is_output(path) && !problems::is_own_file(path);
            }
        }
        const bool is_enumerated = folder.has(FileAccess::k_enumerated);
        return suffixes_like(is_enumerated && (!has_passed_over || folder.path != m_folders.problem)
                                 ? std::vector<std::string>()
                                 : chosen);
    }

    /// One that was only examined, while its object was used or nothing was compiled at all.
    std::string find_skipped_source(const std::vector<const FileAccess*>& outside) const
    {
        std::set<std::filesystem::path> objects;
        for (const std::filesystem::path file : m_result.opened) {
            if (file.extension() == ".o" && !problems::is_system_file(file.native())) {
                objects.insert(file.stem());
            }
        }
        for (const FileAccess* access : m_trace.make_calls.empty() ? std::vector<const FileAccess*>() : outside) {
            const std::filesystem::path file = access->path;
            if (!access->has(k_opened) && is_source(*access) &&
                (!m_result.has_compiled || objects.contains(file.stem()) || objects.contains(file.filename()))) {
                return access->path;
            }
        }
        return "";
    }

    const FileTrace& m_trace;
    const std::string& m_stage;
    const StageFolders& m_folders;
    Footprint m_result;
    problems::InputRecord m_made; ///< Its outputs include the temporary ones.
};

} // namespace

void Footprint::add(Footprint later)
{
    outside.problem_folder = later.outside.problem_folder;
    outside.add(later.outside);
    for (const std::string& path : later.opened) {
        (left.contains(path) ? read_back : opened).insert(path);
    }
    used.merge(later.used);
    written.merge(later.written);
    left.merge(later.left);
    read_back.merge(later.read_back);
    skipped_source = skipped_source.empty() ? later.skipped_source : skipped_source;
    make_calls += later.make_calls;
    has_compiled = has_compiled || later.has_compiled;
    has_read_folder = has_read_folder || later.has_read_folder;
    kept_state = kept_state.empty() ? later.kept_state : kept_state;
    is_settled = is_settled && later.is_settled;
}

Footprint footprint_of(const FileTrace& trace, const std::string& stage, const StageFolders& folders)
{
    return FootprintReader(trace, stage, folders).finish();
}

std::string gap_in(const std::string& stage, const std::string& reason)
{
    return fmt::format("stage {} cannot be observed, since {}", support::in_quotes(stage), reason);
}

} // namespace lamarck::evaluator
