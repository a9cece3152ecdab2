#pragma once

#include "cli/parsing/parser.hpp"
#include "results/selection.hpp"
#include "search/campaign/tune.hpp"

/// Options that several commands share. Targets must live until the action has run.
namespace lamarck::cli {

constexpr std::size_t k_default_budget = 100;
constexpr std::int64_t k_most_trials = 1'000'000'000;
constexpr std::int64_t k_most_jobs = 4096;

/// These throw InputError, as a Setter does.
std::int64_t parse_whole(const std::string& text, std::int64_t least, std::int64_t most);
double parse_seconds(const std::string& text);
std::size_t parse_choice(const std::string& text, const std::vector<std::string>& names);

Setter text_into(std::string& target);
Setter texts_into(std::vector<std::string>& target);
Setter path_into(std::filesystem::path& target);
Setter paths_into(std::vector<std::filesystem::path>& target);

template <typename Target>
Setter whole_into(Target& target, std::int64_t least, std::int64_t most)
{
    return [&target, least, most](const std::string& text) { target = parse_whole(text, least, most); };
}

/// `names` are in the order of the enumeration.
template <typename Enumeration>
Setter choice_into(Enumeration& target, const std::vector<std::string>& names)
{
    return Choice{names, [&target, names](const std::string& text) {
                      target = static_cast<Enumeration>(parse_choice(text, names));
                  }};
}

template <typename Enumeration>
Setter choice_into(std::optional<Enumeration>& target, const std::vector<std::string>& names)
{
    return Choice{names, [&target, names](const std::string& text) { choice_into(target.emplace(), names)(text); }};
}

void add_database(const Command& command, std::filesystem::path& target);
void add_work_dir(const Command& command, std::filesystem::path& target);
void add_cache_size(const Command& command, std::uint64_t& target);
void add_seed(const Command& command, std::uint64_t& target);
void add_no_slurm(const Command& command, bool& target);
void add_node_use(const Command& command, results::NodeUse& target);

/// Sets the number of jobs, and keeps a Slurm allocation from raising it.
Setter jobs_into(results::Plan& target);

void add_json(const Command& command, bool& target);
void add_variant(const Command& command, problems::Aspects& target);
void add_selector(const Command& command, results::Selector& target);
void add_knowledge_files(const Command& command, results::Plan& target);
void add_limits(const Command& command, std::optional<std::size_t>& budget, std::optional<double>& seconds);

/// The database, the budget and the strategy's settings.
void add_search(const Command& command, search::SearchRequest& target);

/// --fix and --start-from alone.
void add_fixed_files(const Command& command, search::SearchRequest& target);

/// The budget and the strategy's settings alone.
void add_search_settings(const Command& command, results::Plan& target);

/// Gives a budget to a request with no limit at all.
search::SearchRequest with_default_budget(search::SearchRequest request, std::size_t budget = k_default_budget);

} // namespace lamarck::cli
