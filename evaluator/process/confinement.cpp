#include "evaluator/process/confinement.hpp"

#include "evaluator/process/landlock.hpp"
#include "evaluator/process/mount_namespace.hpp"
#include "support/paths.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <fnmatch.h>
#include <sys/stat.h>

namespace lamarck::evaluator {
namespace {

bool has_entry(const std::string& path)
{
    struct stat status {};
    return ::lstat(path.c_str(), &status) == 0;
}

} // namespace

std::string Confinement::actual_path(const std::string& path) const
{
    if (method != Method::mount_namespace) {
        return path;
    }
    for (const auto& [place, source] : mounts) {
        if (support::lies_within(path, place)) {
            return source + path.substr(place.size());
        }
    }
    if (copy.empty() || !support::lies_within(path, tree) || is_writable(path)) {
        return path;
    }
    const std::string rest = path.substr(tree.size());
    if (support::lies_within(rest, k_originals_entry)) {
        return tree + rest.substr(k_originals_entry.size());
    }
    const bool is_original =
        !rest.empty() && matches_pattern(rest.substr(1), shown) && !has_entry(copy + rest) && has_entry(path);
    return is_original ? path : copy + rest;
}

std::vector<std::string> Confinement::protected_paths() const
{
    std::vector<std::string> paths = read_only;
    for (const auto& [place, source] : mounts) {
        paths.push_back(place);
    }
    if (!tree.empty()) {
        paths.push_back(tree);
    }
    return paths;
}

bool Confinement::is_writable(std::string_view path) const
{
    return std::any_of(writable.begin(), writable.end(),
                       [&](const auto& folder) { return support::lies_within(path, folder); });
}

bool matches_pattern(const std::string& relative, const std::vector<std::string>& patterns)
{
    return std::any_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
        const bool is_name = pattern.find('/') == std::string::npos;
        std::size_t start = 0;
        do {
            if (::fnmatch(pattern.c_str(), relative.c_str() + start, FNM_PATHNAME | FNM_LEADING_DIR) == 0) {
                return true;
            }
            start = relative.find('/', start) + 1;
        } while (is_name && start != 0);
        return false;
    });
}

Confinement Confinement::without_copies() const
{
    return {.method = method, .read_only = protected_paths(), .writable = writable};
}

Confinement::Method available_confinement()
{
    using enum Confinement::Method;
    static const Confinement::Method k_method = MountNamespace::is_available()    ? mount_namespace
                                                : LandlockRuleset::is_available() ? landlock
                                                                                  : none;
    return k_method;
}

Sandbox::Sandbox(const Confinement& confinement)
{
    try {
        if (confinement.method == Confinement::Method::mount_namespace) {
            m_namespace = std::make_unique<MountNamespace>(confinement);
        } else if (confinement.method == Confinement::Method::landlock) {
            m_ruleset = std::make_unique<LandlockRuleset>(confinement);
        }
    } catch (const std::system_error& error) {
        m_error = error.code().value();
    }
}

Sandbox::~Sandbox() = default;

bool Sandbox::enter() const noexcept
{
    if (m_error != 0) {
        errno = m_error;
        return false;
    }
    return (!m_namespace || m_namespace->enter()) && (!m_ruleset || m_ruleset->enter());
}

} // namespace lamarck::evaluator
