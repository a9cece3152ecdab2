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
    support::Digest key; ///< Of all that is known to decide its result before it has run.

    /// A digest of what these names in its folder stand for before it runs; nothing if that cannot be told.
    std::function<std::optional<support::Digest>(std::span<const std::string>)> content_of;
    std::uint64_t scope = 0;

    /// Whether the stage would find all that the build found.
    bool is_answered_by(const Build& build) const;
};

/// Builds on disk. The least recently used ones go when it is full.
/// Threads and processes may share it. It only ever saves time, so whatever goes wrong in it is a miss.
///
/// The first build of a key lies under that key, and shows which names in the folder matter. A build that found
/// something else there lies under a digest of the key and of that.
class BuildCache {
public:
    static constexpr std::size_t k_most_entries = 10'000;

    /// Waits until no other thread is making this build, and keeps them out while it lives.
    class Turn {
    public:
        Turn(BuildCache& cache, const support::Digest& key);
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;
        ~Turn();

    private:
        BuildCache& m_cache;
        support::Digest m_key;
    };

    struct Hit {
        std::string name;
        Manifest manifest;
    };

    /// A build that is copied into the cache, where nobody finds it yet. It is removed unless it is published.
    struct PartialConfiguration {
        std::shared_ptr<const std::filesystem::path> folder;
        std::string name;
        std::uint64_t bytes = 0;
    };

    /// `root` is made when it is first needed.
    BuildCache(std::filesystem::path root, std::uint64_t capacity) : m_root(std::move(root)), m_capacity(capacity) {}

    bool is_off() const { return m_capacity == 0; }

    std::optional<Hit> find(const BuildQuery& query);

    /// False if the entry proves unfit. It is then gone, and the folder may be left half done.
    bool restore(const Hit& hit, const std::filesystem::path& folder);

    std::optional<PartialConfiguration> partial(const BuildQuery& query, const Build& build);
    void publish(const PartialConfiguration& partial);

    /// Failures are remembered by this process only, since their cause may be mended by the next.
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

    /// Where the query's build belongs, with what is there now.
    std::pair<std::string, std::optional<Manifest>> locate(const BuildQuery& query);
    std::optional<Manifest> use(const std::string& name);
    void admit(const std::string& name, std::uint64_t bytes);
    void survey();
    void evict(const std::string& name);
    std::filesystem::path scratch_name() const;

    std::filesystem::path m_root;
    std::uint64_t m_capacity;
    std::mutex m_mutex;
    std::condition_variable m_turn_ended;
    std::set<support::Digest> m_in_work;
    std::multimap<support::Digest, std::shared_ptr<const FailedBuild>> m_failures;
    std::size_t m_inputs_of_failures = 0;
    std::map<std::string, Usage> m_usage;
    std::optional<support::Stopwatch> m_since_survey;
};

} // namespace lamarck::evaluator
