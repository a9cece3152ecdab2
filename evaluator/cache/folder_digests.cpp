#include "evaluator/cache/folder_digests.hpp"

#include "evaluator/cache/fingerprint.hpp"
#include "evaluator/observation/footprint.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <sys/stat.h>

namespace lamarck::evaluator {
namespace {

constexpr std::int64_t k_largest_read_ahead = 16 << 20;
constexpr std::int64_t k_largest_read_data = 64 << 20;

} // namespace

std::optional<support::Digest> FolderDigests::of(const FolderState& state, std::span<const std::string> names,
                                                 bool with_sizes)
{
    std::vector<std::string> all(names.begin(), names.end());
    if (std::erase(all, k_whole_folder) > 0) {
        for (const auto& [name, entry] : state.entries()) {
            if (!m_logs.contains(name)) {
                all.push_back(name);
            }
        }
    }
    std::string text;
    for (const std::string& name : all) {
        const auto content = name.ends_with('/') ? listing_of(state, name) : text_of(state, name, with_sizes);
        if (!content) {
            return std::nullopt;
        }
        text.append(name).append(1, '\0').append(*content).append(1, '\0');
    }
    return support::digest_of(text);
}

void FolderDigests::note_origin(const FolderState& state, const std::function<std::optional<support::Digest>()>& origin)
{
    for (const auto& [name, entry] : state.entries()) {
        const auto known = m_known.find(name);
        const bool is_new_data = entry.size > k_largest_read_data && (entry.mode & S_IXUSR) == 0 &&
                                 (known == m_known.end() || known->second.first != entry);
        if (const auto digest = is_new_data ? origin() : std::nullopt) {
            m_known.insert_or_assign(name, std::pair(entry, *digest));
        }
    }
}

void FolderDigests::read_ahead(const FolderState& state)
{
    for (const auto& [name, entry] : state.entries()) {
        if (entry.size <= k_largest_read_ahead) {
            text_of(state, name, false);
        }
    }
}

bool FolderDigests::has_others(const FolderState& state, std::span<const std::string> names) const
{
    const std::set<std::string_view> named(names.begin(), names.end());
    return !named.contains(k_whole_folder) &&
           std::any_of(state.entries().begin(), state.entries().end(), [&](const auto& entry) {
               return !entry.second.is_folder() && !named.contains(entry.first) && !m_logs.contains(entry.first);
           });
}

std::optional<std::string> FolderDigests::text_of(const FolderState& state, const std::string& name, bool with_sizes)
{
    const auto found = state.entries().find(name);
    if (found == state.entries().end() || found->second.is_folder()) {
        return found == state.entries().end() ? "missing" : "folder";
    }
    const FolderState::Entry& entry = found->second;
    auto known = m_known.find(name);
    if (known == m_known.end() || known->second.first != entry) {
        const auto digest = state.still_holds(name) ? fingerprint(state.folder() / name, state.folder()) : std::nullopt;
        if (!digest) {
            return std::nullopt;
        }
        known = m_known.insert_or_assign(name, std::pair(entry, *digest)).first;
    }
    // A link or a text that holds the folder's path is as long as that.
    const bool is_sized = with_sizes && (entry.mode & S_IXUSR) != 0 && entry.is_file();
    return fmt::format("{} {:o} {}", known->second.second.hex(), entry.mode & (S_IFMT | S_IXUSR),
                       is_sized ? entry.size : 0);
}

std::string FolderDigests::listing_of(const FolderState& state, const std::string& folder) const
{
    const std::string start = folder == "./" ? "" : folder;
    std::string text;
    for (auto entry = state.entries().lower_bound(start);
         entry != state.entries().end() && entry->first.starts_with(start); ++entry) {
        if (entry->first.find('/', start.size()) == std::string::npos && !m_logs.contains(entry->first)) {
            text += entry->first + '\n';
        }
    }
    return text;
}

} // namespace lamarck::evaluator
