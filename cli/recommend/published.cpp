#include "cli/recommend/published.hpp"

#include "cli/parsing/options.hpp"
#include "cli/printing/output.hpp"
#include "cli/recommend/differences.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::cli {
namespace published = knowledge::published;
namespace {

constexpr std::int64_t k_most_factors = 100;

Setter terms_into(models::Training::PerTerm& target)
{
    return [&target](const std::string& text) {
        const std::vector<std::string> words = support::split_words(support::replace_all(text, ",", " "));
        for (std::size_t term = 0; term < target.size(); ++term) {
            const auto number = words.size() == target.size() ? support::parse_real(words[term]) : std::nullopt;
            if (!number || !(*number >= 0 && *number <= 1)) {
                throw support::InputError("give four numbers from 0 to 1, like 0.002,0.001,0.005,0.005");
            }
            target[term] = *number;
        }
    };
}

std::string terms_text(const models::Training::PerTerm& terms)
{
    return fmt::format("{},{},{},{}", terms[0], terms[1], terms[2], terms[3]);
}

std::string describe_base(const std::vector<published::Advice::RelatedProfile>& base)
{
    std::size_t ratings = 0;
    std::size_t partial = 0;
    for (const published::Advice::RelatedProfile& profile : base) {
        ratings += profile.ratings;
        partial += profile.is_partial ? 1 : 0;
    }
    return fmt::format("{} ratings of {}{}", support::with_separators(ratings),
                       support::count_of(base.size(), "related problem"),
                       partial > 0 ? fmt::format(", {} of them measured only in part", partial) : "");
}

} // namespace

published::Method PublishedOptions::chosen_method() const
{
    published::Method chosen = method;
    chosen.uses_feedback = !drops_feedback;
    return chosen;
}

bool PublishedOptions::are_given() const
{
    return shows_base || chosen_method() != published::Method();
}

void add_published_options(const Command& command, PublishedOptions& target)
{
    published::Method& method = target.method;
    models::Training& training = method.training;
    command.option("--rating", "EXPRESSION",
                   "Published model: an expression over metrics and options to maximize (default: from the objective)",
                   [&method](const std::string& text) {
                       if (support::trim(text).empty()) {
                           throw support::InputError("give an expression like '1 / (time * power)'");
                       }
                       method.rating.expression = text;
                   });
    command.option(
        "--scale", "NAME",
        "Published model: what gets the rating 10; common (the average; default), baseline, or none for no scaling",
        choice_into(method.rating.scale, published::scale_names()));
    command.option("--factors", "K",
                   fmt::format("Published model: number of latent factors (default: {})", training.factors),
                   whole_into(training.factors, 0, k_most_factors));
    command.option("--rates", "P,Q,BP,BC",
                   "Published model: learning rates (default: " + terms_text(training.rates) + ")",
                   terms_into(training.rates));
    command.option("--penalties", "P,Q,BP,BC",
                   "Published model: regularisation penalties (default: " + terms_text(training.penalties) + ")",
                   terms_into(training.penalties));
    command.flag("--grid-search",
                 "Published model: choose factors, rates and penalties by how well they predict related problems",
                 method.searches_grid);
    command.flag("--no-feedback", "Published model: leave out related problems that have few results",
                 target.drops_feedback);
    command.flag("--compose", "Published model: leave out related problems that a very similar one can replace",
                 method.is_composed);
    command.flag("--show-base",
                 "Published model: show the problems' factors, correlations and neighbours instead of recommending",
                 target.shows_base);
}

void print_explanation(const published::Advice& advice, const problems::Space& space)
{
    const published::Candidate& choice = advice.choice;
    const std::string value = advice.value ? fmt::format(", {} = {}", advice.rated, figure(*advice.value)) : "";
    std::vector<std::vector<std::string>> facts{
        {choice.measured ? "Measured:" : "Predicted:", "rating " + figure(choice.rating()) + value},
        {"From:", support::count_of(advice.probes, "probe") + ", and " + describe_base(advice.base)},
        {"Fit:", fmt::format("error {} on those ratings", figure(advice.error))}};
    if (const auto& grid = advice.grid) {
        facts.push_back({"Grid search:", fmt::format("error on hidden ratings from {} to {} in {} fits, with",
                                                     figure(grid->first_error), figure(grid->error), grid->fits)});
        facts.push_back({"", fmt::format("--factors {} --rates {} --penalties {}", advice.training.factors,
                                         terms_text(advice.training.rates), terms_text(advice.training.penalties))});
    }
    print_table(facts);
    print("The best by prediction:");
    std::vector<std::vector<std::string>> rows{{"predicted", "measured", "differs in"}};
    for (const published::Candidate& leader : advice.leaders) {
        rows.push_back(
            {figure(leader.predicted), leader.measured ? figure(*leader.measured) : "-",
             describe_differences(space.searched(leader.configuration), space.searched(choice.configuration))});
    }
    print_table(rows, "  ");
    std::for_each(advice.notes.begin(), advice.notes.end(), print);
}

} // namespace lamarck::cli
