#include "tools/roofline/measurement.hpp"

#include "evaluator/machine.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::tools::roofline {
namespace {

/// Applies the request to a stored setup, and clears the ceilings that are to be measured.
results::RooflineSetup setup_as_requested(results::RooflineSetup setup, const RooflineRequest& request)
{
    if (request.measures || request.threads || request.precision) {
        setup.peak = setup.bandwidth = std::nullopt;
    }
    setup.peak = request.peak ? results::Ceiling{*request.peak, "given"} : setup.peak;
    setup.bandwidth = request.bandwidth ? results::Ceiling{*request.bandwidth, "given"} : setup.bandwidth;
    setup.flops = request.flops.empty() ? setup.flops : request.flops;
    setup.bytes = request.bytes.empty() ? setup.bytes : request.bytes;
    setup.time = request.time.empty() ? setup.time : request.time;
    return setup;
}

bool has_counts(const RooflineRequest& request)
{
    return !request.flops.empty() || !request.bytes.empty() || !request.time.empty();
}

bool is_external_run(const RooflineRequest& request)
{
    const auto reads_results = [](const std::string& text, const std::string& option) {
        return !text.empty() && !problems::MetricFormula(text, option, std::nullopt).names().empty();
    };
    return !request.time.empty() && !reads_results(request.time, "--time") &&
           !reads_results(request.flops, "--flops") && !reads_results(request.bytes, "--bytes");
}

Roof complete_roof(results::RooflineSetup& setup, const RooflineRequest& request)
{
    if (!setup.peak || !setup.bandwidth) {
        if (const auto holder = results::WriteLock::holder(request.database)) {
            throw support::Failure(fmt::format("{} is running a search, whose timings a measurement would spoil; wait "
                                               "for it, or give --peak and --bandwidth",
                                               *holder));
        }
    }
    const auto ceiling = [](const MeasuredCeiling& one) { return results::Ceiling{one.per_second, one.method}; };
    if (!setup.peak) {
        setup.peak =
            ceiling(measure_peak_flops(request.threads, request.precision.value_or(Precision::double_precision)));
    }
    if (!setup.bandwidth) {
        setup.bandwidth = ceiling(measure_memory_bandwidth(request.threads));
    }
    return {*setup.peak, *setup.bandwidth};
}

void require_results_of_this_machine(const results::Selection& selection)
{
    const results::Search& search = selection.searches.front();
    const bool was_run =
        search.kind == results::SearchKind::tune && search.definition.document.find("table") == nullptr;
    const std::string cpu = was_run ? support::JsonField(search.machine).text_or("cpu", "") : "";
    if (cpu != evaluator::describe_machine({}).cpu) {
        throw support::InputError(fmt::format("the results of {} were measured {}; give that machine's --peak and "
                                              "--bandwidth, or --measure to take this one's",
                                              selection.revision.name, cpu.empty() ? "elsewhere" : "on " + cpu));
    }
}

RooflineMeasurement measure_with_results(const RooflineRequest& request)
{
    std::optional<results::Snapshot> snapshot(std::in_place, request.database);
    const search::BestResult best_result = search::find_best_result(snapshot->reader(), request.selector);
    const results::Revision& revision = best_result.selection.revision;
    const results::RooflineSetup stored = results::roofline_setup(snapshot->reader(), revision);
    snapshot.reset();
    results::RooflineSetup setup = setup_as_requested(stored, request);
    if ((!setup.peak || !setup.bandwidth) && !request.measures) {
        require_results_of_this_machine(best_result.selection);
    }
    if (is_external_run(request)) {
        const Workload run = constant_workload(setup_as_requested({}, request));
        return {{complete_roof(setup, request), {run}}};
    }
    RooflineMeasurement measurement{.problem = revision.name};
    try {
        measurement.roofline.workloads = workloads_of(best_result, setup);
    } catch (const support::InputError& error) {
        if (has_counts(request)) {
            throw;
        }
        measurement.remarks.push_back(fmt::format("Nothing is placed under the roof: {}.", error.what()));
    }
    measurement.roofline.roof = complete_roof(setup, request);
    try {
        if (setup != stored) {
            results::Writer writer(request.database);
            results::store_roofline_setup(writer, revision.key, setup);
        }
    } catch (const std::runtime_error& error) {
        measurement.remarks.push_back(fmt::format("This is not kept for the report: {}", error.what()));
    }
    return measurement;
}

} // namespace

RooflineMeasurement measure_roofline(const RooflineRequest& request)
{
    if (request.needs_database || (!is_external_run(request) && std::filesystem::exists(request.database))) {
        return measure_with_results(request);
    }
    RooflineMeasurement measurement;
    results::RooflineSetup setup = setup_as_requested({}, request);
    if (has_counts(request)) {
        measurement.roofline.workloads.push_back(constant_workload(setup));
    }
    measurement.roofline.roof = complete_roof(setup, request);
    return measurement;
}

} // namespace lamarck::tools::roofline
