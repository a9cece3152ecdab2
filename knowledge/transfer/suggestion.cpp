#include "knowledge/transfer/suggestion.hpp"

#include "ga/strategy/operators.hpp"
#include "knowledge/transfer/value_evidence.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include <fmt/core.h>

namespace lamarck::knowledge {
using problems::Configuration;
using support::Json;
namespace {

/// The best predictions so far, of distinct configurations.
class Shortlist {
public:
    Shortlist(const Predictor& predictor, const problems::Space& space, const SuggestionOptions& options)
        : m_predictor(predictor), m_space(space), m_options(options), m_partial(space)
    {
    }

    const std::vector<Prediction>& leaders() const { return m_leaders; }

    void consider(std::vector<Configuration> candidates)
    {
        std::erase_if(candidates, [&](Configuration& candidate) {
            return !m_partial.settle(candidate, m_random) || !m_seen.insert(candidate.digest()).second;
        });
        for (Prediction& prediction : m_predictor.predict(candidates)) {
            if (!prediction.has_failed) {
                m_leaders.push_back(std::move(prediction));
            }
        }
        std::stable_sort(m_leaders.begin(), m_leaders.end(), [](const Prediction& a, const Prediction& b) {
            return a.acquisition_value > b.acquisition_value;
        });
        m_leaders.resize(std::min(m_leaders.size(), m_options.shortlist_size));
    }

    void climb()
    {
        for (int round = 0; round < m_options.climbing_rounds && !m_leaders.empty(); ++round) {
            std::vector<Configuration> mutants;
            for (int count = 0; count < m_options.mutants_per_round; ++count) {
                ga::mutate(m_space, mutants.emplace_back(m_random.pick(m_leaders).configuration), m_random);
            }
            consider(std::move(mutants));
        }
    }

private:
    const Predictor& m_predictor;
    const problems::Space& m_space;
    const SuggestionOptions& m_options;
    problems::PartialConfiguration m_partial;
    support::Random m_random{0};
    std::unordered_set<support::Digest, support::DigestHash> m_seen;
    std::vector<Prediction> m_leaders;
};

std::vector<Prediction> find_leaders(const FamilyModel& family_model, const Predictor& predictor,
                                     const SuggestionOptions& options)
{
    std::vector<Configuration> candidates = family_model.top_configurations();
    for (const ga::guided::Trial& trial : predictor.trials()) {
        candidates.push_back(trial.asked);
    }
    Shortlist shortlist(predictor, family_model.problem().space, options);
    shortlist.consider(std::move(candidates));
    // Without a result of its own, the family's model has done that already.
    if (!predictor.trials().empty()) {
        shortlist.climb();
    }
    return shortlist.leaders();
}

void add_notes(Suggestion& suggestion, const problems::Space& space, double low_trust)
{
    const std::vector<Similarity>& sources = suggestion.sources;
    if (!suggestion.choice.value) {
        suggestion.notes.push_back(fmt::format(
            "Nothing has {} for this problem yet, so the answer rests on {} alone. Test it with --probes 3.",
            suggestion.probes == 0 ? "been measured" : "worked", support::count_of(sources.size(), "related problem")));
    } else if (suggestion.trust && *suggestion.trust < low_trust) {
        suggestion.notes.emplace_back(
            "The probes disagree with the related problems, so predictions are poor. Use `lamarck "
            "tune`, which then relies on its own results.");
    }
    const auto is_short = [&](const Similarity& one) {
        return one.source.shared_parameters < space.parameters().size();
    };
    if (std::all_of(sources.begin(), sources.end(), is_short)) {
        suggestion.notes.emplace_back(
            "No related problem has varied all of the parameters. One that none has varied keeps its "
            "baseline value, or a drawn one, until probes show better.");
    }
}

Json interval_json(const std::optional<models::Interval>& interval)
{
    const auto end = [](double value) { return std::isfinite(value) ? Json(value) : Json(); };
    return interval
               ? Json::object(
                     {{"estimate", interval->estimate}, {"low", end(interval->low)}, {"high", end(interval->high)}})
               : Json();
}

Json prediction_json(const Prediction& prediction, const problems::Space& space)
{
    return Json::object({{"config", space.searched(prediction.configuration).json()},
                         {"value", interval_json(prediction.value)},
                         {"share_of_best", interval_json(prediction.share)},
                         {"measured", prediction.is_measured},
                         {"failed", prediction.has_failed}});
}

} // namespace

Json Suggestion::json(const problems::Space& space) const
{
    const auto listed = [&](const std::vector<Prediction>& predictions) {
        Json::Array list;
        for (const Prediction& prediction : predictions) {
            list.push_back(prediction_json(prediction, space));
        }
        return list;
    };
    Json::Array related;
    for (const Similarity& one : sources) {
        related.push_back(Json::object({{"problem", one.source.label},
                                        {"trials", one.source.trials},
                                        {"shared_parameters", one.source.shared_parameters},
                                        {"share", one.share},
                                        {"likeness", one.similarity},
                                        {"resembles", one.similarity.value_or(0) >= k_resembles}}));
    }
    return Json::object({{"objective", objective},
                         {"value", interval_json(choice.value)},
                         {"share_of_best", interval_json(choice.share)},
                         {"confidence", Prediction::k_confidence},
                         {"measured", choice.is_measured},
                         {"probes", probes},
                         {"trust", trust},
                         {"from_aspects", from_aspects.json()},
                         {"siblings", std::move(related)},
                         {"runners_up", listed(runners_up)},
                         {"predictions", listed(asked)},
                         {"notes", Json::array_of(notes)}});
}

std::unique_ptr<FamilyModel> require_family_model(const Evidence& evidence, const FamilyModelOptions& options)
{
    auto family_model = FamilyModel::of(evidence.problem, evidence.platform, evidence.related, options);
    if (!family_model) {
        throw TooLittleKnown(
            fmt::format("No related problem has {} working trials that vary a parameter of {}. Parameters are "
                        "matched by name. Tune or sweep a related problem first.",
                        options.sources.fewest_trials, support::in_quotes(evidence.problem.name)));
    }
    return family_model;
}

Suggestion suggest(const Evidence& evidence, std::span<const Configuration> asked, const SuggestionOptions& options)
{
    const problems::Problem& problem = evidence.problem;
    const auto family_model = require_family_model(evidence, options.model);
    const Predictor predictor(problem, *family_model, evidence.own ? &*evidence.own : nullptr, options.predictor);
    Suggestion suggestion{.asked = predictor.predict(asked),
                          .objective = problem.goal.objective.formula.text(),
                          .probes = evidence.own ? evidence.own->readings.size() : 0,
                          .trust = predictor.trust(),
                          .sources = predictor.similarities()};
    const std::vector<ga::guided::Trial>& trials = predictor.trials();
    if (trials.size() >= Predictor::k_fewest_to_compare && !suggestion.trust) {
        throw TooLittleKnown(
            fmt::format("All {} of {} have failed, so nothing can be predicted. `lamarck check --try` shows why.",
                        support::count_of(suggestion.probes, "trial"), support::in_quotes(problem.name)));
    }
    std::vector<Prediction> leaders = find_leaders(*family_model, predictor, options);
    if (leaders.empty()) {
        throw TooLittleKnown(
            "All that did well for the related problems has failed for this problem. Use `lamarck tune`.");
    }
    suggestion.choice = leaders.front();
    suggestion.runners_up.assign(leaders.begin() + 1, leaders.end());
    for (const ValueEvidence& one :
         trials.empty() ? evidence_for_values(*family_model, evidence.related) : std::vector<ValueEvidence>()) {
        if (one.aspect && !one.aspect->empty()) {
            suggestion.from_aspects.set(one.name, one.value);
        }
    }
    add_notes(suggestion, problem.space, options.low_trust);
    return suggestion;
}

} // namespace lamarck::knowledge
