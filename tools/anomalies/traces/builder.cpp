#include "tools/anomalies/traces/builder.hpp"

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/formats/csv.hpp"
#include "support/input/line_stream.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"
#include "tools/anomalies/traces/read.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>

#include <fmt/core.h>

namespace lamarck::tools::anomalies::traces {
using support::InputError;
namespace {

constexpr std::size_t k_most_columns_suggested = 40;

/// Operations go into the first place of Work, and amounts of data into the second. `gflops` is more often a rate.
constexpr std::array<std::pair<std::string_view, std::size_t>, 6> k_usual_work{
    {{"gflop", 0}, {"flop", 0}, {"flops", 0}, {"work", 0}, {"size", 1}, {"bytes", 1}}};

/// Where a name has several of these words, the first counts.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> k_device_words{{{"cpu", "CPU"},
                                                                                        {"cuda", "CUDA"},
                                                                                        {"hip", "HIP"},
                                                                                        {"opencl", "OpenCL"},
                                                                                        {"sycl", "SYCL"},
                                                                                        {"gpu", "GPU"},
                                                                                        {"mic", "MIC"},
                                                                                        {"fpga", "FPGA"},
                                                                                        {"tpu", "TPU"},
                                                                                        {"core", "CPU"}}};

} // namespace

double read_number(std::string_view text, std::string_view what)
{
    const auto number = support::parse_real(text);
    if (!number || !(std::abs(*number) <= k_largest_number)) {
        throw InputError(fmt::format("the {} {} is not a number up to {:g} with a decimal point; correct or remove "
                                     "the line",
                                     what, support::in_quotes(text), k_largest_number));
    }
    return *number;
}

float as_work(double size)
{
    return size > 0 && size <= k_largest_number ? static_cast<float>(size) : 0;
}

std::string device_in(std::string_view name)
{
    std::string words = ' ' + support::to_lower(name) + ' ';
    std::replace_if(
        words.begin(), words.end(), [](char c) { return c < 'a' || c > 'z'; }, ' ');
    for (const auto& [word, kind] : k_device_words) {
        if (support::contains(words, fmt::format(" {} ", word))) {
            return std::string(kind);
        }
    }
    return "";
}

TraceBuilder::TraceBuilder(std::string name, Format format, std::string work)
    : m_trace{.name = std::move(name), .format = format}, m_work(std::move(work))
{
}

std::uint32_t TraceBuilder::type(std::string_view name)
{
    return m_types.find_or(name, [&] {
        if (const std::string composed = support::compose(name); composed != name) {
            return type(composed);
        }
        m_trace.types.emplace_back(name);
        return static_cast<std::uint32_t>(m_trace.types.size() - 1);
    });
}

std::uint32_t TraceBuilder::add_resource(Resource resource)
{
    m_trace.resources.push_back(std::move(resource));
    return static_cast<std::uint32_t>(m_trace.resources.size() - 1);
}

bool TraceBuilder::is_work_named() const
{
    return !m_work.empty() && m_work != k_any_work;
}

std::optional<std::size_t> TraceBuilder::work_slot(std::string_view column)
{
    if (m_columns.size() < k_most_columns_suggested && !column.empty()) {
        m_columns.emplace(column);
    }
    const std::string key = support::column_key(column);
    std::optional<std::size_t> slot;
    if (is_work_named()) {
        slot = key == support::column_key(m_work) ? std::optional<std::size_t>(0) : std::nullopt;
    } else {
        for (const auto& [name, place] : k_usual_work) {
            slot = key == name ? place : slot;
        }
    }
    if (slot && m_trace.work_columns.at(*slot).empty()) {
        m_trace.work_columns.at(*slot) = column;
    }
    return slot && m_trace.work_columns.at(*slot) == column ? slot : std::nullopt;
}

float TraceBuilder::read_work(std::string_view cell) const
{
    return as_work(is_work_named() && !cell.empty() ? read_number(cell, m_work)
                                                    : support::parse_real(cell).value_or(0));
}

void TraceBuilder::add(const Task& task)
{
    if (task.duration < 0 || task.end < task.start) {
        throw InputError(fmt::format("this task starts at {} and lasts {:g}, so it ends before it starts; correct or "
                                     "remove it",
                                     task.start, std::min(task.duration, task.end - task.start)));
    }
    if (m_trace.tasks.size() == k_max_tasks) {
        throw InputError(
            fmt::format("more than the limit of {} tasks; trace a shorter run", support::with_separators(k_max_tasks)));
    }
    m_trace.tasks.push_back(task);
}

void TraceBuilder::add_between(Task task)
{
    task.duration = task.end - task.start;
    m_largest_subtracted = std::max({m_largest_subtracted, std::abs(task.start), std::abs(task.end)});
    add(task);
}

void TraceBuilder::warn(std::string_view message)
{
    m_trace.warnings.push_back(fmt::format("{}: {}", m_trace.name, message));
}

void TraceBuilder::cut_at(std::size_t line)
{
    if (!std::exchange(m_trace.is_cut, true)) {
        warn(fmt::format("the trace is cut short at line {}, and was read up to there", line));
    }
}

void TraceBuilder::leave_out_unfinished(std::size_t tasks)
{
    if (tasks > 0) {
        warn(fmt::format("left out {} without an end, as in a trace that is cut short",
                         support::count_of(tasks, "task")));
    }
}

void TraceBuilder::each_line(support::LineStream& lines, const std::function<void(std::string_view)>& take)
{
    for (auto line = lines.next(); line && !(lines.is_unfinished() && lines.was_cut()); line = lines.next()) {
        try {
            take(*line);
        } catch (const InputError& error) {
            if (!lines.is_unfinished()) {
                throw InputError(fmt::format("{}:{}: {}", m_trace.name, lines.number(), error.what()));
            }
            return cut_at(lines.number());
        }
    }
    if (lines.was_cut()) {
        cut_at(lines.number());
    } else if (lines.is_unfinished()) {
        warn(fmt::format("line {} has no line end, so the trace may be cut short there", lines.number()));
    }
}

void TraceBuilder::require_work() const
{
    if (!m_work.empty() && m_trace.work_columns[0].empty() && m_trace.work_columns[1].empty()) {
        throw InputError(fmt::format("{}: no column of work {}; {}", m_trace.name,
                                     is_work_named() ? support::in_quotes(m_work) : "has a usual name",
                                     m_columns.empty()
                                         ? "this trace records nothing but times, so leave the work out"
                                         : support::suggest(m_work, {m_columns.begin(), m_columns.end()})));
    }
}

void TraceBuilder::finish_resources()
{
    std::vector<Resource>& all = m_trace.resources;
    for (const Task& task : m_trace.tasks) {
        all[task.resource].is_worker = true;
    }
    std::vector<std::uint32_t> order(all.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::uint32_t index) { return !all[index].is_worker; });
    std::stable_sort(order.begin(), order.end(),
                     [&](auto a, auto b) { return ::strverscmp(all[a].name.c_str(), all[b].name.c_str()) < 0; });
    std::vector<Resource> kept;
    kept.reserve(order.size());
    std::vector<std::uint32_t> places(all.size());
    std::size_t same_name_count = 0;
    for (const std::uint32_t index : order) {
        Resource one = all[index];
        one.kind = one.kind.empty() ? device_in(one.name) : one.kind;
        one.kind = one.kind.empty() ? "worker" : one.kind;
        same_name_count = !kept.empty() && all[order[kept.size() - 1]].name == one.name ? same_name_count + 1 : 1;
        one.name += same_name_count > 1 ? fmt::format(" #{}", same_name_count) : "";
        places[index] = static_cast<std::uint32_t>(kept.size());
        kept.push_back(std::move(one));
    }
    all = std::move(kept);
    for (Task& task : m_trace.tasks) {
        task.resource = places[task.resource];
    }
}

Trace TraceBuilder::finish()
{
    std::vector<Task>& tasks = m_trace.tasks;
    if (tasks.empty()) {
        throw InputError(fmt::format("{}: holds no finished task{}; check that the run was traced to its end",
                                     m_trace.name, m_trace.is_cut ? " before it is cut short" : ""));
    }
    require_work();
    finish_resources();
    std::sort(tasks.begin(), tasks.end(), [](const Task& a, const Task& b) {
        return std::tie(a.resource, a.start, b.end, a.origin) < std::tie(b.resource, b.start, a.end, b.origin);
    });
    m_trace.begin = m_trace.end = tasks.front().start;
    for (const Task& task : tasks) {
        m_trace.begin = std::min(m_trace.begin, task.start);
        m_trace.end = std::max(m_trace.end, task.end);
    }
    m_trace.rounding = 2 * std::numeric_limits<double>::epsilon() * m_largest_subtracted;
    return std::move(m_trace);
}

} // namespace lamarck::tools::anomalies::traces
