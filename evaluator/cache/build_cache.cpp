#include "evaluator/cache/build_cache.hpp"

#include "problems/inputs/changes.hpp"
#include "support/files.hpp"

#include <algorithm>
#include <random>

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
using support::Digest;
namespace {

constexpr std::string_view k_scratch_prefix = "tmp-";
constexpr std::size_t k_most_failures = 1000;
constexpr std::size_t k_most_inputs_of_failures = 100'000;
constexpr double k_rescan_seconds = 30; ///< How soon what other processes add is noticed.
constexpr auto k_abandoned_after = std::chrono::hours(1);

} // namespace

bool BuildQuery::matches(const Build& build) const
{
    return (build.outside.gap.empty() || build.scope == scope) && content_of(build.used) == build.used_content &&
           problems::file_changes(build.outside).empty();
}

BuildCache::KeyLock::KeyLock(BuildCache& cache, const Digest& key) : m_cache(cache), m_key(key)
{
    std::unique_lock lock(cache.m_mutex);
    cache.m_key_released.wait(lock, [&] { return cache.m_locked_keys.insert(key).second; });
}

BuildCache::KeyLock::~KeyLock()
{
    const std::lock_guard lock(m_cache.m_mutex);
    m_cache.m_locked_keys.erase(m_key);
    m_cache.m_key_released.notify_all();
}

std::optional<BuildCache::Hit> BuildCache::find(const BuildQuery& query)
{
    if (is_off()) {
        return std::nullopt;
    }
    auto [name, manifest] = locate(query);
    return manifest && query.matches(manifest->build) ? std::optional(Hit{std::move(name), std::move(*manifest)})
                                                      : std::nullopt;
}

bool BuildCache::restore(const Hit& hit, const fs::path& folder)
{
    try {
        restore_entry(m_root / hit.name, hit.manifest, folder);
        return true;
    } catch (const std::runtime_error&) {
        const std::lock_guard lock(m_mutex);
        evict(hit.name);
        return false;
    }
}

std::optional<BuildCache::PendingEntry> BuildCache::prepare(const BuildQuery& query, const Build& build)
{
    const std::shared_ptr<const fs::path> folder(new fs::path(scratch_name()), [](const fs::path* path) {
        support::remove_tree(*path);
        delete path;
    });
    try {
        const std::uint64_t bytes = bytes_of(build);
        if (bytes > m_capacity) {
            return std::nullopt;
        }
        write_entry(*folder, build);
        return PendingEntry{folder, locate(query).first, bytes};
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
}

void BuildCache::publish(const PendingEntry& pending)
{
    const std::lock_guard lock(m_mutex);
    evict(pending.name);
    admit(pending.name, pending.bytes);
    std::error_code ignored;
    fs::rename(*pending.folder, m_root / pending.name, ignored);
}

std::optional<problems::Outcome> BuildCache::failure(const BuildQuery& query)
{
    std::vector<std::shared_ptr<const FailedBuild>> candidates;
    {
        const std::lock_guard lock(m_mutex);
        for (auto [found, end] = m_failures.equal_range(query.key); found != end; ++found) {
            candidates.push_back(found->second);
        }
    }
    const auto found = std::find_if(candidates.begin(), candidates.end(),
                                    [&](const auto& failed) { return query.matches(failed->build); });
    return found == candidates.end() ? std::nullopt : std::optional((*found)->outcome);
}

void BuildCache::note_failure(const BuildQuery& query, Build build, const problems::Outcome& outcome)
{
    const std::lock_guard lock(m_mutex);
    if (m_failures.size() < k_most_failures && m_inputs_of_failures < k_most_inputs_of_failures) {
        m_inputs_of_failures += build.outside.files.size();
        m_failures.emplace(query.key, std::make_shared<const FailedBuild>(FailedBuild{std::move(build), outcome}));
    }
}

std::pair<std::string, std::optional<Manifest>> BuildCache::locate(const BuildQuery& query)
{
    std::string name = query.key.hex();
    auto first = use(name);
    const auto content = first ? query.content_of(first->build.used) : std::nullopt;
    if (!first || content == first->build.used_content) {
        return {std::move(name), std::move(first)};
    }
    name = support::digest_of(name + content.value_or(Digest()).hex()).hex();
    return {name, use(name)};
}

std::optional<Manifest> BuildCache::use(const std::string& name)
{
    const auto now = fs::file_time_type::clock::now();
    std::error_code missing;
    fs::last_write_time(m_root / name, now, missing);
    if (const std::lock_guard lock(m_mutex); m_usage.contains(name)) {
        m_usage[name].last = now;
    }
    try {
        return read_manifest(m_root / name);
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
}

void BuildCache::admit(const std::string& name, std::uint64_t bytes)
{
    if (!m_since_rescan || m_since_rescan->seconds() > k_rescan_seconds) {
        rescan();
    }
    std::uint64_t total = bytes;
    for (const auto& [other, usage] : m_usage) {
        total += usage.bytes;
    }
    while (!m_usage.empty() && (total > m_capacity || m_usage.size() >= k_most_entries)) {
        const auto [oldest, usage] = *std::min_element(
            m_usage.begin(), m_usage.end(), [](const auto& a, const auto& b) { return a.second.last < b.second.last; });
        total -= usage.bytes;
        evict(oldest);
    }
    m_usage[name] = {bytes, fs::file_time_type::clock::now()};
}

void BuildCache::rescan()
{
    m_since_rescan.emplace();
    const std::map<std::string, Usage> known = std::exchange(m_usage, {});
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(m_root, ignored)) {
        const std::string name = entry.path().filename();
        const fs::file_time_type last = entry.last_write_time(ignored);
        if (const auto found = known.find(name); found != known.end()) {
            m_usage[name] = {found->second.bytes, last};
        } else if (Digest::from_hex(name)) {
            try {
                m_usage[name] = {read_manifest(entry).bytes, last};
            } catch (const std::runtime_error&) {
                evict(name);
            }
        } else if (name.starts_with(k_scratch_prefix) && fs::file_time_type::clock::now() - last > k_abandoned_after) {
            support::remove_tree(entry);
        }
    }
}

void BuildCache::evict(const std::string& name)
{
    // Renamed first, so that nobody finds half an entry.
    const fs::path renamed = scratch_name();
    std::error_code ignored;
    fs::rename(m_root / name, renamed, ignored);
    support::remove_tree(renamed);
    m_usage.erase(name);
}

fs::path BuildCache::scratch_name() const
{
    std::random_device source;
    return m_root / fmt::format("{}{:x}{:x}", k_scratch_prefix, source(), source());
}

} // namespace lamarck::evaluator
