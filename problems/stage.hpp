#pragma once

#include "problems/values/template.hpp"
#include "support/pattern.hpp"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace lamarck::problems {

struct Limits {
    double seconds = 3600;
    std::optional<std::uint64_t> memory; ///< Bytes for the whole process tree; by default a share of the machine's.
    std::uint64_t output = 4U << 20U;    ///< Bytes kept of each stream: its beginning and its end.
};

/// Where a stage's metric comes from.
struct MetricSource {
    struct WallTime {};

    struct Regex {
        support::Pattern pattern;
        std::string file; ///< Empty for the stage's output.
    };

    struct JsonFile {
        std::string file;
        std::string key; ///< A key, or a path like `timers.solve` or `runs.0.time`.
    };

    struct CsvFile {
        std::string file;
        std::variant<std::string, std::size_t> column; ///< A name in the header, or a position counted from 1.
        std::string row;                               ///< The first cell of the rows to read; empty for all rows.
    };

    /// The number of anomalous tasks in a trace that the stage writes.
    struct Anomalies {
        std::string file;
        std::string rule; ///< As an AnomalyRule takes it.
        std::string work; ///< The column with the tasks' sizes; empty for none.
    };

    /// What the kernel accounts to the stage's processes, in seconds or bytes.
    enum class Usage { cpu_time, user_time, system_time, peak_memory };

    struct Counter {
        std::string event;                         ///< As `perf stat -e` takes it.
        std::optional<std::size_t> events_per_run; ///< The least among a stage's counters holds for all of them.
    };

    struct Rapl {
        std::string domain;
    };

    /// A user's program that reads a power meter.
    struct Meter {
        enum class Mode { call, stream };
        enum class Unit { joules, watts }; ///< Joules are cumulative, and watts momentary.

        std::vector<Template> run; ///< They mention nothing but `problem_dir`.
        Mode mode;
        Unit unit;
        support::Pattern pattern;
        double scale;
        double interval;      ///< Seconds between calls for watts.
        std::string identity; ///< Equal for metrics that share one meter.
    };

    struct Energy {
        std::variant<Rapl, Meter> meter;
        bool is_mean_power = false;
    };

    /// Which value counts where a source gives several.
    enum class Pick { last, first, min, max, sum, mean };

    std::string name;
    std::variant<WallTime, Regex, JsonFile, CsvFile, Anomalies, Usage, Counter, Energy> from;
    std::optional<Pick> pick; ///< Without it, all must be the same.
    double scale = 1;
    std::string place; ///< In the problem file, for messages.
};

/// How an evaluator, which knows nothing of traces, gets the value of such a metric. Safe to call from several threads.
/// Throws InputError or Failure, saying why, unless `trace` is a whole trace.
using AnomalyCounter = std::size_t (*)(const std::filesystem::path& trace, const MetricSource::Anomalies& source);

/// A file written into the evaluation's folder before a stage runs.
struct FileTemplate {
    std::string name;
    std::vector<Template> lines; ///< With their line feeds. A line that mentions an inactive parameter is left out.
    std::optional<std::filesystem::path> source;
};

/// Where a stage's OpenMP threads run. A template that is missing or has no value stands for the default.
struct Placement {
    std::optional<Template> cores;
    std::optional<Template> threads_per_core;
    std::optional<Template> policy;
};

/// A program through which a stage's command is started.
struct Launcher {
    enum class Form { shell, exec }; ///< Whether it takes a line for a shell, as ssh does, or a list of arguments.

    Form form = Form::shell;
    std::vector<Template> prefix;
    std::optional<Template> folder; ///< The remote shell's folder; by default the stage's own.
};

/// The user's files that a stage must not change, and what it finds in their place. All paths are absolute.
struct ConfinementSpec {
    std::optional<Template> tree;
    std::optional<Template> copy;   ///< Takes the tree's place. Without it, the tree is read-only.
    std::vector<std::string> shown; ///< Patterns for what is read from the tree itself where the copy lacks it.
    std::vector<Template> read_only;
    std::vector<Template> writable;                    ///< Folders, beside the evaluation's own.
    std::vector<std::pair<Template, Template>> mounts; ///< A path, and the file or folder that is found there.
};

/// One child process of an evaluation.
struct Stage {
    std::string name;
    std::vector<Template> run; ///< The arguments, or nothing if there is a `shell` line.
    std::optional<Template> shell;
    std::vector<std::pair<std::string, Template>> environment;
    std::optional<Placement> placement;
    std::optional<Template> huge_pages;
    std::optional<Launcher> launcher;
    std::optional<Template> nodes; ///< How many nodes of a Slurm allocation it takes; by default one.
    std::optional<ConfinementSpec> confinement;
    std::vector<FileTemplate> files;
    std::optional<std::vector<std::string>> inputs; ///< Absolute patterns; nothing means the files that it names.
    std::vector<Template> produces;
    /// Patterns of files to keep. If set, all other changes that the stage makes in the evaluation's folder are undone.
    std::optional<std::vector<std::string>> kept;
    std::vector<MetricSource> metrics;
    Limits limits;
    std::string folder;        ///< Where it runs, below the evaluation's folder.
    bool is_exclusive = false; ///< No other stage runs beside it.

    /// Every template of the stage.
    std::vector<const Template*> templates() const;
};

} // namespace lamarck::problems
