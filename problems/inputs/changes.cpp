#include "problems/inputs/changes.hpp"

#include "problems/inputs/file_state.hpp"
#include "problems/inputs/own_files.hpp"
#include "support/paths.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace lamarck::problems {
namespace {

constexpr std::size_t k_most_named = 10;

class ChangeFinder {
public:
    explicit ChangeFinder(const InputRecord& record) : m_record(record) {}

    void compare(const std::string& path, const FileState& before, const FileState& now)
    {
        using enum FileChange::Kind;
        if (!before.has_content_of(now)) {
            const auto is_missing = [](const FileState& state) { return state.kind == FileState::Kind::missing; };
            note(path, is_missing(before) ? appeared : is_missing(now) ? gone : changed);
        } else if (before.kind == FileState::Kind::listing && now.kind == FileState::Kind::listing) {
            note_entries(path, before, missing_from(before.entries, now.entries), appeared);
            note_entries(path, before, missing_from(now.entries, before.entries), gone);
        }
    }

    std::vector<FileChange> changes() const
    {
        std::vector<FileChange> all;
        all.reserve(m_found.size());
        for (const auto& [path, kind] : m_found) {
            all.push_back({path, kind});
        }
        return all;
    }

private:
    static std::vector<std::string> missing_from(const std::vector<std::string>& some,
                                                 const std::vector<std::string>& others)
    {
        std::vector<std::string> names;
        std::set_difference(others.begin(), others.end(), some.begin(), some.end(), std::back_inserter(names));
        return names;
    }

    void note_entries(const std::string& folder, const FileState& listing, const std::vector<std::string>& names,
                      FileChange::Kind kind)
    {
        const auto counts = [&](std::string_view suffix) { return listing.suffixes.contains(std::string(suffix)); };
        for (const std::string& name : names) {
            // Editors keep their hidden files beside the sources, and a shell's patterns pass over them.
            const std::string path = std::filesystem::path(folder) / name;
            if (!name.starts_with('.') && name != "__pycache__" && !name.ends_with('~') &&
                (counts(k_any_entry) || counts(suffix_of(name)) ||
                 (counts(k_subfolder) && state_of(path).is_folder()))) {
                note(path, kind);
            }
        }
    }

    void note(const std::string& path, FileChange::Kind kind)
    {
        if (!m_record.is_output(path) && !is_own_file(path)) {
            m_found.emplace(path, kind);
        }
    }

    const InputRecord& m_record;
    std::map<std::string, FileChange::Kind> m_found;
};

} // namespace

std::vector<FileChange> file_changes(const InputRecord& record)
{
    ChangeFinder finder(record);
    for (const auto& [path, before] : record.files) {
        if (!before.is_remote) {
            FileState now = before.kind == FileState::Kind::link ? link_state(path) : FileState();
            now = now.kind == FileState::Kind::link ? now : state_of(path, before);
            if (before.kind == FileState::Kind::listing && now.is_folder()) {
                now = {.kind = FileState::Kind::listing, .entries = entries_of(path)};
            }
            finder.compare(path, before, now);
        }
    }
    return finder.changes();
}

std::vector<FileChange> file_changes(const InputRecord& earlier, const InputRecord& later)
{
    ChangeFinder finder(earlier);
    for (const auto& [path, now] : later.files) {
        if (const auto before = earlier.files.find(path); before != earlier.files.end() && !before->second.is_remote) {
            finder.compare(path, before->second, now);
        }
    }
    std::vector<FileChange> changes = finder.changes();
    std::erase_if(changes, [&](const FileChange& change) { return later.is_output(change.path); });
    return changes;
}

std::vector<std::string> describe(std::vector<FileChange> changes, const InputRecord& record)
{
    constexpr std::array k_verbs{"has changed", "is gone", "is new"};
    std::stable_partition(changes.begin(), changes.end(), [&](const FileChange& change) {
        return support::lies_within(change.path, record.problem_folder);
    });
    std::vector<std::string> phrases;
    for (const FileChange& change : changes) {
        if (phrases.size() == k_most_named) {
            phrases.push_back(fmt::format("and {} more", changes.size() - k_most_named));
            break;
        }
        phrases.push_back(fmt::format("{} {}",
                                      support::printable(support::without_secrets(record.name_of(change.path))),
                                      k_verbs.at(static_cast<std::size_t>(change.kind))));
    }
    return phrases;
}

bool is_system_file(std::string_view path)
{
    constexpr std::array k_folders{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc", "/var/lib"};
    return std::any_of(k_folders.begin(), k_folders.end(),
                       [&](std::string_view folder) { return support::lies_within(path, folder); });
}

} // namespace lamarck::problems
