#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/output.hpp"
#include "results/output_guard/guard.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "tools/roofline/measurement.hpp"
#include "tools/roofline/page.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::cli {
namespace {

namespace roofline = tools::roofline;

struct RooflineOptions {
    roofline::RooflineRequest request;
    std::filesystem::path output;
    bool as_json = false;
};

Setter billions_into(std::optional<double>& target)
{
    return [&target](const std::string& text) {
        const std::optional<double> value = support::parse_real(text);
        if (!value || !(*value >= 1e-6 && *value <= 1e12)) {
            throw support::InputError("write a positive number of billions a second without its unit, such as 128.5");
        }
        target = *value * 1e9;
    };
}

void print_roofline(const roofline::Roofline& roofline)
{
    const roofline::Roof& roof = roofline.roof;
    print_table({{"Peak", figure(roof.peak.per_second / 1e9) + " GFlop/s", roof.peak.method},
                 {"Bandwidth", figure(roof.bandwidth.per_second / 1e9) + " GB/s", roof.bandwidth.method},
                 {"Ridge", fmt::format("{:.3g} flop/byte", roof.ridge())}});
    if (roofline.workloads.empty()) {
        return;
    }
    std::vector<std::vector<std::string>> rows{{"", "flop/byte", "GFlop/s", "roof", "share", "bound by"}};
    for (const roofline::Workload& one : roofline.workloads) {
        rows.push_back({one.label, figure(one.intensity()), figure(one.flop_rate() / 1e9),
                        figure(roof.limit_at(one.intensity()) / 1e9), roof.share_of(one),
                        roof.is_memory_bound(one) ? "memory" : "compute"});
    }
    print("");
    print_table(rows);
    print("\n" + roof.assess(roofline.workloads.back()));
}

int run_roofline(RooflineOptions options, const std::vector<Command::Given>& given)
{
    const auto wants_results = [](const Command::Given& one) {
        return one.name == "--db" || one.name == "--problem" || one.name == "--variant" || one.name == "--platform" ||
               one.name == "--revision";
    };
    options.request.needs_database = std::any_of(given.begin(), given.end(), wants_results);
    results::guard_output_in_folder({"--output", options.output, results::OutputKind::page},
                                    {.databases = {options.request.database}});
    const roofline::RooflineMeasurement measurement = roofline::measure_roofline(options.request);
    if (options.as_json) {
        print_json(measurement.roofline.json());
    } else {
        print_roofline(measurement.roofline);
    }
    for (const std::string& line : measurement.remarks) {
        remark(line);
    }
    if (!options.output.empty()) {
        support::write_atomically(options.output, roofline::roofline_page(measurement.roofline, measurement.problem));
        remark("Wrote " + options.output.string() + ".");
    }
    return 0;
}

} // namespace

void add_roofline(const Command& root)
{
    const Command command = root.subcommand(
        "roofline", "Measure this machine's peak performance and memory bandwidth, and compare the results with them",
        "lamarck roofline --flops '2 * n**3' --bytes traffic --output roofline.html");
    const auto options = std::make_shared<RooflineOptions>();
    roofline::RooflineRequest& request = options->request;
    add_database(command, request.database);
    add_selector(command, request.selector);
    command.option(
        "--flops", "EXPR",
        "Floating-point operations per run: a number, or an expression over metrics and options (default: flops)",
        text_into(request.flops));
    command.option("--bytes", "EXPR",
                   "Bytes moved to and from memory per run: a number or an expression (default: bytes)",
                   text_into(request.bytes));
    command.option("--time", "EXPR", "Seconds per run: a number or an expression (default: time)",
                   text_into(request.time));
    command.option("--peak", "GFLOPS", "Use this peak performance, in GFlop/s, instead of measuring it",
                   billions_into(request.peak));
    command.option("--bandwidth", "GBS", "Use this memory bandwidth, in GB/s, instead of measuring it",
                   billions_into(request.bandwidth));
    command.option("--threads", "N", "Number of threads to measure with (default: one per core)",
                   whole_into(request.threads, 1, k_most_jobs));
    command.option("--precision", "KIND", "Measure the peak in double (default) or single precision",
                   [&request](const std::string& text) {
                       request.precision = static_cast<roofline::Precision>(parse_choice(text, {"double", "single"}));
                   });
    command.flag("--measure",
                 "Measure even if peak and bandwidth are already stored, or the results come from another machine",
                 request.measures);
    command.option("--output", "FILE", "Also write the chart as an HTML page", path_into(options->output));
    add_json(command, options->as_json);
    command.action([options, command] { return run_roofline(*options, command.given()); });
}

} // namespace lamarck::cli
