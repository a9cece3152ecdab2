#include "evaluator/meters/metered_run.hpp"

#include "evaluator/meters/events.hpp"
#include "evaluator/meters/folder_copy.hpp"
#include "evaluator/meters/launchers.hpp"
#include "evaluator/meters/power_meter.hpp"
#include "evaluator/meters/rapl.hpp"
#include "evaluator/metrics/regex_scan.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <limits>

namespace lamarck::evaluator {
using problems::MetricSource;
namespace {

using Usage = MetricSource::Usage;

bool is_metered(const MetricSource& metric)
{
    return std::holds_alternative<Usage>(metric.from) || std::holds_alternative<MetricSource::Counter>(metric.from) ||
           std::holds_alternative<MetricSource::Energy>(metric.from);
}

double amount_of(Usage usage, const Consumption& used)
{
    if (usage == Usage::peak_memory) {
        return static_cast<double>(used.peak_memory);
    }
    return (usage != Usage::system_time ? used.user_seconds : 0) +
           (usage != Usage::user_time ? used.system_seconds : 0);
}

/// The regexes of the stage's metrics see all of a stream, also if its middle is dropped.
ProcessResult run_scanned(Supervisor& supervisor, Command command, const problems::Stage& stage)
{
    const auto reads_streams = [](const MetricSource& metric) {
        const auto* regex = std::get_if<MetricSource::Regex>(&metric.from);
        return regex != nullptr && regex->file.empty();
    };
    command.relays_excess = std::any_of(stage.metrics.begin(), stage.metrics.end(), reads_streams);
    LongScans out;
    LongScans err;
    ProcessResult result = supervisor.run(command, [&](const ProcessResult& piece) {
        for (const MetricSource& metric : stage.metrics) {
            if (reads_streams(metric)) {
                std::shared_ptr<RegexScan>& scan = (piece.out.empty() ? err : out)[metric.name];
                scan = scan ? scan : std::make_shared<RegexScan>(metric, stage.metrics);
                scan->feed(piece.out.empty() ? piece.err : piece.out);
            }
        }
    });
    result.long_out = std::move(out);
    result.long_err = std::move(err);
    return result;
}

class MeteredRun {
public:
    MeteredRun(Supervisor& supervisor, Command command, const Metering& metering)
        : m_supervisor(supervisor), m_command(std::move(command)), m_metering(metering)
    {
        for (const MetricSource& metric : metering.stage.metrics) {
            try {
                if (is_metered(metric)) {
                    prepare(metric);
                    m_metrics.push_back(&metric);
                }
            } catch (const support::InputError& error) {
                m_readings[metric.name].fault = error.what();
            }
        }
    }

    ProcessResult complete()
    {
        const std::vector<EventGroup> groups = group_events(m_events, m_events_per_run);
        double extra_seconds = 0;
        for (std::size_t i = 1; i < groups.size(); ++i) {
            FolderCopy copy(m_metering.folder);
            ProcessResult result = count(groups[i]);
            if (!result.succeeded()) {
                copy.keep();
                result.extra_seconds = extra_seconds;
                return result;
            }
            extra_seconds += result.seconds;
        }
        ProcessResult result = measure(groups.empty() ? EventGroup() : groups.front());
        result.extra_seconds = extra_seconds;
        if (result.succeeded()) {
            for (const MetricSource* metric : m_metrics) {
                m_readings[metric->name] = reading_of(*metric, result);
            }
            result.readings = std::move(m_readings);
        }
        return result;
    }

private:
    void prepare(const MetricSource& metric)
    {
        refuse_launcher(metric, m_metering.stage, m_command.arguments);
        if (const auto* usage = std::get_if<Usage>(&metric.from)) {
            m_meter_settings.peak_memory = m_meter_settings.peak_memory || *usage == Usage::peak_memory;
        } else if (const auto* counter = std::get_if<MetricSource::Counter>(&metric.from)) {
            prepare(*counter);
        } else if (const auto& meter = std::get<MetricSource::Energy>(metric.from).meter;
                   const auto* rapl = std::get_if<MetricSource::Rapl>(&meter)) {
            prepare(*rapl);
        } else {
            const auto& command = std::get<MetricSource::Meter>(meter);
            m_meters.emplace(command.identity, &command);
        }
    }

    void prepare(const MetricSource::Counter& counter)
    {
        m_events_per_run = std::min(m_events_per_run, counter.events_per_run.value_or(m_events_per_run));
        if (!m_event_positions.contains(counter.event)) {
            m_events.push_back(countable_event(counter.event));
            m_event_positions[counter.event] = m_events.size() - 1;
        }
    }

    void prepare(const MetricSource::Rapl& rapl)
    {
        if (!m_zone_positions.contains(rapl.domain)) {
            for (EnergyZone& zone : find_zones(rapl.domain)) {
                m_zone_positions[rapl.domain].push_back(m_meter_settings.zones.size());
                m_meter_settings.zones.push_back(std::move(zone));
            }
        }
    }

    ProcessResult count(const EventGroup& group)
    {
        m_command.meter_settings.events = members_of(group, m_events);
        ProcessResult result = run_scanned(m_supervisor, m_command, m_metering.stage);
        for (std::size_t i = 0; i < result.consumption.counts.size(); ++i) {
            m_counts[group[i]] = result.consumption.counts[i];
        }
        return result;
    }

    /// The run that everything but the other groups' counts comes from.
    ProcessResult measure(const EventGroup& group)
    {
        m_command.meter_settings = m_meter_settings;
        std::map<std::string, PowerMeter> running;
        for (const auto& [identity, meter] : m_meters) {
            running.try_emplace(identity, *meter, m_metering.problem_folder, m_metering.cancel,
                                m_command.confinement.without_copies());
        }
        ProcessResult result = count(group);
        for (auto& [identity, meter] : running) {
            m_meter_joules[identity] = result.succeeded() ? meter.finish(result) : Reading();
        }
        return result;
    }

    Reading reading_of(const MetricSource& metric, const ProcessResult& result) const
    {
        if (const auto* usage = std::get_if<Usage>(&metric.from)) {
            return {amount_of(*usage, result.consumption)};
        }
        if (const auto* counter = std::get_if<MetricSource::Counter>(&metric.from)) {
            return m_counts.at(m_event_positions.at(counter->event));
        }
        const auto& energy = std::get<MetricSource::Energy>(metric.from);
        Reading reading = joules_of(energy, result);
        reading.value /= energy.is_mean_power ? result.seconds : 1;
        return reading;
    }

    Reading joules_of(const MetricSource::Energy& energy, const ProcessResult& result) const
    {
        if (const auto* meter = std::get_if<MetricSource::Meter>(&energy.meter)) {
            return m_meter_joules.at(meter->identity);
        }
        std::vector<Reading> zones;
        for (const std::size_t position : m_zone_positions.at(std::get<MetricSource::Rapl>(energy.meter).domain)) {
            zones.push_back(result.consumption.joules.at(position));
        }
        return total_joules(zones, result.seconds);
    }

    Supervisor& m_supervisor;
    Command m_command;
    const Metering& m_metering;
    std::vector<const MetricSource*> m_metrics; ///< Those that could be prepared.
    std::map<std::string, Reading> m_readings;
    MeterSettings m_meter_settings;

    std::vector<EventCode> m_events;
    std::map<std::string, std::size_t> m_event_positions;
    std::size_t m_events_per_run = std::numeric_limits<std::size_t>::max();
    std::map<std::size_t, Reading> m_counts;

    std::map<std::string, std::vector<std::size_t>> m_zone_positions; ///< By domain.
    std::map<std::string, const MetricSource::Meter*> m_meters;       ///< By identity.
    std::map<std::string, Reading> m_meter_joules;
};

} // namespace

ProcessResult run_metered(Supervisor& supervisor, const Command& command, const Metering& metering)
{
    const std::vector<MetricSource>& metrics = metering.stage.metrics;
    return std::any_of(metrics.begin(), metrics.end(), is_metered)
               ? MeteredRun(supervisor, command, metering).complete()
               : run_scanned(supervisor, command, metering.stage);
}

} // namespace lamarck::evaluator
