#include "cli/recommend/blend.hpp"

#include "cli/printing/output.hpp"
#include "cli/recommend/differences.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::cli {
using knowledge::Prediction;
using knowledge::Similarity;
using knowledge::Suggestion;
namespace {

constexpr std::size_t k_most_similar_named = 5;

std::string describe_prediction(const Prediction& prediction, const std::string& objective)
{
    if (prediction.has_failed) {
        return "measured, and failed";
    }
    if (const auto& share = prediction.share) {
        return fmt::format("{:.0f} % of the best performance ({:.0f} to {:.0f})", 100 * share->estimate,
                           100 * share->low, 100 * share->high);
    }
    const models::Interval& value = prediction.value.value();
    const std::string range = value.low == value.high  ? "measured"
                              : std::isinf(value.high) ? figure(value.low) + " or more"
                              : std::isinf(value.low)  ? figure(value.high) + " or less"
                                                       : figure(value.low) + " to " + figure(value.high);
    return fmt::format("{} = {} ({})", objective, figure(value.estimate), range);
}

std::string describe_similar(const Suggestion& suggestion)
{
    if (!suggestion.trust) {
        return fmt::format("not known before {} probes; nearest by aspects and data is {}",
                           knowledge::Predictor::k_fewest_to_compare, suggestion.sources.front().source.label);
    }
    std::vector<std::string> names;
    for (const Similarity& one : suggestion.sources) {
        if (one.similarity >= Suggestion::k_resembles && names.size() < k_most_similar_named) {
            names.push_back(fmt::format("{} ({:.2f})", one.source.label, *one.similarity));
        }
    }
    return names.empty() ? "no single related problem" : support::join(names, ", ");
}

void print_predictions(std::string_view title, const std::vector<Prediction>& predictions, const Suggestion& suggestion,
                       const problems::Space& space)
{
    std::vector<std::vector<std::string>> rows;
    rows.reserve(predictions.size());
    for (const Prediction& one : predictions) {
        rows.push_back(
            {describe_prediction(one, suggestion.objective),
             describe_differences(space.searched(one.configuration), space.searched(suggestion.choice.configuration))});
    }
    if (!rows.empty()) {
        print(title);
        print_table(rows, "  ");
    }
}

} // namespace

void print_explanation(const Suggestion& suggestion, const problems::Space& space)
{
    std::vector<std::vector<std::string>> facts{
        {"Expected:", describe_prediction(suggestion.choice, suggestion.objective)},
        {"From:", support::count_of(suggestion.probes, "probe") + " and " +
                      support::count_of(suggestion.sources.size(), "related problem")},
        {"Resembles:", describe_similar(suggestion)}};
    if (!suggestion.from_aspects.empty()) {
        facts.push_back({"By aspects:", suggestion.from_aspects.str()});
    }
    print_table(facts);
    print_predictions("Runners-up, with what differs:", suggestion.runners_up, suggestion, space);
    print_predictions("Asked about, with what differs:", suggestion.asked, suggestion, space);
    print(fmt::format("Ranges are {:.0f} % intervals.", 100 * Prediction::k_confidence));
    std::for_each(suggestion.notes.begin(), suggestion.notes.end(), print);
}

} // namespace lamarck::cli
