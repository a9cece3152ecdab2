#include "tools/diagnose/patches.hpp"

#include "support/files.hpp"
#include "support/text.hpp"
#include "tools/diagnose/observation/program_text.hpp"

#include <fmt/core.h>

namespace lamarck::tools::diagnose {
namespace fs = std::filesystem;

void store_sources(const std::vector<SourceText>& files, const fs::path& folder)
{
    write_sources(files, folder / k_sources_folder);
}

std::vector<SourceText> rewritten_sources(const fs::path& folder, const std::vector<std::string>& rewrites)
{
    const fs::path stored = folder / k_sources_folder;
    std::vector<SourceText> files;
    for (const fs::path& file : support::glob_files(support::glob_escape(stored.native()))) {
        files.push_back({file.lexically_relative(stored), support::read_file(file, k_max_source_bytes)});
    }
    if (files.empty()) {
        throw support::InputError(fmt::format("{}: holds no sources of a diagnosis; name a folder that `lamarck "
                                              "diagnose` has made, or diagnose again",
                                              folder.string()));
    }
    return fortran::Sources(std::move(files)).rewritten(rewrites);
}

void write_sources(const std::vector<SourceText>& files, const fs::path& output)
{
    for (const SourceText& source : files) {
        // An included file may lie outside the root, and so have an absolute name.
        const fs::path file = output / fs::path(source.name).relative_path();
        std::error_code ignored; // Writing reports it.
        fs::create_directories(file.parent_path(), ignored);
        support::write_file(file, source.bytes);
    }
}

std::string patch_for(const std::vector<SourceText>& changed, const fs::path& folder, project::ScratchDir& scratch)
{
    const fs::path work = scratch.fresh("diff");
    std::string patch;
    for (const SourceText& source : changed) {
        support::write_file(work / "new", source.bytes);
        // Only a tab tells `patch` where a name with spaces ends.
        const std::string label = source.name + (support::contains(source.name, " ") ? "\t" : "");
        project::require_success(
            scratch.run({"sh", "-c", R"(diff -au --label "a/$0" --label "b/$0" "$1" new >patch; [ $? -le 1 ])", label,
                         folder / k_sources_folder / source.name},
                        work),
            "`diff`", "install diffutils");
        patch += support::read_file(work / "patch", 3 * k_max_source_bytes);
    }
    return patch;
}

} // namespace lamarck::tools::diagnose
