#include "search/compare/compare.hpp"
#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/output.hpp"
#include "cli/printing/race_result.hpp"
#include "cli/process/context.hpp"
#include "search/status/best_result.hpp"

#include <algorithm>

namespace lamarck::cli {
using search::Comparison;
using support::Json;
namespace {

struct CompareOptions {
    search::CompareRequest request;
    bool as_json = false;
};

std::vector<std::string> row_of(const Comparison& comparison, std::size_t index)
{
    const results::RaceResult& race = comparison.race;
    const results::RaceResult::Candidate& candidate = race.candidates[index];
    const std::string& label = comparison.candidates[index].label;
    if (candidate.has_failed) {
        return {label, describe_failure(comparison.candidates[index].last)};
    }
    return {label, describe(candidate, comparison.problem.goal),
            index == race.reference ? "the reference"
            : candidate.speedup     ? describe(*candidate.speedup)
                                    : "",
            index == race.winner ? "best"
            : candidate.is_tied  ? "tied with the best"
                                 : ""};
}

void print_comparison(const Comparison& comparison)
{
    std::vector<std::vector<std::string>> rows;
    rows.reserve(comparison.candidates.size());
    for (std::size_t index = 0; index < comparison.candidates.size(); ++index) {
        rows.push_back(row_of(comparison, index));
    }
    print_table(rows);
    if (const std::string gain = describe_gain(comparison.race); !gain.empty()) {
        print("Speed-up over " + comparison.candidates.front().label + ": " + gain);
    }
}

Json comparison_json(const Comparison& comparison)
{
    Json json = search::race_json(comparison.race, comparison.problem.goal);
    Json::Array& listed = *json.find("entrants")->as<Json::Array>();
    for (std::size_t index = 0; index < listed.size(); ++index) {
        const Comparison::Candidate& candidate = comparison.candidates[index];
        listed[index].erase("trial");
        listed[index].set("label", candidate.label);
        listed[index].set("config", comparison.problem.space.searched(candidate.configuration).json());
        listed[index].set("status", name_of(candidate.last.status));
        listed[index].set("message", candidate.last.message);
    }
    return json;
}

int run_compare(const CompareOptions& options)
{
    const Comparison comparison = search::compare(options.request, silent_context());
    if (options.as_json) {
        print_json(comparison_json(comparison));
    } else {
        print_comparison(comparison);
    }
    const auto& candidates = comparison.race.candidates;
    return std::any_of(candidates.begin(), candidates.end(), [](const auto& one) { return one.has_failed; }) ? 1 : 0;
}

} // namespace

void add_compare(const Command& root)
{
    const Command command = root.subcommand("compare", "Compare configurations by running them in turn several times",
                                            "lamarck compare problem.json baseline best opt=3,tile=64");
    const auto options = std::make_shared<CompareOptions>();
    search::CompareRequest& request = options->request;
    command.argument("PROBLEM", "The problem file", path_into(request.problem));
    add_variant(command, request.variant);
    command.arguments(
        "CONFIG",
        "A configuration: baseline, best, trial:N, NAME=VALUE,... (changes to the baseline), a JSON object or a JSON "
        "file. The others are compared with the first; a single one is compared with the baseline",
        [&request](const std::string& text) { request.configurations.push_back(text); });
    command.option("--rounds", "N", "Runs per configuration (default: 8, and more if the result is unclear)",
                   whole_into(request.rounds, problems::Protocol::k_fewest_rounds, problems::Protocol::k_most_rounds));
    add_seed(command, request.plan.settings.seed);
    add_database(command, request.database);
    add_work_dir(command, request.work_dir);
    add_cache_size(command, request.plan.cache_bytes);
    add_no_slurm(command, options->request.plan.nodes.is_off);
    add_json(command, options->as_json);
    command.action([options] { return run_compare(*options); });
}

} // namespace lamarck::cli
