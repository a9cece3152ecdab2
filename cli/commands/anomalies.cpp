#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/output.hpp"
#include "results/output_guard/guard.hpp"
#include "results/storage/signature.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tools/anomalies/json.hpp"
#include "tools/anomalies/page.hpp"
#include "tools/anomalies/tables.hpp"
#include "tools/anomalies/traces/read.hpp"
#include "tools/anomalies/traces/runs.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace lamarck::cli {
namespace {

namespace anomalies = tools::anomalies;
namespace traces = anomalies::traces;

constexpr std::size_t k_most_anomaly_rows = 16;

struct AnomaliesOptions {
    std::filesystem::path trace;
    std::filesystem::path database;
    results::Selector selector;
    std::string metric = "time";
    traces::ReadOptions reading;
    problems::AnomalyRule rule;
    std::filesystem::path page;
    std::size_t worst = 5;
    bool as_json = false;

    const std::filesystem::path& input() const { return trace.empty() ? database : trace; }
};

Setter column_into(std::map<traces::Role, std::string>& target)
{
    return [&target](const std::string& text) {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos) {
            throw support::InputError("give a role and a heading, like type=Kernel");
        }
        target[static_cast<traces::Role>(parse_choice(text.substr(0, equals), traces::role_names()))] =
            text.substr(equals + 1);
    };
}

traces::Trace read_input(const AnomaliesOptions& options, const std::vector<Command::Given>& given)
{
    const bool is_database = options.trace.empty() || results::is_database(options.trace);
    const std::vector<std::string> misplaced =
        is_database
            ? std::vector<std::string>{"--work", "--column"}
            : std::vector<std::string>{"--db", "--problem", "--variant", "--platform", "--revision", "--metric"};
    for (const Command::Given& option : given) {
        if (std::find(misplaced.begin(), misplaced.end(), option.name) != misplaced.end()) {
            throw support::InputError(fmt::format("{} does not apply to {}, which is a {}; leave it out", option.name,
                                                  options.input().string(), is_database ? "database" : "trace"));
        }
    }
    if (!is_database) {
        return traces::read_trace(options.trace, options.reading);
    }
    const results::Snapshot snapshot(options.input());
    return traces::stored_runs(snapshot.reader(), results::select(snapshot.reader(), options.selector), options.metric);
}

void print_wrapped(std::string_view text, const std::string& indent = "")
{
    constexpr std::size_t k_line_length = 110;
    std::string line;
    for (const std::string& word : support::split_words(text)) {
        if (line.size() + word.size() > k_line_length && !line.empty() && word != "%" && !word.starts_with("%)")) {
            print(indent + std::exchange(line, ""));
        }
        line += (line.empty() ? "" : " ") + word;
    }
    if (!line.empty()) {
        print(indent + line);
    }
}

void print_anomaly_report(const anomalies::AnomalyReport& report, std::size_t worst)
{
    print(summary_line(report) + ".");
    print_wrapped(describe_method(report));
    if (report.causes.empty()) {
        print("\n" + no_cause_message(report));
    }
    for (const anomalies::Finding& one : all_findings(report)) {
        print("\n" + one.headline);
        print_wrapped(one.evidence, "  ");
        print_wrapped("Try: " + one.advice, "  ");
    }
    for (anomalies::Table& table : tables_of(report, k_most_anomaly_rows, worst)) {
        for (std::string& heading : table.headings) {
            heading.erase(0, heading.starts_with('>') ? 1 : 0);
        }
        table.rows.insert(table.rows.begin(), table.headings);
        print("\n" + table.title);
        print_table(table.rows, "  ");
        print_wrapped(table.note, "  ");
    }
}

int run_anomalies(const AnomaliesOptions& options, const std::vector<Command::Given>& given)
{
    results::CommandInputs inputs{.databases = {options.database}};
    inputs.add(options.trace);
    results::guard_output_in_folder({"--html", options.page, results::OutputKind::page}, inputs);
    const anomalies::AnomalyReport report(read_input(options, given), {options.rule, !options.reading.work.empty()});
    for (const std::string& warning : report.trace.warnings) {
        remark("Warning: " + warning);
    }
    if (!options.page.empty()) {
        support::write_atomically(options.page, page_of(report, options.worst));
    }
    if (options.as_json) {
        print_json(json_of(report, options.worst));
    } else {
        print_anomaly_report(report, options.worst);
        print(options.page.empty() ? "\nFor charts, add --html FILE." : "\nWrote " + options.page.string() + ".");
    }
    return 0;
}

} // namespace

void add_anomalies(const Command& root)
{
    const Command command =
        root.subcommand("anomalies", "Find unusually slow tasks in a trace, or slow runs in a search, and their causes",
                        "lamarck anomalies paje.trace --html anomalies.html");
    const auto options = std::make_shared<AnomaliesOptions>();
    command.optional_argument("TRACE",
                              "A Paje, pj_dump, StarVZ, Chrome JSON or CSV trace, which may be gzipped (default: check "
                              "the runs in the database)",
                              path_into(options->trace));
    command.option(
        "--rule", "RULE",
        "The outlier rule: tukey (default), published, far, hampel, sigma, or a threshold like 'q3 + 2 * iqr'",
        [options](const std::string& text) {
            options->rule = {text, "the rule"};
        });
    command.option("--work", "COLUMN",
                   "Correct for task size by regression on this column, such as GFlop; auto picks a column",
                   text_into(options->reading.work));
    command.options("--column", "ROLE=NAME",
                    "Say which CSV column has a role; the roles are " + support::join(traces::role_names(), ", "),
                    column_into(options->reading.columns));
    command.option("--html", "FILE", "Also write an HTML page with a space-time chart and histograms",
                   path_into(options->page));
    command.option("--top", "N", "List the N anomalies that cost the most time (default: 5)",
                   whole_into(options->worst, 0, traces::k_max_tasks));
    add_database(command, options->database);
    add_selector(command, options->selector);
    command.option("--metric", "NAME", "The metric to check in the database's runs (default: time)",
                   text_into(options->metric));
    add_json(command, options->as_json);
    command.action([options, command] { return run_anomalies(*options, command.given()); });
}

} // namespace lamarck::cli
