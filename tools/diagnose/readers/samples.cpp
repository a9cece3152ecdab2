#include "tools/diagnose/readers/samples.hpp"

#include "support/input/line_stream.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

namespace lamarck::tools::diagnose {
namespace {

constexpr std::uint64_t k_first_kernel_address = std::uint64_t{1} << 63U;

/// No file is this long, so an address beyond it is one in memory.
constexpr std::uint64_t k_beyond_any_offset = std::uint64_t{1} << 32U;

std::string_view take_word(std::string_view& text)
{
    text = support::trim(text);
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(word.size());
    return word;
}

std::uint64_t hex_at(std::string_view text)
{
    text.remove_prefix(text.starts_with("0x") ? 2 : 0);
    std::uint64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number, 16);
    return number;
}

std::string_view text_after(std::string_view text, std::string_view mark)
{
    const std::size_t at = text.find(mark);
    return at == std::string_view::npos ? "" : text.substr(at + mark.size());
}

class ScriptReader {
public:
    explicit ScriptReader(bool sees_kernel) : m_sees_kernel(sees_kernel) {}

    void read(std::string_view line)
    {
        if (!line.starts_with('\t')) {
            m_is_in_stack = false;
            read_record(line);
        } else if (m_is_in_stack) {
            read_frame(line);
        }
    }

    Profile finish()
    {
        for (Sample& sample : m_profile.samples) {
            // Where only every so many switches were sampled, those stand for all.
            const Thread& thread = m_threads[sample.thread];
            sample.blocked *= sample.blocked > 0 ? thread.blocked / thread.blocked_in_samples : 0;
        }
        return std::move(m_profile);
    }

private:
    struct Thread {
        std::optional<double> since; ///< When it last was sampled or got a CPU.
        double running = 0;          ///< Between its last sample and then.
        std::optional<double> left;  ///< When it lost its CPU.
        bool was_preempted = false;
        std::optional<std::size_t> cause; ///< The sample of that switch.
        double blocked = 0;
        double blocked_in_samples = 0;
    };

    struct Mapping {
        std::uint64_t start = 0;
        std::uint64_t size = 0;
        std::uint64_t offset = 0;
    };

    void read_record(std::string_view rest)
    {
        const std::string_view ids = take_word(rest);
        const std::string_view stamp = take_word(rest);
        const auto process = support::parse_integer(ids.substr(0, ids.find('/')));
        const auto thread = support::parse_integer(text_after(ids, "/"));
        const auto moment = support::parse_real(stamp.substr(0, stamp.find(':')));
        if (!process || !thread || !moment || !std::isfinite(*moment)) {
            return;
        }
        const std::string_view word = take_word(rest);
        if (word == "PERF_RECORD_SWITCH") {
            read_switch(*thread, *moment, rest);
        } else if (word.starts_with("PERF_RECORD_MMAP")) {
            m_mappings["/" + std::string(text_after(rest, " /"))].push_back(
                {hex_at(text_after(rest, "[")), hex_at(text_after(rest, "(")), hex_at(text_after(rest, "@ "))});
        } else if (const auto period = support::parse_integer(word); period > 0) {
            const std::string_view event = take_word(rest);
            add_sample({*process, *thread, *moment}, event.substr(0, event.find(':')), static_cast<double>(*period));
        }
    }

    void add_sample(Sample sample, std::string_view event, double period)
    {
        Thread& thread = m_threads[sample.thread];
        if (event == k_clock_event) {
            sample.in_user = period * 1e-9;
            const double running =
                std::exchange(thread.running, 0) + sample.moment - thread.since.value_or(sample.moment);
            thread.since = sample.moment;
            const double missed_ticks = m_sees_kernel ? 0 : std::round(running / sample.in_user) - 1;
            sample.in_kernel = std::max(missed_ticks, 0.0) * sample.in_user;
        } else {
            sample.counter = event;
            sample.count = period;
            thread.cause = event == k_switch_event ? std::optional(m_profile.samples.size()) : thread.cause;
        }
        m_profile.samples.push_back(std::move(sample));
        m_is_in_stack = true;
    }

    void read_switch(std::int64_t id, double moment, std::string_view direction)
    {
        Thread& thread = m_threads[id];
        if (support::contains(direction, "OUT")) {
            thread.running += moment - thread.since.value_or(moment);
            thread.left = moment;
            thread.was_preempted = support::contains(direction, "preempt");
            return;
        }
        const double away = std::max(moment - std::exchange(thread.left, std::nullopt).value_or(moment), 0.0);
        const auto cause = std::exchange(thread.cause, std::nullopt);
        thread.since = moment;
        (thread.was_preempted ? m_profile.preempted[id] : thread.blocked) += away;
        if (cause && !thread.was_preempted) {
            m_profile.samples[*cause].blocked = away;
            thread.blocked_in_samples += away;
        }
    }

    /// Some versions of perf print offsets in the file, and others addresses in memory.
    std::uint64_t offset_in(const std::string& module, std::uint64_t address)
    {
        for (const Mapping& mapping : m_mappings[module]) {
            if (address >= k_beyond_any_offset && address - mapping.start < mapping.size) {
                return address - mapping.start + mapping.offset;
            }
        }
        return address;
    }

    /// "ADDRESS SYMBOL (MODULE)", where both names may hold spaces and parentheses.
    void read_frame(std::string_view rest)
    {
        Sample& sample = m_profile.samples.back();
        const std::uint64_t address = hex_at(take_word(rest));
        const std::size_t open = std::min(rest.find(" (/"), rest.rfind(" (["));
        if (address >= k_first_kernel_address) {
            sample.in_kernel += sample.stack.empty() ? std::exchange(sample.in_user, 0) : 0;
        } else if (open != std::string_view::npos) {
            const std::string module(rest.substr(open + 2, rest.size() - open - 3));
            const std::string_view symbol = support::trim(rest.substr(0, open));
            const std::uint64_t offset = offset_in(module, address);
            const auto [known, is_new] = m_positions.try_emplace({module, offset}, m_profile.frames.size());
            if (is_new) {
                m_profile.frames.push_back({module, offset, std::string(symbol == "[unknown]" ? "" : symbol)});
            }
            sample.stack.push_back(known->second);
        }
    }

    bool m_sees_kernel;
    bool m_is_in_stack = false;
    Profile m_profile;
    std::map<std::int64_t, Thread> m_threads;
    std::map<std::string, std::vector<Mapping>> m_mappings;
    std::map<std::pair<std::string, std::uint64_t>, std::size_t> m_positions;
};

} // namespace

Profile read_profile(support::LineStream& script, bool sees_kernel)
{
    ScriptReader reader(sees_kernel);
    while (const auto line = script.next()) {
        reader.read(*line);
    }
    return reader.finish();
}

} // namespace lamarck::tools::diagnose
