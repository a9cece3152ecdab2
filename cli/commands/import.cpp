#include "results/import.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "service/standing.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::cli {
using support::count_of;
using support::Json;
namespace {

struct ImportOptions {
    std::filesystem::path file;
    std::filesystem::path database;
    std::string problem;
    bool as_json = false;
};

int run_import(const ImportOptions& options)
{
    const results::ImportReport report = results::import_table(options.database, options.file, options.problem);
    const std::size_t trials = results::total_of(report.tally);
    if (options.as_json) {
        print_json(Json::object({{"problem", report.problem},
                                 {"rows", report.rows},
                                 {"trials", trials},
                                 {"statuses", service::tally_json(report.tally)},
                                 {"known_rows", report.known_rows},
                                 {"revision", number_of(report.revision)},
                                 {"ignored_columns", Json::array_of(report.ignored_columns)}}));
    } else if (report.known_rows == report.rows) {
        print(fmt::format("{} was imported for {} before; nothing was added.", options.file.string(), report.problem));
    } else {
        print(fmt::format("Imported {}, giving {} of {} ({}).", count_of(report.rows - report.known_rows, "row"),
                          count_of(trials, "new trial"), report.problem, describe(report.tally)));
    }
    if (report.caution) {
        remark(*report.caution);
    }
    if (report.is_apart) {
        remark(fmt::format("Note: they are kept apart from what was tuned here, and --revision {} selects them.",
                           number_of(report.revision)));
    }
    if (!report.ignored_columns.empty()) {
        remark("Note: columns without numbers were left out: " + support::join(report.ignored_columns, ", "));
    }
    return 0;
}

} // namespace

void add_import(const Command& root)
{
    const Command command = root.subcommand("import", "Store results that were measured elsewhere",
                                            "lamarck import measured.csv --problem problem.json --db results.db");
    const auto options = std::make_shared<ImportOptions>();
    command.argument("FILE", "A CSV table: a column for each parameter, status, and the metrics",
                     path_into(options->file));
    add_database(command, options->database);
    command.option("--problem", "PROBLEM", "The problem file, or the name of a problem that the database holds",
                   text_into(options->problem));
    add_json(command, options->as_json);
    command.action([options] { return run_import(*options); });
}

} // namespace lamarck::cli
