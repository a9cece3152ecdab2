#include "tools/predict/input/perf_stat.hpp"

#include "support/error.hpp"
#include "support/formats/csv.hpp"
#include "support/numbers.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::tools::predict {
namespace {

constexpr std::string_view k_perf_title = "Performance counter stats for ";
constexpr std::string_view k_perf_start = "# started on ";
constexpr std::string_view k_perf_value_key = "\"counter-value\"";

using Fields = std::vector<std::string>;

/// One line of counts.
struct Count {
    std::string event;
    std::string unit;
    std::optional<double> value;     ///< Nothing if it was not counted.
    std::string part;                ///< The CPU or the like that it is for.
    std::optional<double> interval;  ///< When it ended.
    std::optional<double> busy_cpus; ///< What perf works out beside the task clock.
    double share = 1;                ///< Of the time in which it was counted. perf has scaled the value to the whole.
};

std::optional<double> ungrouped_number(std::string_view text)
{
    const bool starts_well = !text.empty() && support::is_digit(text.front());
    return starts_well ? support::parse_real(support::replace_all(text, ",", ".")) : std::nullopt;
}

/// perf prints no count with three decimals, so three digits after the last mark are a group in every locale.
std::optional<double> grouped_number(std::string_view text)
{
    const std::size_t mark = text.find_last_not_of("0123456789");
    const bool is_decimal = mark != std::string_view::npos && text.size() - mark != 4;
    std::string digits;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (support::is_digit(text[i]) || (is_decimal && i == mark)) {
            digits += text[i];
        } else if (!support::contains(".,'", text.substr(i, 1)) && static_cast<unsigned char>(text[i]) < 0x80) {
            return std::nullopt;
        }
    }
    return ungrouped_number(digits);
}

bool means_busy_cpus(std::string_view unit)
{
    return unit.ends_with("CPUs utilized") || unit.ends_with("CPUs_utilized");
}

/// The same on every machine: `cycles:u` for `cpu_core/cycles/u` and for `cpu-cycles:u`.
std::string plain_event(std::string event)
{
    for (const std::string_view unit : {"cpu/", "cpu_core/", "cpu_atom/", "cpu_lowpower/"}) {
        if (const std::size_t end = event.rfind('/');
            event.starts_with(unit) && end >= unit.size() && !support::contains(event, "=")) {
            event = event.substr(unit.size(), end - unit.size()) + (end + 1 < event.size() ? ":" : "") +
                    event.substr(end + 1);
        }
    }
    const std::string name = event.substr(0, event.find(':'));
    return (name == "cpu-cycles"            ? "cycles"
            : name == "branch-instructions" ? "branches"
                                            : name) +
           event.substr(name.size());
}

bool is_whole(std::string_view text)
{
    return !text.empty() && std::all_of(text.begin(), text.end(), support::is_digit);
}

/// Takes off the time stamp of -I or the `summary` in its place, and `CPU3` or `S0-D0-C1` with its number of CPUs.
void take_prefixes(Fields& fields, Count& count)
{
    const auto take = [&] {
        std::string first = std::move(fields.front());
        fields.erase(fields.begin());
        return first;
    };
    const auto starts = [&](std::string_view name) {
        return fields.size() > 2 && fields[0].starts_with(name) && is_whole(fields[0].substr(name.size(), 1));
    };
    if (fields.size() > 2 && fields[0].size() > 10 && fields[0].find('.') == fields[0].size() - 10) {
        count.interval = ungrouped_number(take());
    } else if (fields.size() > 2 && fields[0] == "summary") {
        take();
    }
    if (starts("CPU")) {
        count.part = take();
    } else if (starts("S") || starts("N")) {
        count.part = take();
        take();
    }
}

/// `1,234.56 msec task-clock # ...`, or `task-clock (msec)` in old versions.
std::optional<Count> text_count(std::string_view line)
{
    Fields words = support::split_words(support::replace_all(line.substr(0, line.find('#')), "<not ", "<not_"));
    const bool has_old_unit = std::find(words.begin(), words.end(), "(msec)") != words.end();
    words.erase(
        std::find_if(words.begin(), words.end(), [](const auto& word) { return word[0] == '(' || word[0] == '['; }),
        words.end());
    Count count;
    take_prefixes(words, count);
    // Some locales group digits with spaces.
    while (words.size() > 2 && support::is_digit(words[1].front())) {
        words[0] += '\'' + words[1];
        words.erase(words.begin() + 1);
    }
    if (words.size() < 2 || words.size() > 4) {
        return std::nullopt;
    }
    const bool has_unit = words.size() > 2 && words[1].find_first_of("-_/:.") == std::string::npos;
    count.unit = has_unit ? words[1] : has_old_unit ? "msec" : "";
    count.event = words[has_unit ? 2 : 1];
    count.value = grouped_number(words[0]);
    return count.value || words[0].starts_with("<not_") ? std::optional(count) : std::nullopt;
}

/// `value,unit,event,[spread,]run time,share[,metric,its unit]`. The locale's decimal comma is not quoted.
std::optional<Count> separated_count(std::string_view line, char separator)
{
    Fields fields;
    for (std::size_t start = 0, end = 0; end != std::string_view::npos && fields.size() < 64; start = end + 1) {
        end = line.find(separator, start);
        fields.emplace_back(support::trim(line.substr(start, end - start)));
    }
    Count count;
    take_prefixes(fields, count);
    const bool is_split = fields.size() > 1 && is_whole(fields[0]) && is_whole(fields[1]);
    std::size_t next = is_split ? 2 : 1;
    if (fields.size() < next + 4) {
        return std::nullopt;
    }
    count.value = ungrouped_number(is_split ? fields[0] + "." + fields[1] : fields[0]);
    count.unit = fields[next++];
    count.event = fields[next++];
    while (std::count(count.event.begin(), count.event.end(), '/') % 2 == 1 && next < fields.size()) {
        count.event += separator + fields[next++];
    }
    if (means_busy_cpus(fields.back())) {
        const std::string& last = fields[fields.size() - 2];
        count.busy_cpus = ungrouped_number(is_whole(last) ? fields[fields.size() - 3] + "." + last : last);
    }
    const bool is_count = count.value || fields[0].starts_with("<not ");
    const bool has_run_time = std::any_of(fields.begin() + static_cast<std::ptrdiff_t>(next), fields.end(), is_whole);
    return is_count && has_run_time && !count.event.empty() && support::is_name_start(count.event.front())
               ? std::optional(count)
               : std::nullopt;
}

/// perf writes invalid JSON under a decimal comma, and some versions leave out a brace, so members are looked up as
/// text.
std::string member_text(std::string_view line, std::string_view key)
{
    const std::size_t start = line.find(fmt::format("\"{}\"", key));
    if (start == std::string_view::npos) {
        return "";
    }
    line = support::trim(line.substr(start + key.size() + 2));
    line = support::trim(line.substr(line.starts_with(':') ? 1 : 0));
    if (line.starts_with('"')) {
        const std::size_t end = line.find('"', 1);
        return std::string(end == std::string_view::npos ? "" : line.substr(1, end - 1));
    }
    line = line.substr(0, line.find_first_of(" }\""));
    return std::string(line.substr(0, line.size() - (line.ends_with(',') ? 1 : 0)));
}

std::optional<Count> json_count(std::string_view line)
{
    const std::string value = member_text(line, "counter-value");
    Count count{member_text(line, "event"), member_text(line, "unit"), ungrouped_number(value)};
    for (const std::string_view key : {"cpu", "core", "die", "socket", "node", "thread"}) {
        count.part += member_text(line, key);
    }
    count.interval = ungrouped_number(member_text(line, "interval"));
    if (means_busy_cpus(member_text(line, "metric-unit"))) {
        count.busy_cpus = ungrouped_number(member_text(line, "metric-value"));
    }
    return !count.event.empty() && (count.value || value.starts_with("<not ")) ? std::optional(count) : std::nullopt;
}

/// As `(60.00%)`, as the field after the run time, or as `pcnt-running`.
double share_in(std::string_view line)
{
    static const support::Pattern k_share(
        R"((?:\((?=\s*[\d.,]+%\))\s*|/\w*(?:[,;|\t][\d.]+%)?[,;|\t]\d+[,;|\t]|"pcnt-running" : )(\d+[.,]\d\d))");
    const std::vector<std::string_view> found = k_share.find_all(line);
    return found.empty() ? 1 : ungrouped_number(found.back()).value_or(100) / 100;
}

class PerfReader {
public:
    /// False for a malformed line.
    bool read(std::string_view line)
    {
        if (line.starts_with(k_perf_start) || line.starts_with(k_perf_title)) {
            begin(line);
            return true;
        }
        if (m_place == Place::title) {
            read_title(line);
            return true;
        }
        line = support::trim(line.substr(0, 4096));
        if (line.starts_with('#') && support::contains(line, "counts")) {
            m_place = Place::intervals;
        }
        if (line.empty() || line.find_first_of("#(,;|") == 0 || read_seconds(line)) {
            return true;
        }
        const bool is_json = line.starts_with('{');
        std::optional<Count> count = is_json ? json_count(line) : std::nullopt;
        for (const char separator : {';', '\t', '|', ','}) {
            count = count || is_json || m_place == Place::block ? count : separated_count(line, separator);
        }
        if (!count && (m_place == Place::block || m_place == Place::intervals)) {
            count = text_count(line);
        }
        if (count) {
            count->share = share_in(line);
            add(*count);
            return true;
        }
        // JSON has lines with only a derived metric, and --table has one with a bar for each run.
        if (is_json) {
            return !support::contains(line, k_perf_value_key);
        }
        // A group of metrics, such as TopdownL1, has a name and no count.
        const std::size_t remark = line.find('#');
        const bool is_metric = remark != std::string_view::npos && support::is_name_start(line.front()) &&
                               support::split_words(line.substr(0, remark)).size() <= 2;
        return is_metric || (m_place == Place::block ? line.ends_with('#') : m_place != Place::own_file);
    }

    std::vector<PerfRun> finish()
    {
        end_run();
        return std::move(m_runs);
    }

private:
    /// Within a block and in a file that -o wrote, every line is perf's.
    enum class Place { outside, own_file, title, block, intervals, times };

    void begin(std::string_view line)
    {
        end_run();
        m_command.clear();
        m_place = Place::own_file;
        if (line.starts_with(k_perf_title)) {
            read_title(line.substr(k_perf_title.size()));
        }
    }

    /// `'./a 1' (5 runs):` or `process id '7':`. An argument with a line break continues it.
    void read_title(std::string_view part)
    {
        m_command += part;
        if (m_command.starts_with('\'') && !part.ends_with("':") && !part.ends_with(" runs):")) {
            m_command += ' ';
            m_place = Place::title;
            return;
        }
        const std::size_t close = m_command.rfind('\'');
        m_command = m_command.starts_with('\'') && close > 0 ? m_command.substr(1, close - 1) : "";
        m_place = Place::block;
    }

    bool read_seconds(std::string_view line)
    {
        const auto seconds = ungrouped_number(line.substr(0, line.find(' ')));
        if (!seconds || (m_place != Place::block && m_place != Place::times)) {
            return false;
        }
        if (support::contains(line, " seconds time elapsed")) {
            m_elapsed = seconds;
            m_place = Place::times;
        } else if (line.ends_with(" seconds user") || line.ends_with(" seconds sys")) {
            m_sums[line.ends_with("user") ? "user_time" : "system_time"] = *seconds * 1e9;
        } else {
            return false;
        }
        return true;
    }

    void add(const Count& count)
    {
        const std::string identity = fmt::format("{} {} {}", count.interval.value_or(0), count.part, count.event);
        // An event may be in several groups, and --summary gives the sums of the intervals once more.
        const bool is_in_one_run = m_place == Place::block || m_place == Place::own_file || count.interval;
        const bool is_summary = m_has_intervals && !count.interval && m_sums.contains(plain_event(count.event));
        if ((m_seen.contains(identity) && is_in_one_run) || is_summary) {
            return;
        }
        // Nothing else separates the runs that -x appends to the error stream.
        if (m_seen.contains(identity) || (count.interval && m_elapsed && *count.interval < *m_elapsed)) {
            end_run();
        }
        m_seen.insert(identity);
        m_has_intervals = m_has_intervals || count.interval;
        m_elapsed = count.interval ? count.interval : m_elapsed;
        if (count.value) {
            const double value = *count.value * (count.unit == "msec" ? 1e6 : 1);
            m_sums[plain_event(count.event)] += count.event.starts_with("cpu_") ? added_by_kind_of_core(count) : value;
            if (count.busy_cpus > 0.0) {
                m_implied = value / 1e9 / *count.busy_cpus;
            }
        }
    }

    /// Each kind of core has its count scaled as if the program had run only there, so they are weighted by their
    /// shares.
    double added_by_kind_of_core(const Count& count)
    {
        auto& [weighted, shares] =
            m_by_kinds[fmt::format("{} {} {}", count.interval.value_or(0), count.part, plain_event(count.event))];
        const double before = shares > 0 ? weighted / std::min(shares, 1.0) : 0;
        weighted += count.value.value_or(0) * count.share;
        shares += count.share;
        return (shares > 0 ? weighted / std::min(shares, 1.0) : 0) - before;
    }

    /// perf adds `:u` where it may not count the kernel. The suffix is kept only if the whole event was counted too.
    void drop_user_suffixes()
    {
        std::map<std::string, double> sums;
        for (const auto& [event, value] : m_sums) {
            const std::string whole = event.substr(0, event.size() - (event.ends_with(":u") ? 2 : 0));
            sums[m_sums.contains(whole) ? event : whole] = value;
        }
        m_sums = std::move(sums);
    }

    void end_run()
    {
        drop_user_suffixes();
        m_by_kinds.clear();
        const auto take = [&](const std::string& event) {
            const auto node = m_sums.extract(event);
            return node ? node.mapped() : 0;
        };
        const double duration = take("duration_time") / 1e9;
        const double joules = take("power/energy-pkg/") + take("power/energy-ram/");
        Run run{m_elapsed ? m_elapsed : duration > 0 ? std::optional(duration) : m_implied};
        if (joules > 0 && run.time > 0.0) {
            run.power = joules / *run.time;
        }
        run.counters.assign(m_sums.begin(), m_sums.end());
        if (run.time || !m_seen.empty()) {
            m_runs.push_back({m_command, std::move(run)});
        }
        m_sums.clear();
        m_seen.clear();
        m_has_intervals = false;
        m_elapsed = m_implied = std::nullopt;
    }

    std::vector<PerfRun> m_runs;
    Place m_place = Place::outside;
    std::string m_command;
    std::map<std::string, double> m_sums;
    std::map<std::string, std::pair<double, double>> m_by_kinds;
    std::set<std::string> m_seen;
    bool m_has_intervals = false;
    std::optional<double> m_elapsed;
    std::optional<double> m_implied; ///< The time implied by the task clock and the CPUs that it kept busy.
};

} // namespace

std::string plain_event_key(const std::string& key)
{
    return support::column_key(plain_event(support::replace_all(key, "_", "-")));
}

bool looks_like_perf_stat(std::string_view text)
{
    return support::contains(text, k_perf_title) || text.starts_with(k_perf_start) ||
           support::contains(text, k_perf_value_key);
}

std::vector<PerfRun> read_perf_stat(std::string_view text, const std::string& source)
{
    PerfReader reader;
    std::size_t number = 0;
    for (const std::string_view line : support::split_lines(text)) {
        ++number;
        if (!reader.read(support::trim(line))) {
            throw support::InputError(
                fmt::format("{}:{}: {} is not a count as perf stat writes it; remove the line, or "
                            "measure again with `perf stat -o FILE`",
                            source, number, support::in_quotes(support::trim(line))));
        }
    }
    return reader.finish();
}

} // namespace lamarck::tools::predict
