#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/best_result.hpp"
#include "cli/printing/output.hpp"
#include "cli/printing/progress_printer.hpp"
#include "cli/printing/recipe.hpp"
#include "cli/process/context.hpp"
#include "cli/recommend/blend.hpp"
#include "cli/recommend/published.hpp"
#include "knowledge/recommend/blend.hpp"
#include "knowledge/recommend/family_databases.hpp"
#include "knowledge/recommend/published.hpp"
#include "problems/file/problem_file.hpp"
#include "search/campaign/probes.hpp"
#include "search/executors/execution_target.hpp"
#include "search/setup/dry_run.hpp"

namespace lamarck::cli {
using support::Json;
namespace {

constexpr std::int64_t k_most_probes = 100'000;

enum class RecommendModel : std::uint8_t { blend, published };
const std::vector<std::string> k_recommend_models{"blend", "published"};

struct RecommendOptions {
    search::SearchRequest request;
    std::optional<RecommendModel> model;
    PublishedOptions published;
    std::vector<std::string> asked;
    bool as_json = false;

    RecommendModel chosen_model() const
    {
        return model.value_or(published.are_given() ? RecommendModel::published : RecommendModel::blend);
    }
};

std::unique_ptr<knowledge::Recommender> make_recommender(const RecommendOptions& options,
                                                         const problems::Problem& problem)
{
    if (options.chosen_model() == RecommendModel::published) {
        if (!options.asked.empty()) {
            throw support::InputError("--predict: the published model gives no intervals; leave out its options");
        }
        return std::make_unique<knowledge::PublishedRecommender>(options.published.chosen_method());
    }
    if (options.published.are_given()) {
        throw support::InputError("--model blend takes none of the published model's options; leave out either");
    }
    std::vector<problems::Configuration> asked;
    for (const std::string& settings : options.asked) {
        const bool is_baseline = settings == "baseline" && problem.baseline;
        asked.push_back(is_baseline ? *problem.baseline : search::choose_configuration(problem, {settings}));
    }
    return std::make_unique<knowledge::BlendRecommender>(std::move(asked));
}

void print_recommendation(const knowledge::Recommendation& recommendation, const problems::Problem& problem)
{
    print("Recommended for " + problem.name + ":");
    std::vector<std::vector<std::string>> rows;
    for (const auto& [name, value] : problem.space.searched(recommendation.configuration)) {
        rows.push_back({name, value.str()});
    }
    print_table(rows, "  ");
    std::visit([&](const auto& explanation) { print_explanation(explanation, problem.space); },
               recommendation.explanation);
}

Json recommendation_json(const knowledge::Recommendation& recommendation, const evaluator::ResolvedProblem& resolved,
                         RecommendModel model)
{
    const problems::Space& space = resolved.problem.space;
    Json json = Json::object({{"config", space.searched(recommendation.configuration).json()},
                              {"options", space.options(recommendation.configuration).json()},
                              {"problem", resolved.problem.name},
                              {"platform", resolved.provenance.platform},
                              {"model", k_recommend_models[static_cast<std::size_t>(model)]}});
    const Json explanation = std::visit([&](const auto& one) { return one.json(space); }, recommendation.explanation);
    for (const auto& [key, value] : *explanation.as<Json::Object>()) {
        json.set(key, value);
    }
    return json;
}

/// Returns the exit status if the probes were broken off, and has then said why.
std::optional<int> measure_probes(const RecommendOptions& options, const evaluator::ResolvedProblem& resolved,
                                  const knowledge::Recommender& recommender)
{
    if (options.request.plan.budget.value_or(0) == 0) {
        return std::nullopt;
    }
    std::optional<search::SearchSummary> summary;
    {
        ProgressPrinter printer(ProgressPrinter::Detail::all);
        summary = search::probe(resolved, options.request, recommender, context_for(printer));
    }
    if (!summary || results::is_complete(summary->stop_reason)) {
        return std::nullopt;
    }
    return report_with_recipe(options.request.database, *summary, options.as_json);
}

int answer_recommend(const RecommendOptions& options)
{
    const search::SearchRequest& search = options.request;
    evaluator::ResolvedProblem resolved = evaluator::resolve(problems::load_definition(search.problem, search.variant));
    // Probes are stored under the platform of the place where they run.
    if (search.plan.budget.value_or(0) > 0) {
        search::choose_target(resolved, {search.plan.nodes, search.work_dir}, silent_context());
    }
    const auto recommender = make_recommender(options, resolved.problem);
    if (const auto status = measure_probes(options, resolved, *recommender)) {
        return *status;
    }
    const knowledge::FamilyDatabases databases(resolved, search.database, search.plan.knowledge);
    if (options.published.shows_base) {
        const auto composition =
            knowledge::PublishedRecommender(options.published.chosen_method()).compose(databases.evidence());
        options.as_json ? print_json(composition.json()) : print_composition(composition);
        return 0;
    }
    const knowledge::Recommendation recommendation = recommender->recommend(databases.evidence());
    options.as_json ? print_json(recommendation_json(recommendation, resolved, options.chosen_model()))
                    : print_recommendation(recommendation, resolved.problem);
    return 0;
}

int run_recommend(const RecommendOptions& options)
{
    try {
        return answer_recommend(options);
    } catch (const knowledge::TooLittleKnown& lack) {
        if (options.as_json) {
            print_json(Json::object({{"config", {}}, {"missing", lack.what()}}));
        }
        throw;
    }
}

} // namespace

void add_recommend(const Command& root)
{
    const Command command =
        root.subcommand("recommend", "Recommend a configuration from the results of related problems",
                        "lamarck recommend new.json --db base.db --probes 3");
    const auto options = std::make_shared<RecommendOptions>();
    search::SearchRequest& search = options->request;
    command.argument("PROBLEM", "The problem file", path_into(search.problem));
    add_variant(command, search.variant);
    add_database(command, search.database);
    add_knowledge_files(command, search.plan);
    command.option("--probes", "N", "First measure and store this many more configurations of the problem (default: 0)",
                   whole_into(search.plan.budget, 0, k_most_probes));
    command.options(
        "--predict", "CONFIG",
        "Also predict the result of this configuration: baseline, NAME=VALUE,..., a JSON object or a JSON file",
        [options](const std::string& text) { options->asked.push_back(text); });
    add_seed(command, search.plan.settings.seed);
    command.option("--jobs", "J", "Number of probes to run at once (default: 1, or one per Slurm slot)",
                   jobs_into(search.plan));
    add_node_use(command, search.plan.nodes);
    add_work_dir(command, search.work_dir);
    add_cache_size(command, search.plan.cache_bytes);
    command.option(
        "--model", "NAME",
        "blend (default) chooses its probes and gives intervals; published uses random probes and matrix factorisation",
        choice_into(options->model, k_recommend_models));
    add_published_options(command, options->published);
    add_json(command, options->as_json);
    command.action([options] { return run_recommend(*options); });
}

} // namespace lamarck::cli
