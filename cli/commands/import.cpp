#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/output.hpp"
#include "cli/printing/parameters.hpp"
#include "problems/file/variants.hpp"
#include "results/exchange/import_file.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::cli {
using support::count_of;
namespace {

struct ImportOptions {
    results::ImportFileRequest request;
    bool as_json = false;
};

void print_inference(const results::Destination& destination)
{
    const problems::Problem& problem = destination.problem;
    print(fmt::format("Inferred the problem {}, with {}:", problem.name,
                      count_of(problem.space.parameters().size(), "parameter")));
    print_parameters(problem.space);
    std::vector<std::string> metrics;
    for (const support::JsonField& unit : support::JsonField(problem.definition.document).members_of("units")) {
        metrics.push_back(fmt::format("{} ({})", unit.key(), unit.text().empty() ? "unit unknown" : unit.text()));
    }
    const auto in_words = [](const problems::Objective& objective) {
        return (objective.cost_of(1) > 0 ? "minimize " : "maximize ") + objective.formula.text();
    };
    const std::string reason = destination.reason.value_or("");
    print_table({{"Metrics:", support::join(metrics, ", ")},
                 {"Objective:", in_words(problem.goal.objective) +
                                    (problem.goal.second ? " and " + in_words(*problem.goal.second) : "") +
                                    (reason.empty() ? "" : ", " + reason)},
                 {"Left out:", destination.ignored.empty() ? "nothing" : support::join(destination.ignored, ", ")},
                 {"Family:", problem.family},
                 {"Platform:", problems::outside_provenance(problem).platform}});
    print("To overrule this, import it again with --parameters, --minimize, --unit or others of `lamarck import "
          "--help`.");
}

void print_import(const results::ImportReport& report, const std::filesystem::path& file)
{
    const results::Destination& destination = report.destination;
    const std::string& name = destination.problem.name;
    if (destination.reason) {
        print_inference(destination);
    }
    if (report.known_rows == report.rows) {
        print(fmt::format("{} was imported for {} before; nothing was added{}.", file.string(), name,
                          report.is_relabelled ? " but the new labels" : ""));
    } else {
        const std::size_t trials = results::total_of(report.tally);
        print(fmt::format(
            "Imported {}, giving {} of {}{}.{}", count_of(report.rows - report.known_rows, "row"),
            count_of(trials, "new trial"), name, trials > 0 ? " (" + describe(report.tally) + ")" : "",
            report.known_rows > 0 ? fmt::format(" The other {} had been imported before.", report.known_rows) : ""));
    }
}

void remark_on_import(const results::ImportReport& report)
{
    if (!report.unstored_metrics.empty()) {
        remark(
            fmt::format("Note: these rows are stored without {}. To have that too, import with another --name or --db.",
                        support::join(report.unstored_metrics, ", ")));
    }
    if (report.outside_rows > 0) {
        remark(fmt::format("Note: left out {} that the problem does not allow.", count_of(report.outside_rows, "row")));
    }
    if (report.caution) {
        remark(*report.caution);
    }
    if (report.is_apart) {
        remark(fmt::format("Note: they are kept apart from what was tuned here, and --revision {} selects them.",
                           number_of(report.revision)));
    }
    if (report.repeated_rows > 0) {
        remark(fmt::format("Note: earlier trials got {} from it.", count_of(report.repeated_rows, "further sample")));
    }
    if (!report.destination.ignored.empty() && !report.destination.reason) {
        remark("Note: these columns were left out: " + support::join(report.destination.ignored, ", "));
    }
}

int run_import(const ImportOptions& options)
{
    const results::ImportedFile imported = results::import_file(options.request);
    const std::string written = support::shell_quote(imported.problem_file.native());
    if (options.as_json) {
        print_json(imported.json());
    } else if (imported.space) {
        const problems::Problem& problem = imported.space->problem;
        print(fmt::format("{} has {} and {}:", problem.name, count_of(problem.space.parameters().size(), "parameter"),
                          count_of(problem.space.constraints().size(), "constraint")));
        print_parameters(problem.space);
        print(fmt::format("Configurations: {0}\nWrote {1}. Add stages to it for `lamarck tune`, or go on with:\n"
                          "  lamarck ask-tell {1}\n  lamarck import RESULTS --problem {1}",
                          imported.space->size.describe(), written));
    } else if (imported.report) {
        print_import(*imported.report, options.request.file);
        if (!imported.problem_file.empty()) {
            print(fmt::format("Wrote the problem to {}.", written));
        }
    } else {
        print(options.request.file.string() + " holds no results yet; nothing was added.");
    }
    for (const std::string& note : imported.notes) {
        remark("Note: " + note);
    }
    if (imported.report) {
        remark_on_import(*imported.report);
    }
    return 0;
}

Setter names_into(std::vector<std::string>& names)
{
    return [&names](const std::string& text) {
        const std::string lines = support::replace_all(text, ",", "\n");
        for (const std::string_view name : support::split_lines(lines)) {
            names.emplace_back(support::trim(name));
        }
    };
}

void add_import_hints(const Command& command, results::ImportHints& hints)
{
    using problems::Direction;
    const auto objective_into = [&hints](Direction direction) {
        return [&hints, direction](const std::string& text) { hints.objectives.push_back({direction, text}); };
    };
    const auto pairs_into = [](auto& target) {
        return [&target](const std::string& text) {
            for (const auto& [name, value] : problems::parse_aspects(text)) {
                target[name] = value;
            }
        };
    };
    command.options("--parameters", "NAME,...", "The columns that are parameters; list all of them",
                    names_into(hints.parameters));
    command.options("--metrics", "NAME,...", "Columns to treat as metrics", names_into(hints.metrics));
    command.options("--ignore", "NAME,...", "Columns to leave out", names_into(hints.ignored));
    command.options("--minimize", "METRIC", "Minimize this column or formula", objective_into(Direction::minimize));
    command.options("--maximize", "METRIC", "Maximize this column or formula", objective_into(Direction::maximize));
    command.options("--unit", "METRIC=UNIT,...", "The unit of a metric, as in time=ms", pairs_into(hints.units));
    command.option("--name", "NAME", "The problem's name (default: the name of the kernel, or of the file)",
                   text_into(hints.name));
    command.option("--family", "NAME", "The problem's family; a search learns from other problems of its family",
                   text_into(hints.family));
    command.options("--aspects", "NAME=VALUE,...",
                    "How the problem differs from others of its family, such as dimension=3D",
                    pairs_into(hints.aspects));
    command.option("--platform", "TEXT",
                   "The machine that the results come from (default: the one that the file names, otherwise unknown)",
                   [&hints](const std::string& text) { text_into(hints.aspects["platform"])(text); });
}

/// Options are read in the order of their definition, but the objective that was typed first decides what is best.
void order_as_typed(std::vector<results::NamedObjective>& objectives, const std::vector<Command::Given>& given)
{
    const auto first = std::find_if(given.begin(), given.end(), [](const Command::Given& one) {
        return one.name == "--minimize" || one.name == "--maximize";
    });
    if (first != given.end() && first->name == "--maximize") {
        std::stable_partition(objectives.begin(), objectives.end(), [](const results::NamedObjective& objective) {
            return objective.direction == problems::Direction::maximize;
        });
    }
}

} // namespace

void add_import(const Command& root)
{
    const Command command = root.subcommand(
        "import", "Import results from a table or another tool's file, or a search space from a T1 file",
        "lamarck import measured.csv --db results.db\n"
        "  lamarck import convolution.T4.json.gz --problem convolution.T1.json");
    const auto options = std::make_shared<ImportOptions>();
    results::ImportFileRequest& request = options->request;
    command.argument("FILE", "The file to import; its format is detected, and it may be gzipped",
                     path_into(request.file));
    add_database(command, request.database);
    command.option("--problem", "PROBLEM",
                   "The problem that the results belong to: a problem file, a T1 file or a stored problem's name "
                   "(default: inferred from the results)",
                   text_into(request.import.problem));
    add_variant(command, request.import.variant);
    add_import_hints(command, request.import.hints);
    command.flag("--skip-outside", "Leave out the rows that the problem does not allow, instead of refusing the file",
                 request.import.skips_outside);
    command.option("--output", "FILE",
                   "Write the inferred problem to this file (default for a T1 file: NAME.problem.json)",
                   path_into(request.output));
    command.flag("--force", "Overwrite the --output file if it exists", request.overwrites);
    add_json(command, options->as_json);
    command.action([options, command] {
        results::ImportHints& hints = options->request.import.hints;
        order_as_typed(hints.objectives, command.given());
        hints.command += " " + support::shell_quote(options->request.file.native());
        for (const Command::Given& given : command.given()) {
            hints.command += " " + given.name + (given.value ? " " + support::shell_quote(*given.value) : "");
        }
        return run_import(*options);
    });
}

} // namespace lamarck::cli
