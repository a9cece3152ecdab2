#pragma once

#include "evaluator/cache/entry.hpp"
#include "support/clock.hpp"

#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>
#include <span>

namespace lamarck::evaluator {

/// A stage that is about to run.
struct BuildQuery {
    support::Digest key; ///< A digest of everything known to determine its result before it runs.

    /// A digest of what these names in its folder stand for before it runs; nothing if that cannot be told.
    std::function<std::optional<support::Digest>(std::span<const std::string>)> content_of;
    std::uint64_t scope = 0;

    /// Whether the stage would see the same inputs as this build did.
    bool matches(const Build& build) const;
};

/// Builds on disk, evicting the least recently used. Threads and processes may share it. It only saves time, so any
/// error in it counts as a miss.
///
/// The first build with a key is stored under that key, and records which files in the evaluation's folder matter. A
/// build that found other content in those files is stored under a digest of the key and that content.
class BuildCache {
public:
    static constexpr std::size_t k_most_entries = 10'000;

    /// Waits until no other thread is making this build, and keeps them out while it lives.
    class KeyLock {
    public:
        KeyLock(BuildCache& cache, const support::Digest& key);
        KeyLock(const KeyLock&) = delete;
        KeyLock& operator=(const KeyLock&) = delete;
        ~KeyLock();

    private:
        BuildCache& m_cache;
        support::Digest m_key;
    };

    struct Hit {
        std::string name;
        Manifest manifest;
    };

    /// A build that has been copied into the cache but is not visible yet. It is removed unless it is published.
    struct PendingEntry {
        std::shared_ptr<const std::filesystem::path> folder;
        std::string name;
        std::uint64_t bytes = 0;
    };

    /// `root` is made when it is first needed.
    BuildCache(std::filesystem::path root, std::uint64_t capacity) : m_root(std::move(root)), m_capacity(capacity) {}

    bool is_off() const { return m_capacity == 0; }

    std::optional<Hit> find(const BuildQuery& query);

    /// False if the entry turns out to be unusable. It is then evicted, and the folder may be partly restored.
    bool restore(const Hit& hit, const std::filesystem::path& folder);

    std::optional<PendingEntry> prepare(const BuildQuery& query, const Build& build);
    void publish(const PendingEntry& pending);

    /// Failures are remembered only by this process, since their cause may be fixed before the next one starts.
    std::optional<problems::Outcome> failure(const BuildQuery& query);
    void note_failure(const BuildQuery& query, Build build, const problems::Outcome& outcome);

private:
    struct Usage {
        std::uint64_t bytes = 0;
        std::filesystem::file_time_type last;
    };

    struct FailedBuild {
        Build build;
        problems::Outcome outcome;
    };

    /// The name of the entry for this query, and its manifest if it exists.
    std::pair<std::string, std::optional<Manifest>> locate(const BuildQuery& query);
    std::optional<Manifest> use(const std::string& name);
    void admit(const std::string& name, std::uint64_t bytes);
    void rescan();
    void evict(const std::string& name);
    std::filesystem::path scratch_name() const;

    std::filesystem::path m_root;
    std::uint64_t m_capacity;
    std::mutex m_mutex;
    std::condition_variable m_key_released;
    std::set<support::Digest> m_locked_keys;
    std::multimap<support::Digest, std::shared_ptr<const FailedBuild>> m_failures;
    std::size_t m_inputs_of_failures = 0;
    std::map<std::string, Usage> m_usage;
    std::optional<support::Stopwatch> m_since_rescan;
};

} // namespace lamarck::evaluator
