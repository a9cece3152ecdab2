#include "cli/parsing/options.hpp"

#include "problems/file/variants.hpp"
#include "search/study/warm_start.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <limits>
#include <random>

#include <fmt/core.h>

namespace lamarck::cli {
using search::SearchRequest;
namespace fs = std::filesystem;
namespace {

constexpr std::uint64_t k_default_seeds = 1'000'000;
constexpr std::int64_t k_largest_ga_setting = 10'000;

void add_strategy(const Command& command, ga::Settings& settings)
{
    const auto with_default = [](std::string_view help, const auto& value) {
        return fmt::format("{} (default: {})", help, value);
    };
    const auto choices = [&](const std::vector<std::string>& names, auto value) {
        return with_default(support::join(names, ", "), names[static_cast<std::size_t>(value)]);
    };
    add_seed(command, settings.seed);
    command.option("--strategy", "NAME", "The search strategy: " + choices(ga::strategy_names(), settings.strategy),
                   choice_into(settings.strategy, ga::strategy_names()));
    command.option("--populations", "P",
                   with_default("Number of populations; they share their results", settings.populations),
                   whole_into(settings.populations, 1, 1000));
    command.option("--topology", "NAME",
                   "Which populations exchange individuals: " + choices(ga::topology_names(), settings.topology),
                   choice_into(settings.topology, ga::topology_names()));
    command.option("--migration-interval", "G",
                   with_default("Generations between migrations", settings.migration_interval),
                   whole_into(settings.migration_interval, 1, k_largest_ga_setting));
    command.option("--population-size", "N",
                   with_default("Number of individuals in each population", settings.population_size),
                   whole_into(settings.population_size, 2, k_largest_ga_setting));
    command.option(
        "--generations", "G",
        with_default("With --strategy classic, generations before a population restarts", settings.generations),
        whole_into(settings.generations, 1, k_largest_ga_setting));
}

} // namespace

std::int64_t parse_whole(const std::string& text, std::int64_t least, std::int64_t most)
{
    const auto number = support::parse_integer(text);
    if (!number || *number < least || *number > most) {
        throw support::InputError(fmt::format("give a whole number from {} to {}", least, most));
    }
    return *number;
}

double parse_seconds(const std::string& text)
{
    const auto seconds = support::parse_duration(text);
    if (!seconds || *seconds <= 0) {
        throw support::InputError("give a time like 90s, 30m, 1h30m or 08:00:00");
    }
    return *seconds;
}

std::size_t parse_choice(const std::string& text, const std::vector<std::string>& names)
{
    const auto found = std::find(names.begin(), names.end(), support::to_lower(text));
    if (found == names.end()) {
        throw support::InputError(support::suggest(text, names));
    }
    return found - names.begin();
}

Setter text_into(std::string& target)
{
    return [&target](const std::string& text) { target = text; };
}

Setter path_into(fs::path& target)
{
    return [&target](const std::string& text) {
        if (text.empty()) {
            throw support::InputError("give a path");
        }
        target = text;
    };
}

Setter texts_into(std::vector<std::string>& target)
{
    return [&target](const std::string& text) { target.push_back(text); };
}

Setter paths_into(std::vector<fs::path>& target)
{
    return [&target](const std::string& text) { path_into(target.emplace_back())(text); };
}

void add_database(const Command& command, fs::path& target)
{
    target = "lamarck.db";
    command.option("--db", "FILE", "The results database (default: lamarck.db)", path_into(target));
}

void add_work_dir(const Command& command, fs::path& target)
{
    target = "lamarck-work";
    command.option("--work-dir", "DIR", "The folder in which evaluations build and run (default: lamarck-work)",
                   path_into(target));
}

void add_cache_size(const Command& command, std::uint64_t& target)
{
    const std::string help =
        "Disk space for the build cache; 0 turns it off (default: " + support::format_bytes(target) + ")";
    command.option("--cache-size", "SIZE", help, [&target](const std::string& text) {
        const auto bytes = support::parse_bytes(text);
        if (!bytes || *bytes > std::numeric_limits<std::int64_t>::max()) {
            throw support::InputError("give a size like 500M or 20G");
        }
        target = *bytes;
    });
}

void add_seed(const Command& command, std::uint64_t& target)
{
    target = std::random_device()() % k_default_seeds;
    command.option("--seed", "S", "Random seed; give one to make the run repeatable (default: random)",
                   whole_into(target, 0, std::numeric_limits<std::int64_t>::max()));
}

void add_no_slurm(const Command& command, bool& target)
{
    command.flag("--no-slurm", "Inside a Slurm allocation, run on this machine instead of the allocated nodes", target);
}

void add_node_use(const Command& command, results::NodeUse& target)
{
    add_no_slurm(command, target.is_off);
    command.option("--runs-per-node", "K",
                   "Split each Slurm node's cores into this many slots, for one timed run each (default: 1)",
                   whole_into(target.runs_per_node, 1, k_most_jobs));
    command.flag("--spare-node", "Run no evaluations on the Slurm node where lamarck itself runs",
                 target.spares_own_node);
}

Setter jobs_into(results::Plan& target)
{
    return [&target](const std::string& text) {
        target.jobs = parse_whole(text, 1, k_most_jobs);
        target.nodes.raises_jobs = false;
    };
}

void add_json(const Command& command, bool& target)
{
    command.flag("--json", "Print the result as one JSON object", target);
}

void add_variant(const Command& command, problems::Aspects& target)
{
    command.option("--variant", "NAME=VALUE,...",
                   "The variant of a family that is meant, such as dimension=3D,size=4096",
                   [&target](const std::string& text) { target = problems::parse_aspects(text); });
}

void add_selector(const Command& command, results::Selector& target)
{
    command.option("--problem", "NAME", "The problem's name or file, if the database holds several problems",
                   text_into(target.problem));
    add_variant(command, target.variant);
    command.option("--platform", "TEXT",
                   "Use the results of the platform whose name contains this text (default: the one used last)",
                   text_into(target.platform));
    command.option("--revision", "N",
                   "Use the results from before a change of commands or inputs; lamarck status shows the numbers",
                   whole_into(target.revision, 1, k_most_trials));
}

void add_knowledge_files(const Command& command, results::Plan& target)
{
    command.options(
        "--knowledge", "FILE", "Another database to learn from; it is not changed",
        [&target](const std::string& text) { target.knowledge.push_back(search::checked_knowledge(text)); });
}

void add_limits(const Command& command, std::optional<std::size_t>& budget, std::optional<double>& seconds)
{
    command.option("--budget", "N", "Stop after this many evaluations in total", whole_into(budget, 1, k_most_trials));
    command.option("--time", "TIME", "Stop after this much time in total, such as 30m or 8h",
                   [&seconds](const std::string& text) { seconds = parse_seconds(text); });
}

void add_search(const Command& command, SearchRequest& target)
{
    add_database(command, target.database);
    add_limits(command, target.plan.budget, target.plan.seconds);
    command.option("--jobs", "J", "Number of evaluations to run at once (default: 1, or one per Slurm slot)",
                   jobs_into(target.plan));
    add_strategy(command, target.plan.settings);
    add_fixed_files(command, target);
    add_knowledge_files(command, target.plan);
    command.flag("--no-inherit", "Do not use the results of other problems of the same family",
                 target.plan.starts_cold);
}

void add_fixed_files(const Command& command, SearchRequest& target)
{
    command.options("--fix", "FILE", "Fix the parameters that this JSON or .knowledge file sets, and search the rest",
                    paths_into(target.fix_files));
    command.options("--start-from", "FILE",
                    "Start from the values in this JSON or .knowledge file, but search all parameters",
                    paths_into(target.start_files));
}

void add_search_settings(const Command& command, results::Plan& target)
{
    add_limits(command, target.budget, target.seconds);
    add_strategy(command, target.settings);
}

SearchRequest with_default_budget(SearchRequest request, std::size_t budget)
{
    if (!request.plan.budget && !request.plan.seconds && !request.plan.cost_budget) {
        request.plan.budget = budget;
    }
    return request;
}

} // namespace lamarck::cli
