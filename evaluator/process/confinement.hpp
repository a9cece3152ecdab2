#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace lamarck::evaluator {

/// What a command's processes must not change, and what they find in its place. The default confines nothing.
/// All paths are absolute and hold no links.
struct Confinement {
    enum class Method : std::uint8_t {
        none,
        mount_namespace,
        landlock, ///< It can only forbid: the `copy` and the `mounts` do not appear at other paths.
    };

    Method method = Method::none;
    std::string tree;               ///< May be empty.
    std::string copy;               ///< Takes the tree's place. If it is empty, the tree is read-only.
    std::vector<std::string> shown; ///< Patterns for what is read from the tree itself where the copy lacks it.
    std::vector<std::string> read_only;
    std::vector<std::string> writable;         ///< Folders that stay as they are, also within the others.
    std::map<std::string, std::string> mounts; ///< A path, and the file or folder that is found there.

    /// The file that a confined process reaches by an absolute path without `..`.
    /// The file system is asked only about paths that match `shown`.
    std::string actual_path(const std::string& path) const;

    /// The tree, `read_only`, and what the mounts cover.
    std::vector<std::string> protected_paths() const;
    bool is_writable(std::string_view path) const;

    /// Protects the same files, and shows nothing in their place.
    Confinement without_copies() const;
};

/// The best method that the kernel grants this process. It is tried once.
Confinement::Method available_confinement();

/// Whether a relative path, or a folder above it, matches a pattern: by its name, or by its path if that has a slash.
bool matches_pattern(const std::string& relative, const std::vector<std::string>& patterns);

class MountNamespace;
class LandlockRuleset;

/// A confinement made ready in the supervisor, before the clock of the command starts. Where a writable folder lies in
/// the tree, the copy has an empty folder at that place for as long as the sandbox lives. What the command has made
/// beside `shown` originals reaches the copy when the sandbox ends.
class Sandbox {
public:
    /// Does not throw: if the kernel refuses, enter() fails.
    explicit Sandbox(const Confinement& confinement);
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox();

    /// Confines the calling process, and may change its folder. It is called between vfork and exec, so it allocates
    /// nothing. False, with errno set, if that fails.
    bool enter() const noexcept;

private:
    std::unique_ptr<MountNamespace> m_namespace;
    std::unique_ptr<LandlockRuleset> m_ruleset;
    int m_error = 0;
};

} // namespace lamarck::evaluator
