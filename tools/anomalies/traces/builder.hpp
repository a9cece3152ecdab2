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

/// Zero unless it can be a size.
float as_work(double size);

/// What the readers of all formats share.
class TraceBuilder {
public:
    /// `work` is that of ReadOptions.
    TraceBuilder(std::string name, Format format, std::string work);

    Trace& trace() { return m_trace; }

    std::uint32_t type(std::string_view name);
    bool knows_type(std::string_view name) { return m_types.find(name) != nullptr; }

    /// A new one, whatever its name. Without a kind it gets the one that its name suggests.
    std::uint32_t add_resource(Resource resource);

    /// The place in Work of a column that is to be read. Call it once for every column that could hold sizes.
    std::optional<std::size_t> work_slot(std::string_view column);

    /// A cell of such a column. If the user has named it, throws InputError, without a place, for what is no number.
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

    /// Passes on each line, and gives the InputErrors of `take` their place. A fault in a last line that has no line
    /// end is a cut instead.
    void each_line(support::LineStream& lines, const std::function<void(std::string_view)>& take);

    /// Throws InputError if there is no task, or the column of work is missing.
    Trace finish();

private:
    void require_work() const;
    void settle_resources();

    Trace m_trace;
    ByName<std::uint32_t> m_types;
    std::string m_work;
    std::set<std::string> m_columns;
    double m_largest_subtracted = 0;
};

/// The kind of device that a word in a name stands for, as `CUDA` in `1_CUDA0_0`. Empty if none does.
std::string device_in(std::string_view name);

} // namespace lamarck::tools::anomalies::traces
