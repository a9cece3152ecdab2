#include "cli/campaign/run.hpp"
#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "problems/file/variants.hpp"

namespace lamarck::cli {
namespace {

struct TuneOptions {
    search::CampaignRequest request;
    RunOptions run_options;
};

int run_tune(const TuneOptions& options)
{
    search::CampaignRequest request = options.request;
    if (!request.until) {
        request.search = with_default_budget(request.search, k_default_budget * request.definitions().size());
    }
    RunOptions run_options = options.run_options;
    run_options.inputs = inputs_of(request);
    return run_and_report(request.search.database, run_options,
                          [&](search::SearchContext context) { return search::run_campaign(request, context); });
}

} // namespace

void add_tune_options(const Command& command, search::CampaignRequest& target)
{
    search::SearchRequest& search = target.search;
    command.options("--variant", "NAME=VALUE,...", "Tune only the variants that have these values (default: all)",
                    [&target](const std::string& text) { target.variants.push_back(problems::parse_aspects(text)); });
    add_search(command, search);
    add_deadline(command, target.until);
    add_work_dir(command, search.work_dir);
    add_cache_size(command, search.plan.cache_bytes);
    command.flag("--retry-failed", "Retry configurations that failed earlier, for example during an outage",
                 search.plan.retries_failures);
    add_node_use(command, search.plan.nodes);
}

void add_tune(const Command& root)
{
    const Command command = root.subcommand(
        "tune", "Search for the best configuration (100 evaluations per problem unless you give a limit)",
        "lamarck tune problem.json --db results.db --time 8h --populations 4 --jobs 8\n"
        "  lamarck tune 2d.json 3d.json --db results.db --until 07:00 --detach");
    const auto options = std::make_shared<TuneOptions>();
    command.arguments(
        "PROBLEM", "One or more problem files; they are tuned in turn and share the limits",
        [options](const std::string& text) { path_into(options->request.problems.emplace_back())(text); });
    add_tune_options(command, options->request);
    add_run_options(command, options->run_options);
    command.action([options] { return run_tune(*options); });
}

} // namespace lamarck::cli
