#include "problems/inputs/record.hpp"

#include "support/paths.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

namespace lamarck::problems {
namespace fs = std::filesystem;
namespace {

/// True if `ours` has gained anything.
bool add_listing(FileState& ours, const FileState& theirs)
{
    if (theirs.kind != FileState::Kind::listing || !ours.is_folder()) {
        return false;
    }
    if (ours.kind == FileState::Kind::folder) {
        ours = theirs;
        return true;
    }
    const std::size_t before = ours.suffixes.size();
    ours.suffixes.insert(theirs.suffixes.begin(), theirs.suffixes.end());
    return ours.suffixes.size() != before;
}

/// A file beside the folder, as in `{problem_dir}/../src`, has come along if it is there at the new place.
std::string followed(const std::string& path, const fs::path& from, const fs::path& to)
{
    if (!path.starts_with('/')) {
        return path;
    }
    const fs::path relative = fs::path(path).lexically_relative(from);
    const auto ups = std::count(relative.begin(), relative.end(), "..");
    fs::path moved = (to / relative).lexically_normal();
    moved = moved.has_filename() ? moved : moved.parent_path();
    std::error_code ignored;
    const bool is_near = ups + 1 < std::distance(from.begin(), from.end());
    return ups == 0 || (is_near && fs::is_regular_file(moved, ignored)) ? moved.native() : path;
}

} // namespace

bool InputRecord::is_output(std::string_view path) const
{
    for (std::string_view place = path; !outputs.empty() && place.starts_with('/');
         place = place.substr(0, place.rfind('/'))) {
        if (outputs.contains(place) && (place == path || !built.contains(place))) {
            return true;
        }
    }
    return false;
}

std::vector<std::string> InputRecord::add(const InputRecord& other)
{
    std::vector<std::string> touched;
    for (const std::string& path : other.outputs) {
        if (!is_output(path)) {
            outputs.insert(path);
            touched.push_back(path);
            if (other.built.contains(path)) {
                built.insert(path);
            }
        } else if (!other.built.contains(path) && built.erase(path) > 0) {
            touched.push_back(path);
        }
    }
    if (!touched.empty()) {
        for (auto file = files.begin(); file != files.end();) {
            const bool is_written = is_output(file->first);
            if (is_written) {
                touched.push_back(file->first);
            }
            file = is_written ? files.erase(file) : std::next(file);
        }
    }
    for (const auto& [path, state] : other.files) {
        if (!is_output(path)) {
            if (const auto [ours, is_new] = files.try_emplace(path, state);
                is_new || add_listing(ours->second, state)) {
                touched.push_back(path);
            }
        }
    }
    gap = gap.empty() ? other.gap : gap;
    return touched;
}

std::vector<std::string> InputRecord::add_evaluation(const InputRecord& other)
{
    std::erase_if(built, [&](const std::string& path) {
        const auto used = other.files.find(path);
        return used != other.files.end() && used->second.kind != FileState::Kind::missing && outputs.erase(path) > 0;
    });
    return add(other);
}

void InputRecord::follow(const std::string& new_problem_folder)
{
    if (problem_folder != new_problem_folder && !problem_folder.empty()) {
        for (auto& [path, state] : std::exchange(files, {})) {
            files.emplace(followed(path, problem_folder, new_problem_folder), std::move(state));
        }
        for (auto* paths : {&outputs, &built}) {
            for (const std::string& path : std::exchange(*paths, {})) {
                paths->insert(followed(path, problem_folder, new_problem_folder));
            }
        }
    }
    problem_folder = new_problem_folder;
}

std::string InputRecord::name_of(const std::string& path) const
{
    return support::lies_within(path, problem_folder) && path != problem_folder
               ? fs::path(path).lexically_relative(problem_folder).native()
               : path;
}

std::string suffix_of(std::string_view path)
{
    const std::string_view name = path.substr(path.rfind('/') + 1);
    const std::size_t dot = name.rfind('.');
    return std::string(dot == std::string_view::npos || dot == 0 ? "." : name.substr(dot));
}

} // namespace lamarck::problems
