// The Trace Event Format. A Json of a million events would not fit into memory, so this listens to the parser itself.

#include "support/error.hpp"
#include "support/text.hpp"
#include "tools/anomalies/traces/formats.hpp"
#include "tools/anomalies/traces/states.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace lamarck::tools::anomalies::traces {
using support::InputError;
namespace {

/// The text, piece by piece, for a parser that takes iterators.
class CharacterSource {
public:
    struct Iterator {
        using iterator_category = std::input_iterator_tag;
        using value_type = char;
        using difference_type = std::ptrdiff_t;
        using pointer = const char*;
        using reference = char;

        CharacterSource* source;

        char operator*() const { return *source->m_at; }
        bool operator==(const Iterator& /*end*/) const { return source->m_at == source->m_end && !source->refill(); }
        Iterator& operator++()
        {
            ++source->m_at;
            return *this;
        }
    };

    explicit CharacterSource(support::LineStream& lines) : m_lines(lines) {}

    bool is_exhausted() const { return m_is_exhausted; }

    /// The line of the character that was taken last.
    std::size_t line()
    {
        if (m_counted != m_at) {
            m_line += (m_follows_line_end ? 1 : 0) + std::count(m_counted, m_at - 1, '\n');
            m_follows_line_end = m_at[-1] == '\n';
            m_counted = m_at;
        }
        return m_line;
    }

private:
    bool refill()
    {
        line();
        const std::string_view piece = m_lines.next_piece();
        m_counted = m_at = piece.data();
        m_end = m_at + piece.size();
        m_is_exhausted = piece.empty();
        return !m_is_exhausted;
    }

    support::LineStream& m_lines;
    const char* m_at = nullptr;
    const char* m_end = nullptr;
    const char* m_counted = nullptr;
    std::size_t m_line = 1;
    bool m_follows_line_end = false;
    bool m_is_exhausted = false;
};

struct ChromeEvent {
    std::string name;
    std::string phase;
    std::string process;
    std::string thread;
    std::string given_name; ///< In the arguments of metadata.
    std::optional<double> time;
    std::optional<double> duration;
    Work work{};
    std::size_t line = 0;
};

/// Turns events into tasks on threads.
class ChromeThreads {
public:
    explicit ChromeThreads(TraceBuilder& builder) : m_builder(builder) {}

    void take(const ChromeEvent& event)
    {
        const char phase = event.phase.size() == 1 ? event.phase[0] : '\0';
        if (event.phase.empty()) {
            throw InputError(R"(it lacks its phase "ph"; correct or remove it)");
        }
        if (phase == 'M' && event.name == "process_name") {
            m_processes[event.process].name = event.given_name;
        } else if (phase == 'M' && event.name == "process_labels") {
            m_processes[event.process].labels = event.given_name;
        } else if (phase == 'M' && event.name == "thread_name") {
            thread_of(event).name = event.given_name;
        } else if (phase == 'X' || phase == 'B' || phase == 'E') {
            take_slice(event, phase);
        }
    }

    void finish()
    {
        const Timeline::Take add = [&](const Task& task, StateRank /*rank*/) { m_builder.add_between(task); };
        std::set<std::string> processes;
        for (Thread& thread : m_threads) {
            m_unfinished += thread.timeline.replay(thread.resource, StateRank::state, add);
            if (thread.has_slices) {
                processes.insert(thread.process);
            }
        }
        m_builder.leave_out_unfinished(m_unfinished);
        for (const Thread& thread : m_threads) {
            const Process& named = m_processes[thread.process];
            const std::string process = (named.name.empty() ? "process " + thread.process : named.name) +
                                        (named.labels.empty() ? "" : " " + named.labels);
            const std::string kind = device_in(thread.name);
            m_builder.trace().resources[thread.resource] = {(processes.size() > 1 ? process + "/" : "") + thread.name,
                                                            kind.empty() ? device_in(process) : kind};
        }
    }

private:
    struct Process {
        std::string name;
        std::string labels; ///< PyTorch's CPU and GPUs differ only in these.
    };

    struct Thread {
        std::string process;
        std::string name;
        std::uint32_t resource = 0;
        bool has_slices = false;
        Timeline timeline{};
    };

    void take_slice(const ChromeEvent& event, char phase)
    {
        if (!event.time) {
            throw InputError(R"(it lacks its time "ts"; correct or remove it)");
        }
        Thread& thread = thread_of(event);
        thread.has_slices = true;
        if (phase == 'E') {
            return thread.timeline.pop(*event.time, event.work);
        }
        const Timeline::Opening opening{m_builder.type(event.name.empty() ? "unnamed" : event.name),
                                        static_cast<std::uint32_t>(event.line), event.work};
        if (phase == 'B') {
            thread.timeline.push(*event.time, &opening);
        } else if (event.duration.value_or(-1) == -1) {
            // Chrome writes this for what was still running when the recording stopped.
            ++m_unfinished;
        } else {
            m_builder.add({*event.time, *event.time + *event.duration, *event.duration, event.work, opening.type,
                           thread.resource, opening.origin});
        }
    }

    Thread& thread_of(const ChromeEvent& event)
    {
        m_key.assign(event.process).append(1, '\0').append(event.thread);
        return *m_by_key.find_or(m_key, [&] {
            const bool is_number = std::all_of(event.thread.begin(), event.thread.end(), support::is_digit);
            m_threads.push_back({event.process, std::string(support::trim((is_number ? "thread " : "") + event.thread)),
                                 m_builder.add_resource({})});
            return &m_threads.back();
        });
    }

    TraceBuilder& m_builder;
    std::deque<Thread> m_threads;
    ByName<Thread*> m_by_key;
    std::string m_key;
    std::map<std::string, Process> m_processes;
    std::size_t m_unfinished = 0;
};

/// Picks the events out of the parser's calls. The names of the public methods are the library's.
class ChromeListener {
public:
    ChromeListener(CharacterSource& source, ChromeThreads& threads, TraceBuilder& builder)
        : m_source(source), m_threads(threads), m_builder(builder)
    {
    }

    bool has_seen_events() const { return m_has_seen_events; }
    std::size_t events() const { return m_events; }

    bool null() { return take_other(); }
    bool boolean(bool /*value*/) { return take_other(); }
    bool binary(nlohmann::json::binary_t& /*bytes*/) { return take_other(); }
    bool number_integer(std::int64_t value) { return take_whole(value); }
    bool number_unsigned(std::uint64_t value) { return take_whole(value); }
    bool number_float(double value, const std::string& text) { return take_number(value) || take_text(text); }
    bool string(std::string& text) { return take_text(text); }

    bool key(std::string& name)
    {
        m_field = Field::other;
        if (m_level == 0) {
            m_field = m_depth == 1 && name == "traceEvents" ? Field::events : Field::other;
        } else if (m_level == k_in_event) {
            const auto* found = std::find(k_keys.begin(), k_keys.end(), std::string_view(name));
            m_field = static_cast<Field>(found - k_keys.begin());
            m_is_in_arguments = m_field == Field::arguments;
        } else if (m_level == k_in_event + 1 && m_is_in_arguments) {
            m_slot = m_slots.find_or(name, [&] { return m_builder.work_slot(name); });
            m_field = m_slot ? Field::work : name == "name" || name == "labels" ? Field::given_name : Field::other;
        }
        return true;
    }

    bool start_object(std::size_t /*size*/)
    {
        if (m_level == k_in_list) {
            m_event = {.line = m_source.line()};
            ++m_events;
        }
        return descend();
    }

    bool start_array(std::size_t /*size*/)
    {
        const bool is_list = m_depth == 0 || m_field == Field::events;
        take_other();
        descend();
        m_level = is_list ? k_in_list : m_level;
        m_has_seen_events = m_has_seen_events || is_list;
        return true;
    }

    bool end_object()
    {
        // Some writers end the list with an empty object, to be rid of their last comma.
        if (m_level == k_in_event && (!m_event.phase.empty() || m_event.time)) {
            m_threads.take(m_event);
        }
        return end_array();
    }

    bool end_array()
    {
        --m_depth;
        m_level -= m_level > 0 ? 1 : 0;
        m_field = Field::other;
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& last_read, const nlohmann::json::exception& /*error*/)
    {
        // The format lets a bare list end without its bracket, and many writers leave a comma before it.
        const bool is_between_events = m_level == k_in_list;
        if (m_source.is_exhausted() && !(is_between_events && m_depth == 1)) {
            m_builder.cut_at(m_source.line());
        } else if (!m_source.is_exhausted() && !(is_between_events && last_read.ends_with(']'))) {
            throw InputError(fmt::format("not valid JSON near {}; check the commas, quotes and brackets there",
                                         support::in_quotes(support::tail(last_read, 40))));
        }
        return false;
    }

private:
    /// The first are in the order of k_keys.
    enum class Field { name, phase, time, duration, process, thread, arguments, other, events, given_name, work };
    static constexpr std::array<std::string_view, 7> k_keys{"name", "ph", "ts", "dur", "pid", "tid", "args"};
    static constexpr std::size_t k_in_list = 1;
    static constexpr std::size_t k_in_event = 2;

    bool descend()
    {
        ++m_depth;
        m_level += m_level > 0 ? 1 : 0;
        m_field = Field::other;
        return true;
    }

    bool take_other() const
    {
        if (m_level == k_in_list) {
            throw InputError(R"(expected an event like {"ph": "X", ...} after it; check that this is a Chrome trace)");
        }
        return true;
    }

    template <typename Whole>
    bool take_whole(Whole value)
    {
        return take_number(static_cast<double>(value)) || take_text(std::to_string(value));
    }

    /// False if the value is wanted as text, if at all.
    bool take_number(double value)
    {
        if (!(std::abs(value) <= k_largest_number)) {
            return false;
        }
        if (m_field == Field::time || m_field == Field::duration) {
            (m_field == Field::time ? m_event.time : m_event.duration) = value;
            return true;
        }
        return m_field == Field::other && take_other();
    }

    bool take_text(const std::string& text)
    {
        switch (m_field) {
        case Field::name:
            m_event.name = text;
            break;
        case Field::phase:
            m_event.phase = text;
            break;
        case Field::process:
            m_event.process = text;
            break;
        case Field::thread:
            m_event.thread = text;
            break;
        case Field::given_name:
            m_event.given_name = text;
            break;
        case Field::time:
        case Field::duration:
            return take_number(read_number(text, m_field == Field::time ? "time" : "duration"));
        case Field::work:
            m_event.work.at(m_slot.value_or(0)) = m_builder.read_work(text);
            break;
        default:
            return take_other();
        }
        return true;
    }

    CharacterSource& m_source;
    ChromeThreads& m_threads;
    TraceBuilder& m_builder;
    std::size_t m_depth = 0;
    std::size_t m_level = 0; ///< The depth within the list of events, and 0 outside it.
    bool m_has_seen_events = false;
    std::size_t m_events = 0;
    ChromeEvent m_event;
    Field m_field = Field::other;
    bool m_is_in_arguments = false;
    ByName<std::optional<std::size_t>> m_slots;
    std::optional<std::size_t> m_slot;
};

} // namespace

void read_chrome(support::LineStream& lines, TraceBuilder& builder)
{
    builder.trace().unit = "µs";
    CharacterSource source(lines);
    ChromeThreads threads(builder);
    ChromeListener listener(source, threads, builder);
    try {
        nlohmann::json::sax_parse(CharacterSource::Iterator{&source}, CharacterSource::Iterator{&source}, &listener);
    } catch (const InputError& error) {
        if (std::string_view(error.what()).starts_with(lines.name() + ":")) {
            throw;
        }
        // A whole trace is often one line.
        throw InputError(
            fmt::format("{}:{}: event {}: {}", lines.name(), source.line(), listener.events(), error.what()));
    }
    if (lines.was_cut()) {
        builder.cut_at(source.line());
    }
    if (!listener.has_seen_events()) {
        throw InputError(lines.name() + R"(: this JSON has no list "traceEvents"; check that it is a Chrome trace)");
    }
    threads.finish();
}

} // namespace lamarck::tools::anomalies::traces
