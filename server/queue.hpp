#pragma once

#include "results/storage/lock.hpp"
#include "server/problem_folder.hpp"
#include "server/search_order.hpp"

#include <functional>
#include <mutex>

namespace lamarck::server {

constexpr std::size_t k_most_open_entries = 1000;
constexpr std::size_t k_most_ended_entries = 1000;

struct QueueEntry {
    enum class State : std::uint8_t { waiting, running, stopping, done, failed, stopped };

    std::int64_t number = 0;
    SearchOrder order;
    State state = State::waiting;
    std::optional<std::int64_t> search; ///< Once it is known to be in the database.
    std::string error;                  ///< Why it failed.

    /// The highest search number in the database when it was last launched. Its own search gets the next.
    std::optional<std::int64_t> launched_after;

    bool is_open() const { return state <= State::stopping; }

    /// As the API shows it.
    support::Json json() const;
};

/// The queue of searches. Each change is saved to a file before it takes effect. Thread-safe.
class Queue {
public:
    /// Throws Failure if another server has the folder, and InputError if the file is damaged.
    explicit Queue(const std::filesystem::path& folder);

    /// In the order in which they run.
    std::vector<QueueEntry> entries() const;
    std::optional<QueueEntry> next() const;

    /// These throw HttpError for a full queue or an unknown number, and Failure, changing nothing, if they cannot save.
    QueueEntry find(std::int64_t number) const;
    QueueEntry add(const SearchOrder& order, bool goes_first);
    QueueEntry update(std::int64_t number, const std::function<void(QueueEntry&)>& change);

    /// A waiting entry is stopped at once; a running one is marked for the runner to stop.
    QueueEntry stop(std::int64_t number);

    std::filesystem::path log_of(std::int64_t number) const;

    /// The file of an order's values. Those that it gives itself are written beside the queue, over the last ones for
    /// that `use`. Throws as ProblemFolder::resolve does.
    std::filesystem::path file_of(const OrderedValues& values, const ProblemFolder& folder, std::string_view use) const;

private:
    void commit(std::vector<QueueEntry> entries);

    std::filesystem::path m_file;
    results::WriteLock m_lock;
    mutable std::mutex m_mutex;
    std::vector<QueueEntry> m_entries;
    std::int64_t m_last_number = 0;
};

} // namespace lamarck::server
