#include "evaluator/plan/stage_files.hpp"

#include "problems/inputs/file_state.hpp"
#include "support/files.hpp"
#include "support/paths.hpp"

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

/// A link to a folder outside becomes a folder of links to its entries, so that the stage still finds those.
void make_own_folder(const fs::path& place, const fs::path& folder)
{
    std::error_code ignored;
    const fs::path target = fs::is_symlink(place, ignored) ? fs::weakly_canonical(place, ignored) : "";
    if (!target.empty() && !support::lies_within(target.native(), fs::weakly_canonical(folder, ignored).native())) {
        fs::remove(place, ignored);
        fs::create_directory(place, ignored);
        for (const std::string& name : problems::entries_of(target)) {
            fs::create_symlink(target / name, place / name, ignored);
        }
        return;
    }
    fs::create_directory(place, ignored);
    // It may be the copy of a write-protected one.
    fs::permissions(place, fs::perms::owner_all, fs::perm_options::add, ignored);
}

void replace_file(const fs::path& folder, const fs::path& name, std::string_view content)
{
    fs::path place = folder;
    for (const fs::path& part : name.lexically_normal().parent_path()) {
        make_own_folder(place /= part, folder);
    }
    const fs::path file = place / name.filename();
    std::error_code ignored;
    const fs::file_status before = fs::status(file, ignored);
    if (fs::exists(fs::symlink_status(file, ignored))) {
        fs::permissions(place, fs::perms::owner_all, fs::perm_options::add, ignored);
        fs::remove(file);
    }
    support::write_file(file, content);
    if (content.starts_with("#!") ||
        (fs::is_regular_file(before) && (before.permissions() & fs::perms::owner_exec) != fs::perms::none)) {
        fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add, ignored);
    }
}

} // namespace

void write_plan_files(const StagePlan& plan, const fs::path& folder)
{
    for (const auto& [name, content] : plan.files) {
        replace_file(folder, fs::path(plan.stage->folder) / name, content);
    }
}

void write_stage_logs(const problems::Stage& stage, const ProcessResult& result, const fs::path& folder)
{
    // A stage may have removed its own folder, which is its failure and not ours.
    std::error_code ignored;
    for (const auto& [ending, text] : {std::pair{".stdout", &result.out}, std::pair{".stderr", &result.err}}) {
        if (!text->empty() && fs::is_directory(fs::symlink_status(folder, ignored))) {
            // Copying a write-protected folder's content can pass its permissions on.
            fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, ignored);
            replace_file(folder, stage.name + ending, *text);
        }
    }
}

} // namespace lamarck::evaluator
