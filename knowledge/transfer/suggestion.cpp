#include "knowledge/transfer/suggestion.hpp"

#include "ga/strategy/operators.hpp"
#include "knowledge/aspects/generation.hpp"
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

/// The best predictions so far, of distinct configurations that have the given values.
class Shortlist {
public:
    Shortlist(const Predictor& predictor, const problems::Space& space, const problems::Assignment& given,
              const SuggestionOptions& options)
        : m_predictor(predictor), m_space(space), m_given(given), m_options(options), m_partial(space)
    {
    }

    const std::vector<Prediction>& leaders() const { return m_leaders; }

    void consider(std::vector<Configuration> candidates)
    {
        std::erase_if(candidates, [&](Configuration& candidate) {
            return !conform(candidate) || !m_seen.insert(candidate.digest()).second;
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
    bool conform(Configuration& candidate)
    {
        if (!m_partial.settle(candidate, m_random)) {
            return false;
        }
        const problems::Assignment values = m_given.empty() ? m_given : m_space.searched(candidate);
        if (std::any_of(m_given.begin(), m_given.end(),
                        [&](const auto& one) { return values.get(one.first) != one.second; })) {
            problems::Assignment changed = values;
            changed.set_all(m_given);
            const auto conforming = m_space.match(changed).configuration;
            candidate = conforming.value_or(candidate);
            return conforming.has_value();
        }
        return true;
    }

    const Predictor& m_predictor;
    const problems::Space& m_space;
    const problems::Assignment& m_given;
    const SuggestionOptions& m_options;
    problems::PartialConfiguration m_partial;
    support::Random m_random{0};
    std::unordered_set<support::Digest, support::DigestHash> m_seen;
    std::vector<Prediction> m_leaders;
};

std::vector<Prediction> find_leaders(const Evidence& evidence, const FamilyPrior& family_prior,
                                     const Predictor& predictor, const problems::Assignment& given,
                                     const SuggestionOptions& options)
{
    std::vector<Configuration> candidates = family_prior.top_configurations();
    for (const ga::guided::Trial& trial : predictor.trials()) {
        candidates.push_back(trial.asked);
    }
    // One candidate at least can take the given values.
    support::Random random(0);
    candidates.push_back(problems::complete(evidence.problem.space, given, evidence.problem.baseline, random));
    Shortlist shortlist(predictor, evidence.problem.space, given, options);
    shortlist.consider(std::move(candidates));
    shortlist.climb();
    return shortlist.leaders();
}

/// Takes the values that the aspects are sure of, unless they are predicted to be clearly worse. That happens where
/// this problem's constraints make one such value exclude a larger gain.
void apply_aspects(const Evidence& evidence, const FamilyPrior& family_prior, const Predictor& predictor,
                   const SuggestionOptions& options, Suggestion& suggestion, std::vector<Prediction>& leaders)
{
    GeneratedKnowledge generated =
        generate_knowledge(evidence.problem, evidence.platform, evidence.related, options.aspects);
    if (generated.related.size() < 2) {
        suggestion.notes.emplace_back(
            "Fewer than two related problems have enough results to rank assignments by aspect.");
        return;
    }
    const problems::Assignment values = generated.values(k_last_relevant_rank);
    suggestion.notes = std::move(generated.gaps);
    std::vector<Prediction> conforming = find_leaders(evidence, family_prior, predictor, values, options);
    if (!conforming.empty() && (leaders.empty() || conforming.front().acquisition_value + options.aspect_tolerance >=
                                                       leaders.front().acquisition_value)) {
        suggestion.from_aspects = values;
        leaders = std::move(conforming);
    } else {
        suggestion.notes.push_back(
            fmt::format("The aspects call for {}, which is predicted to be clearly worse here.", values.str()));
    }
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

std::unique_ptr<FamilyPrior> require_family_prior(const Evidence& evidence, const FamilyPriorOptions& options)
{
    auto family_prior = FamilyPrior::of(evidence.problem, evidence.platform, evidence.related, options);
    if (!family_prior) {
        throw TooLittleKnown(
            fmt::format("No related problem has {} working trials that vary a parameter of {}. Parameters are "
                        "matched by name. Tune or sweep a related problem first.",
                        options.fewest_trials, support::in_quotes(evidence.problem.name)));
    }
    return family_prior;
}

Suggestion suggest(const Evidence& evidence, std::span<const Configuration> asked, const SuggestionOptions& options)
{
    const problems::Problem& problem = evidence.problem;
    const auto family_prior = require_family_prior(evidence, options.prior);
    const Predictor predictor(problem, *family_prior, evidence.own ? &*evidence.own : nullptr, options.predictor);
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
    std::vector<Prediction> leaders = find_leaders(evidence, *family_prior, predictor, {}, options);
    if (trials.empty()) {
        apply_aspects(evidence, *family_prior, predictor, options, suggestion, leaders);
    }
    if (leaders.empty()) {
        throw TooLittleKnown(
            "All that did well for the related problems has failed for this problem. Use `lamarck tune`.");
    }
    suggestion.choice = leaders.front();
    suggestion.runners_up.assign(leaders.begin() + 1, leaders.end());
    add_notes(suggestion, problem.space, options.low_trust);
    return suggestion;
}

} // namespace lamarck::knowledge
