#pragma once

#include "support/digest.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::problems {

/// What a stage found at a path.
struct FileState {
    enum class Kind : std::uint8_t { missing, file, folder, listing, link, other };

    Kind kind = Kind::missing;
    support::Digest content{}; ///< Of a file, or of the path in a link.
    std::uint64_t stamp = 0;   ///< While a file has this stamp it has that content. 0 matches no file.

    std::vector<std::string> entries; ///< Of a listing, sorted.
    /// The endings of the entries that count, such as ".c". See k_any_entry and k_subfolder.
    std::set<std::string> suffixes;

    bool is_remote = false; ///< It was seen on a node that has another file there than this machine.

    bool is_folder() const { return kind == Kind::folder || kind == Kind::listing; }

    /// Entries are not compared.
    bool has_content_of(const FileState& other) const
    {
        return is_folder() ? other.is_folder() : kind == other.kind && content == other.content;
    }
};

constexpr std::string_view k_any_entry = "*";
constexpr std::string_view k_subfolder = "/";

/// Short digests of the values of variables, by name.
using Variables = std::map<std::string, std::uint32_t>;

/// What stages were seen to depend on outside their evaluation's folder. All paths are absolute.
struct InputRecord {
    std::string problem_folder; ///< Where that was at the time.
    std::map<std::string, FileState> files;

    /// What stages or lamarck itself write, which is no input. A folder stands for all below it.
    std::set<std::string, std::less<>> outputs;

    /// The outputs that only builds have written. Each stands for itself alone, and becomes an input when an evaluation
    /// uses it without writing it, as it does with sources that are unpacked once.
    std::set<std::string, std::less<>> built;
    std::optional<Variables> variables; ///< Nothing if they are not known.

    /// Why the record may be incomplete, as a phrase; empty if it is complete.
    std::string gap;

    bool is_output(std::string_view path) const;

    /// Adds the files, outputs and gap that are new here. Of a file that both have, ours stays.
    /// Returns the paths whose entry was added, changed or removed.
    std::vector<std::string> add(const InputRecord& other);

    /// Likewise, for the record of a whole evaluation.
    std::vector<std::string> add_evaluation(const InputRecord& other);

    /// Updates the paths in and beside the problem's folder after the problem has been moved or copied.
    void follow(const std::string& new_problem_folder);

    /// A path for people: relative if it lies in the problem's folder.
    std::string name_of(const std::string& path) const;
};

/// The ending of a path's last name, such as ".c"; a lone dot if it has none.
std::string suffix_of(std::string_view path);

} // namespace lamarck::problems
