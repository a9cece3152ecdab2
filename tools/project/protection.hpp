#pragma once

#include "support/formats/json.hpp"
#include "tools/project/words.hpp"

#include <filesystem>
#include <set>

namespace lamarck::tools::project {

constexpr std::string_view k_unconfined_warning =
    "Warning: the commands are not confined, so the tree's absolute path leads to your own files, old programs and "
    "libraries included.";

/// The user's files that no command may change. It writes the key `confine` into the JSON of stages.
class Protection {
public:
    /// Protects nothing.
    Protection() = default;

    /// Protects the tree, the targets of its symbolic links, and the hard links to its files. If the tree is `/`, only
    /// what add() names is protected. Throws like outside_hard_links().
    Protection(const std::filesystem::path& tree, const std::filesystem::path& work_dir, bool is_off);

    /// Also protects this file or folder.
    void add(const std::filesystem::path& path);

    /// False if it is off, or if the kernel has no means of confinement.
    bool is_enforced() const;

    void keep_read_only(support::Json& stage) const;

    /// Makes the tree's path lead to the folder `copy`, a template. The originals that match `shown` stay visible.
    void redirect(support::Json& stage, std::string_view copy, const Words& shown) const;

    /// Adds the files to the `confine` that a stage has already.
    void add_to(support::Json& confine) const;

    /// A sentence for the message about a failed command, if the method of confinement may be the cause.
    std::string hint() const;

private:
    void add_others(support::Json& confine) const;

    bool m_is_off = true;
    std::filesystem::path m_tree;
    std::set<std::filesystem::path> m_others;
};

} // namespace lamarck::tools::project
