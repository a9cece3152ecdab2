#include "server/problem_folder.hpp"

#include "problems/file/variants.hpp"
#include "problems/fixing/value_file.hpp"
#include "server/http.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/formats/json_field.hpp"
#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <deque>

#include <fmt/core.h>
#include <fnmatch.h>

namespace lamarck::server {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t k_most_entries_listed = 20'000;

/// Empty unless it is a regular file below `root`.
fs::path real_file_below(const fs::path& root, const fs::path& file)
{
    std::error_code error;
    fs::path real = fs::canonical(file, error);
    return !error && support::lies_within(real, root) && fs::is_regular_file(real, error) ? real : fs::path();
}

/// Nothing for a file that cannot run, such as one that is only there to be extended.
std::optional<std::vector<problems::Aspects>> runnable_variants(const fs::path& file)
{
    try {
        const std::vector<problems::Definition> all = problems::load_variants(file);
        const problems::Procedure procedure = problems::read_procedure(problems::read_problem(all.front()));
        if (procedure.stages.empty() && !procedure.table) {
            return std::nullopt;
        }
        const problems::Aspects open = problems::open_variants_among(problems::variant_of(all.front()), file);
        std::vector<problems::Aspects> variants;
        for (const problems::Definition& definition : open.empty() ? std::span<const problems::Definition>() : all) {
            std::erase_if(variants.emplace_back(problems::variant_of(definition)),
                          [&](const auto& one) { return !open.contains(one.first); });
        }
        return variants;
    } catch (const support::InputError&) {
        return std::nullopt;
    }
}

/// A `.knowledge` file, or a JSON object that has no objects in it.
bool may_hold_values(const fs::path& file)
{
    try {
        if (problems::fixed_format_of(file) == problems::FixedFormat::knowledge) {
            return true;
        }
        const support::Json json =
            support::parse_json(support::read_text(file, problems::k_max_problem_bytes), file.native());
        const auto* members = json.as<support::Json::Object>();
        return members != nullptr && !members->empty() && json.find("extends") == nullptr &&
               std::none_of(members->begin(), members->end(), [](const support::Json::Member& member) {
                   return member.second.as<support::Json::Object>() != nullptr;
               });
    } catch (const support::InputError&) {
        return false;
    }
}

/// The files of evaluations and of a server.
bool is_own_folder(const fs::path& path)
{
    return path.filename() == "lamarck-work" || path.native().ends_with("-serve");
}

/// Takes out the files that only stand for one variant of another. Tuned by themselves, they would have no family.
void drop_variant_bases(ProblemFolder::Listing& listing, const fs::path& root)
{
    static const support::Pattern k_placeholder(R"(\{[^{}]*\})");
    std::vector<std::string> patterns;
    for (const auto& [name, variants] : listing.problems) {
        if (!variants.empty()) {
            const support::Json json =
                support::parse_json(support::read_text(root / name, problems::k_max_problem_bytes), name);
            const std::string base = support::JsonField(json).text_or("extends", "");
            std::string pattern =
                support::glob_escape((fs::path(name).parent_path() / base).lexically_normal().native());
            for (const std::string_view placeholder : k_placeholder.find_all(base)) {
                pattern = support::replace_all(pattern, support::glob_escape(std::string(placeholder)), "*");
            }
            patterns.push_back(support::contains(base, "{") ? pattern : "");
        }
    }
    std::erase_if(listing.problems, [&](const auto& problem) {
        return problem.second.empty() && std::any_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
                   return ::fnmatch(pattern.c_str(), problem.first.c_str(), FNM_PATHNAME) == 0;
               });
    });
}

void add_file(ProblemFolder::Listing& listing, const std::string& name, const fs::path& real)
{
    const auto format = problems::fixed_format_of(name);
    if (real.empty() || !format || *format > problems::FixedFormat::knowledge) {
        return;
    }
    if (may_hold_values(real)) {
        listing.value_files.push_back(name);
    } else if (auto variants = runnable_variants(real)) {
        listing.problems.emplace(name, std::move(*variants));
    }
}

} // namespace

ProblemFolder::ProblemFolder(const fs::path& folder)
{
    std::error_code error;
    m_root = fs::canonical(folder, error);
    if (error || !fs::is_directory(m_root, error)) {
        throw support::InputError(
            fmt::format("--problems {}: no such folder; name the one that holds your problem files", folder.string()));
    }
}

fs::path ProblemFolder::resolve(const std::string& name) const
{
    const fs::path relative(name);
    const bool is_plain = relative.is_relative() && name.find('\0') == std::string::npos &&
                          std::find(relative.begin(), relative.end(), "..") == relative.end();
    fs::path real = is_plain ? real_file_below(m_root, m_root / relative) : fs::path();
    if (real.empty()) {
        throw HttpError(403, fmt::format("{} is no file within {}; give a path from there, without '..' and without "
                                         "links that lead outside",
                                         support::in_quotes(name), m_root.string()));
    }
    return real;
}

ProblemFolder::Listing ProblemFolder::list() const
{
    Listing listing;
    std::size_t seen = 0;
    // Level by level, so that a deep tree of builds cannot hide the files at the top.
    for (std::deque<fs::path> folders{m_root}; !folders.empty(); folders.pop_front()) {
        std::error_code error;
        for (fs::directory_iterator entry(folders.front(), error), end; entry != end && ++seen <= k_most_entries_listed;
             entry.increment(error)) {
            const fs::path& path = entry->path();
            if (path.filename().native().starts_with('.') || is_own_folder(path)) {
                continue;
            }
            if (entry->is_directory(error) && !entry->is_symlink(error)) {
                folders.push_back(path);
            } else if (problems::fixed_format_of(path)) {
                add_file(listing, path.lexically_relative(m_root), real_file_below(m_root, path));
            }
        }
    }
    drop_variant_bases(listing, m_root);
    std::sort(listing.value_files.begin(), listing.value_files.end());
    return listing;
}

} // namespace lamarck::server
