#include "server/queue.hpp"

#include "server/http.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

namespace lamarck::server {
namespace fs = std::filesystem;
using support::Json;
using support::JsonField;
namespace {

constexpr std::int64_t k_queue_version = 1;
constexpr std::uint64_t k_most_queue_bytes = 64U << 20U;

const std::vector<std::string> k_entry_states{"waiting", "running", "stopping", "done", "failed", "stopped"};

std::int64_t stored_number(const JsonField& field)
{
    return field.integer(0, std::numeric_limits<std::int64_t>::max() - 1);
}

QueueEntry entry_from(const JsonField& field)
{
    const auto maybe = [&](std::string_view key) {
        return field.find(key) ? std::optional(stored_number(field.at(key))) : std::nullopt;
    };
    return {stored_number(field.at("entry")),
            SearchOrder::from_json(field.at("order")),
            static_cast<QueueEntry::State>(field.at("state").choice(k_entry_states)),
            maybe("search"),
            field.text_or("error", ""),
            maybe("launched_after")};
}

fs::path unclaimed_queue_file(const fs::path& folder)
{
    fs::path file = folder / "queue.json";
    if (const auto holder = results::WriteLock::holder(file)) {
        throw support::Failure(
            fmt::format("{}: {} already serves this database; use that server, or end it", folder.string(), *holder));
    }
    return file;
}

template <typename Entries>
auto& numbered_entry(Entries& entries, std::int64_t number)
{
    const auto found =
        std::find_if(entries.begin(), entries.end(), [&](const auto& one) { return one.number == number; });
    if (found == entries.end()) {
        throw HttpError(404, fmt::format("the queue has no entry {}", number));
    }
    return *found;
}

} // namespace

Json QueueEntry::json() const
{
    return Json::object({{"entry", number},
                         {"state", k_entry_states[static_cast<std::size_t>(state)]},
                         {"order", order.json()},
                         {"search", search},
                         {"error", error.empty() ? Json() : Json(error)}});
}

Queue::Queue(const fs::path& folder) : m_file(unclaimed_queue_file(folder)), m_lock(m_file)
{
    if (std::error_code ignored; !fs::exists(m_file, ignored)) {
        // The file tells the next server that the token in this folder may be replaced.
        commit({});
        return;
    }
    try {
        const Json stored = support::parse_json(support::read_text(m_file, k_most_queue_bytes), m_file.string());
        const JsonField root(stored);
        root.at("version").integer(k_queue_version, k_queue_version);
        for (const JsonField& field : root.at("entries").items()) {
            m_last_number = std::max(m_last_number, m_entries.emplace_back(entry_from(field)).number);
        }
    } catch (const support::InputError& error) {
        throw support::InputError(std::string(error.what()) +
                                  ". Move the file away to start with an empty queue; it holds no results");
    }
}

std::vector<QueueEntry> Queue::entries() const
{
    const std::lock_guard lock(m_mutex);
    return m_entries;
}

std::optional<QueueEntry> Queue::next() const
{
    const std::lock_guard lock(m_mutex);
    const auto found = std::find_if(m_entries.begin(), m_entries.end(), std::mem_fn(&QueueEntry::is_open));
    return found == m_entries.end() ? std::nullopt : std::optional(*found);
}

QueueEntry Queue::find(std::int64_t number) const
{
    const std::lock_guard lock(m_mutex);
    return numbered_entry(m_entries, number);
}

QueueEntry Queue::add(const SearchOrder& order, bool goes_first)
{
    const std::lock_guard lock(m_mutex);
    std::vector<QueueEntry> entries = m_entries;
    const std::size_t open = std::count_if(entries.begin(), entries.end(), std::mem_fn(&QueueEntry::is_open));
    if (open >= k_most_open_entries) {
        throw HttpError(409, fmt::format("the queue is full with {} entries; stop some, or wait", open));
    }
    std::optional<std::int64_t> forgotten;
    if (entries.size() - open >= k_most_ended_entries) {
        const auto oldest = std::find_if_not(entries.begin(), entries.end(), std::mem_fn(&QueueEntry::is_open));
        forgotten = oldest->number;
        entries.erase(oldest);
    }
    // Skip numbers whose log file exists: it is not ours, and would be appended to and later removed.
    std::int64_t number = m_last_number + 1;
    for (std::error_code ignored; fs::exists(fs::symlink_status(log_of(number), ignored));) {
        ++number;
    }
    QueueEntry entry{number, order, QueueEntry::State::waiting, order.resumes};
    const auto is_overtaken = [&](const QueueEntry& one) {
        return goes_first && one.state == QueueEntry::State::waiting;
    };
    entries.insert(std::find_if(entries.begin(), entries.end(), is_overtaken), entry);
    commit(std::move(entries));
    m_last_number = number;
    if (std::error_code ignored; forgotten) {
        fs::remove(log_of(*forgotten), ignored);
    }
    return entry;
}

QueueEntry Queue::update(std::int64_t number, const std::function<void(QueueEntry&)>& change)
{
    const std::lock_guard lock(m_mutex);
    std::vector<QueueEntry> entries = m_entries;
    change(numbered_entry(entries, number));
    commit(std::move(entries));
    return numbered_entry(m_entries, number);
}

QueueEntry Queue::stop(std::int64_t number)
{
    return update(number, [](QueueEntry& entry) {
        if (entry.is_open()) {
            entry.state =
                entry.state == QueueEntry::State::waiting ? QueueEntry::State::stopped : QueueEntry::State::stopping;
        }
    });
}

fs::path Queue::log_of(std::int64_t number) const
{
    return m_file.parent_path() / fmt::format("{}.log", number);
}

void Queue::commit(std::vector<QueueEntry> entries)
{
    Json::Array list;
    for (const QueueEntry& entry : entries) {
        list.push_back(entry.json());
        list.back().set("launched_after", entry.launched_after);
    }
    support::write_atomically(m_file,
                              Json::object({{"version", k_queue_version}, {"entries", std::move(list)}}).dump() + "\n");
    m_entries = std::move(entries);
}

std::filesystem::path Queue::file_of(const OrderedValues& values, const ProblemFolder& folder,
                                     std::string_view use) const
{
    if (const auto* name = std::get_if<std::string>(&values)) {
        return folder.resolve(*name);
    }
    const std::string text = std::get<problems::FixedParameters>(values).json().pretty();
    const std::filesystem::path file = m_file.parent_path() / fmt::format("values-{}.json", use);
    support::write_atomically(file, text);
    return std::filesystem::absolute(file);
}

} // namespace lamarck::server
