#include "results/merge/merge.hpp"
#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/output.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::cli {
using support::count_of;
using support::Json;
namespace {

struct MergeOptions {
    std::vector<std::filesystem::path> sources;
    std::filesystem::path database;
    bool as_json = false;
};

std::string describe_merged(const results::MergeReport::Gain& gain)
{
    if (gain.searches + gain.evaluations == 0) {
        return "nothing new";
    }
    return fmt::format("{} new {}, {}, {}{}", gain.searches, gain.searches == 1 ? "search" : "searches",
                       count_of(gain.trials, "trial"), count_of(gain.evaluations, "evaluation"),
                       gain.known_trials == 0 ? "" : "; " + count_of(gain.known_trials, "trial") + " known before");
}

int run_merge(const MergeOptions& options)
{
    const results::MergeReport report = results::merge(options.database, options.sources);
    if (report.caution) {
        remark(*report.caution);
    }
    Json::Array list;
    for (const results::MergeReport::Gain& gain : report.gains) {
        if (!options.as_json) {
            print(fmt::format("{}: {}.", gain.source.string(), describe_merged(gain)));
        }
        list.push_back(Json::object({{"source", gain.source.native()},
                                     {"searches", gain.searches},
                                     {"trials", gain.trials},
                                     {"evaluations", gain.evaluations},
                                     {"known_trials", gain.known_trials}}));
    }
    if (options.as_json) {
        print_json(Json::object({{"database", options.database.native()}, {"sources", std::move(list)}}));
    } else {
        print("See them all with: lamarck status --db " + support::shell_quote(options.database.native()));
    }
    return 0;
}

} // namespace

void add_merge(const Command& root)
{
    const Command command = root.subcommand("merge", "Add the results of other databases to the one given with --db",
                                            "lamarck merge cluster.db laptop.db --db all.db");
    const auto options = std::make_shared<MergeOptions>();
    command.arguments("SOURCE", "The databases to copy results from; they are not changed",
                      [options](const std::string& text) { path_into(options->sources.emplace_back())(text); });
    add_database(command, options->database);
    add_json(command, options->as_json);
    command.action([options] { return run_merge(*options); });
}

} // namespace lamarck::cli
