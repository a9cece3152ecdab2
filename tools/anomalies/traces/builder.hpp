#pragma once

#include "tools/anomalies/traces/names.hpp"
#include "tools/anomalies/traces/trace.hpp"

#include <functional>
#include <optional>
#include <set>

namespace lamarck::support {
class LineStream;
}

namespace lamarck::tools::anomalies::traces {

/// Larger times and sizes are refused, so that sums and ratios of them stay finite.
constexpr double k_largest_number = 1e30;

/// A time, a duration or a size. Throws InputError, without a place, that calls it `what`.
double read_number(std::string_view text, std::string_view what);

/// A task's size for Task::work: zero unless it is positive and within the limit.
float as_work(double size);

/// What the readers of all formats share.
class TraceBuilder {
public:
    /// `work` is that of ReadOptions.
    TraceBuilder(std::string name, Format format, std::string work);

    Trace& trace() { return m_trace; }

    std::uint32_t type(std::string_view name);
    bool knows_type(std::string_view name) { return m_types.find(name) != nullptr; }

    /// Adds a resource, even if its name is taken. An empty kind is later inferred from the name.
    std::uint32_t add_resource(Resource resource);

    /// The index in Work for this column, or nothing if it is not to be read. Call it once for every column that could
    /// hold sizes.
    std::optional<std::size_t> work_slot(std::string_view column);

    /// Reads a cell of such a column. If the user has named the column, a cell that is no number throws InputError,
    /// without a place.
    float read_work(std::string_view cell) const;
    bool is_work_named() const;

    /// These throw InputError without a place, for a negative duration or too many tasks.
    void add(const Task& task);
    /// Its duration is the difference of its times.
    void add_between(Task task);

    void warn(std::string_view message);
    /// Notes that the file ends within or after this line, and too early.
    void cut_at(std::size_t line);
    void leave_out_unfinished(std::size_t tasks);

    /// Calls `take` for each line, and adds the file and line to its InputErrors. An error in a last line without a
    /// line end only marks the trace as cut short.
    void each_line(support::LineStream& lines, const std::function<void(std::string_view)>& take);

    /// Throws InputError if there is no task, or the column of work is missing.
    Trace finish();

private:
    void require_work() const;
    void finish_resources();

    Trace m_trace;
    ByName<std::uint32_t> m_types;
    std::string m_work;
    std::set<std::string> m_columns;
    double m_largest_subtracted = 0;
};

/// The kind of device that a word in a name stands for, as `CUDA` in `1_CUDA0_0`. Empty if none does.
std::string device_in(std::string_view name);

} // namespace lamarck::tools::anomalies::traces
