#include "cli/parsing/options.hpp"

#include "search/study/warm_start.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <limits>
#include <random>

#include <fmt/core.h>

namespace lamarck::cli {
namespace fs = std::filesystem;
namespace {

constexpr std::uint64_t k_default_seeds = 1'000'000;
constexpr std::int64_t k_most_members = 10'000;

void add_strategy(const Command& command, ga::Settings& settings)
{
    const auto with_default = [](std::string_view help, const auto& value) {
        return fmt::format("{} (default: {})", help, value);
    };
    const auto choices = [&](const std::vector<std::string>& names, auto value) {
        return with_default(support::join(names, ", "), names[static_cast<std::size_t>(value)]);
    };
    add_seed(command, settings.seed);
    command.option("--strategy", "NAME", choices(ga::strategy_names(), settings.strategy),
                   choice_into(settings.strategy, ga::strategy_names()));
    command.option("--populations", "P", with_default("Populations, which share one cache", settings.populations),
                   whole_into(settings.populations, 1, 1000));
    command.option("--topology", "NAME", "Where migrants go: " + choices(ga::topology_names(), settings.topology),
                   choice_into(settings.topology, ga::topology_names()));
    command.option("--migration-interval", "G",
                   with_default("Generations between migrations", settings.migration_interval),
                   whole_into(settings.migration_interval, 1, k_most_members));
    command.option("--population-size", "N", with_default("Individuals in a population", settings.population_size),
                   whole_into(settings.population_size, 2, k_most_members));
    command.option("--generations", "G",
                   with_default("Generations before a classic population starts afresh", settings.generations),
                   whole_into(settings.generations, 1, k_most_members));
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
    command.option("--db", "FILE", "The database of results (default: lamarck.db)", path_into(target));
}

void add_work_dir(const Command& command, fs::path& target)
{
    target = "lamarck-work";
    command.option("--work-dir", "DIR", "Where evaluations get their folders (default: lamarck-work)",
                   path_into(target));
}

void add_cache_size(const Command& command, std::uint64_t& target)
{
    const std::string help = "Room for builds to reuse; 0 for none (default: " + support::format_bytes(target) + ")";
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
    command.option("--seed", "S", "Makes the choices repeatable (default: drawn)",
                   whole_into(target, 0, std::numeric_limits<std::int64_t>::max()));
}

void add_no_slurm(const Command& command, bool& target)
{
    command.flag("--no-slurm", "Inside a Slurm allocation, run here and not on its nodes", target);
}

void add_node_use(const Command& command, results::NodeUse& target)
{
    add_no_slurm(command, target.is_off);
    command.option("--runs-per-node", "K", "Share each Slurm node's cores among this many timed runs (default: 1)",
                   whole_into(target.runs_per_node, 1, k_most_jobs));
    command.flag("--spare-node", "Evaluate nothing on the Slurm node where lamarck itself runs",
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

void add_selector(const Command& command, results::Selector& target)
{
    command.option("--problem", "NAME", "Which problem, where the database holds several; its file will do",
                   text_into(target.problem));
    command.option("--platform", "TEXT", "Any part of a platform's name (default: the one used last)",
                   text_into(target.platform));
    command.option("--revision", "N", "Results of earlier commands or inputs, by the number that status shows",
                   whole_into(target.revision, 1, k_most_trials));
}

void add_knowledge_files(const Command& command, results::Plan& target)
{
    command.options(
        "--knowledge", "FILE", "Another database to learn from; it is only read",
        [&target](const std::string& text) { target.knowledge.push_back(search::checked_knowledge(text)); });
}

void add_limits(const Command& command, std::optional<std::size_t>& budget, std::optional<double>& seconds)
{
    command.option("--budget", "N", "End after this many evaluations in all", whole_into(budget, 1, k_most_trials));
    command.option("--time", "TIME", "End after this time in all, such as 30m or 8h",
                   [&seconds](const std::string& text) { seconds = parse_seconds(text); });
}

void add_search(const Command& command, search::SearchRequest& target)
{
    add_database(command, target.database);
    add_limits(command, target.plan.budget, target.plan.seconds);
    command.option("--jobs", "J", "Evaluations in flight (default: 1, or one for each Slurm slot)",
                   jobs_into(target.plan));
    add_strategy(command, target.plan.settings);
    add_fixed_files(command, target);
    add_knowledge_files(command, target.plan);
    command.flag("--no-inherit", "Learn nothing from the other problems of the family", target.plan.starts_cold);
}

void add_fixed_files(const Command& command, search::SearchRequest& target)
{
    command.options("--fix", "FILE", "Keep the values of a JSON or .knowledge file, and search the rest",
                    paths_into(target.fix_files));
    command.options("--start-from", "FILE",
                    "Seed the populations with the values of such a file, and search everything",
                    paths_into(target.start_files));
}

void add_search_settings(const Command& command, results::Plan& target)
{
    add_limits(command, target.budget, target.seconds);
    add_strategy(command, target.settings);
}

search::SearchRequest with_default_budget(search::SearchRequest request, std::size_t budget)
{
    if (!request.plan.budget && !request.plan.seconds) {
        request.plan.budget = budget;
    }
    return request;
}

} // namespace lamarck::cli
