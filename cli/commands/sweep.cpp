#include "search/campaign/sweep.hpp"
#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/progress_printer.hpp"
#include "cli/printing/recipe.hpp"
#include "cli/process/context.hpp"
#include "ga/sweep/sweep_order.hpp"

#include <limits>

namespace lamarck::cli {
namespace {

struct SweepOptions {
    search::SearchRequest request;
    std::optional<std::size_t> sample;
    bool as_json = false;
};

search::SearchSummary run_sweep(const SweepOptions& options)
{
    ProgressPrinter printer(ProgressPrinter::Detail::all);
    return search::sweep(options.request, options.sample, context_for(printer));
}

} // namespace

void add_sweep(const Command& root)
{
    const Command command = root.subcommand("sweep", "Measure every configuration, or a random sample of them",
                                            "lamarck sweep problem.json --db base.db --sample 200");
    const auto options = std::make_shared<SweepOptions>();
    search::SearchRequest& request = options->request;
    results::Plan& plan = request.plan;
    command.argument("PROBLEM", "The problem file", path_into(request.problem));
    add_variant(command, request.variant);
    add_database(command, request.database);
    command.option("--sample", "N", "Measure only this many configurations, plus the baseline (default: all)",
                   whole_into(options->sample, 1, ga::k_longest_sweep));
    command.option("--seed", "S", "Random seed for the sample; use the same one for related problems (default: 1)",
                   whole_into(plan.settings.seed, 0, std::numeric_limits<std::int64_t>::max()));
    add_limits(command, plan.budget, plan.seconds);
    command.option("--jobs", "J", "Number of evaluations to run at once (default: 1, or one per Slurm slot)",
                   jobs_into(plan));
    add_node_use(command, plan.nodes);
    add_work_dir(command, request.work_dir);
    add_cache_size(command, plan.cache_bytes);
    command.flag("--retry-failed", "Retry configurations that failed earlier, for example during an outage",
                 plan.retries_failures);
    add_json(command, options->as_json);
    command.action(
        [options] { return report_with_recipe(options->request.database, run_sweep(*options), options->as_json); });
}

} // namespace lamarck::cli
