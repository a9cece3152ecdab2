#include "report/report.hpp"
#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/parsing/units.hpp"
#include "cli/printing/output.hpp"
#include "results/output_guard/guard.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::cli {
namespace {

struct ReportOptions {
    std::filesystem::path database;
    results::Selector selector;
    std::filesystem::path output = "report.html";
    bool names_output = false;
    problems::Units units;
    bool as_json = false;
};

void require_report_target(const ReportOptions& options)
{
    if (options.output != "-") {
        results::guard_output_in_folder({"--output", options.output, results::OutputKind::page, !options.names_output},
                                        {.databases = {options.database}});
    }
    if (options.output == "-" && options.as_json) {
        throw support::InputError("--output - and --json both want the standard output; name a file");
    }
}

void remark_on_unused_units(const problems::Units& units, const report::Report& report)
{
    const std::vector<std::string> known(report.quantities.begin(), report.quantities.end());
    for (const auto& [name, unit] : units) {
        if (!known.empty() && !report.quantities.contains(name)) {
            remark(fmt::format("Warning: --unit: {} is no metric or objective of this report; {}",
                               support::in_quotes(name), support::suggest(name, known)));
        }
    }
}

int run_report(const ReportOptions& options)
{
    require_report_target(options);
    const report::Report report =
        report::write_report(results::Snapshot(options.database).reader(), options.selector, options.units);
    remark_on_unused_units(options.units, report);
    if (options.output == "-") {
        print_raw(report.html);
        return 0;
    }
    support::write_atomically(options.output, report.html);
    std::vector<std::string> names;
    names.reserve(report.problems.size());
    for (const results::Revision& revision : report.problems) {
        names.push_back(revision.name);
    }
    if (options.as_json) {
        print_json(support::Json::object({{"output", options.output.native()},
                                          {"bytes", report.html.size()},
                                          {"problems", support::Json::array_of(names)},
                                          {"trials", report.trials},
                                          {"diagnoses", report.diagnoses}}));
    } else {
        const std::string diagnoses =
            report.diagnoses == 1 ? "1 diagnosis" : fmt::format("{} diagnoses", report.diagnoses);
        const std::string trials =
            fmt::format("{} of {}", support::count_of(report.trials, "trial"),
                        names.size() == 1 ? names.front() : support::count_of(names.size(), "problem"));
        print(fmt::format("Wrote {}: {}.", options.output.string(),
                          names.empty()           ? diagnoses
                          : report.diagnoses == 0 ? trials
                                                  : diagnoses + ", and " + trials));
    }
    return 0;
}

} // namespace

void add_report(const Command& root)
{
    const Command command =
        root.subcommand("report", "Write an HTML report with the best configuration and charts, for one problem or all",
                        "lamarck report --db results.db --output report.html");
    const auto options = std::make_shared<ReportOptions>();
    add_database(command, options->database);
    add_selector(command, options->selector);
    command.option("--output", "FILE", "The file to write, or - for standard output (default: report.html)",
                   [options](const std::string& text) {
                       path_into(options->output)(text);
                       options->names_output = true;
                   });
    add_units(command, options->units);
    add_json(command, options->as_json);
    command.action([options] { return run_report(*options); });
}

} // namespace lamarck::cli
