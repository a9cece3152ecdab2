#pragma once

#include "evaluator/process/confinement.hpp"
#include "evaluator/process/file_trace.hpp"

#include <array>
#include <csignal>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace lamarck::evaluator {

/// An event as perf_event_open takes it.
struct EventCode {
    std::uint32_t type = 0;
    std::array<std::uint64_t, 3> config{};
    bool counts_user = true;
    bool counts_kernel = true;
};

/// A file with a count of microjoules that starts again from zero after `range`.
struct EnergyZone {
    std::string file;
    std::int64_t range = 0;
};

/// What to measure of a command beside its times.
struct MeterSettings {
    bool peak_memory = false;
    std::vector<EventCode> events;
    std::vector<EnergyZone> zones;
};

struct Reading {
    double value = 0;
    std::string fault; ///< Why there is no value, with the remedy; empty if there is one.
};

/// What a command's processes used together.
struct Consumption {
    double user_seconds = 0;
    double system_seconds = 0;
    std::uint64_t peak_memory = 0; ///< In bytes, if it was asked for.
    std::vector<Reading> counts;   ///< One for each event that was asked for.
    std::vector<Reading> joules;   ///< One for each zone.
};

/// Stops and continues all of a command's processes `count` times, so that wall clocks advance while they do no work.
struct Pauses {
    int count = 0;
    double interval = 0; ///< Seconds of running before each.
    double length = 0;
};

class RegexScan;

/// By the name of a metric.
using LongScans = std::map<std::string, std::shared_ptr<RegexScan>>;

/// A process to run, with everything decided.
struct Command {
    std::vector<std::string> arguments;
    std::vector<std::string> environment; ///< All of it, as `NAME=value`.
    std::string folder;
    double seconds = 0;       ///< The time limit.
    std::uint64_t memory = 0; ///< The limit for all processes together, in bytes.
    std::uint64_t output = 0; ///< Bytes kept of each stream.
    MeterSettings meter_settings;
    bool relays_output = false; ///< Its standard output is also passed on as it comes.
    Confinement confinement{};
    bool is_traced = false;     ///< That slows it down, and the time limit allows for it.
    bool relays_excess = false; ///< A stream that outgrows its limit is passed on whole.
    bool probes_input = false;  ///< Its standard input has a line feed, so that reading it shows.
    Pauses pauses;
};

struct ProcessResult {
    enum class End : std::uint8_t { exited, signalled, timed_out, out_of_memory, not_started, cancelled };

    End end = End::not_started;
    int code = 0; ///< The exit status, the signal, or the errno that kept it from starting.
    double seconds = 0;
    std::string out;
    std::string err;
    double started = 0; ///< By machine_seconds().
    Consumption consumption;
    bool is_relayed = false; ///< Only a piece of `out` or `err`: the command still runs.

    std::optional<FileTrace> trace; ///< If the command asked for one.

    bool has_read_input = false; ///< If the command probed it.
    bool was_suspended = false;  ///< It was stopped together with its supervisor, so its times are invalid.

    /// What run_metered() has found in streams whose middle is gone.
    LongScans long_out;
    LongScans long_err;

    /// By metric name, for the metrics that run_metered() measures.
    std::map<std::string, Reading> readings;
    double extra_seconds = 0; ///< Spent on further runs for counters that did not fit into this one.

    bool succeeded() const { return end == End::exited && code == 0; }

    /// Whether it ended by a termination signal, such as a scheduler sends.
    bool was_terminated() const
    {
        constexpr int k_shell_offset = 128;
        const int signal = end == End::signalled ? code : end == End::exited ? code - k_shell_offset : 0;
        return signal == SIGTERM || signal == SIGINT || signal == SIGHUP || signal == SIGKILL;
    }
};

} // namespace lamarck::evaluator
