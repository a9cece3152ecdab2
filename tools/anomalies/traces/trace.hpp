#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

/// Which task ran where and when, and the readers of the formats that record it.
namespace lamarck::tools::anomalies::traces {

constexpr std::size_t k_max_tasks = 20'000'000;
constexpr std::uint64_t k_max_trace_bytes = std::uint64_t{32} << 30U;

enum class Format : std::uint8_t { paje, pj_dump, starvz, chrome, csv, database };

/// `paje`, `pj_dump` and so on.
std::string name_of(Format format);

/// Measures of a task's size, in the order of Trace::work_columns. Zero is unknown.
using Work = std::array<float, 2>;

struct Task {
    double start = 0;
    double end = 0;
    double duration = 0; ///< As the file gives it, or else the difference.
    Work work{};
    std::uint32_t type = 0;
    std::uint32_t resource = 0;
    std::uint32_t origin = 0; ///< Its line in the file, or its trial in a database.

    bool encloses(const Task& other) const
    {
        return resource == other.resource && start <= other.start && other.start < end && other.end <= end;
    }
};

struct Resource {
    std::string name;
    std::string kind;       ///< `CPU`, `CUDA` and the like. Resources of one kind should be equally fast.
    bool is_worker = false; ///< It is there to run tasks, and so is kept if it ran none.
};

/// In a trace made from a database, the tasks are runs. Their duration is a metric, and their work is that metric's
/// usual value in their trial.
struct Trace {
    std::string name;
    Format format = Format::csv;
    std::string unit; ///< The unit of durations; empty if the file does not say.
    std::vector<std::string> types;
    std::vector<Resource> resources; ///< By name, with CPU2 before CPU10.
    std::vector<Task> tasks;         ///< At least one. By resource and start, and a task before those that it encloses.
    std::array<std::string, 2> work_columns; ///< Empty where there is none.

    double begin = 0; ///< The first start.
    double end = 0;
    bool has_times = true; ///< If not, only the durations mean anything.
    double rounding = 0;   ///< By how much equal durations may differ because they are differences of times.

    bool is_cut = false; ///< The file ends too early.
    std::vector<std::string> warnings;

    bool is_database() const { return format == Format::database; }
    /// The unit of starts and ends.
    std::string time_unit() const { return is_database() ? "s" : unit; }
};

} // namespace lamarck::tools::anomalies::traces
