#include "knowledge/published/advice.hpp"

#include "knowledge/published/composition.hpp"
#include "knowledge/published/training.hpp"
#include "support/random.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::knowledge::published {
using support::Json;
namespace {

KnowledgeBase base_for(const Evidence& evidence, const Method& method)
{
    KnowledgeBase base = gather_base(evidence, method.rating, method.uses_feedback, method.options);
    if (method.is_composed) {
        for (const Composition::Entry& entry : compose(base).entries) {
            std::erase_if(base.related, [&](const Profile& one) { return one.label == entry.label && !entry.is_kept; });
        }
    }
    return base;
}

/// Throws unless the problem's results can be related to the base, where it has any.
std::size_t count_probes(const KnowledgeBase& base, const std::vector<std::size_t>& raters)
{
    std::size_t working = 0;
    std::size_t shared = 0;
    for (const Profile::Cell& cell : base.own.cells) {
        working += cell.has_worked ? 1 : 0;
        shared += cell.has_worked && raters[cell.column] > 0 ? 1 : 0;
    }
    if (working > 0 && shared == 0) {
        throw TooLittleKnown(
            fmt::format("No related problem has measured any configuration that worked for {}, so the published "
                        "model cannot compare them. Measure some that they have with --probes 3, or "
                        "take `lamarck best`.",
                        base.own.label));
    }
    return shared;
}

/// A problem of which nothing is known is predicted as the average of the related problems.
double predict_own(const models::Factorisation& model, const KnowledgeBase& base, std::size_t probes,
                   std::size_t column)
{
    const std::size_t own = base.related.size();
    if (probes > 0) {
        return model.predict(own, column);
    }
    double sum = 0;
    for (std::size_t row = 0; row < own; ++row) {
        sum += model.predict(row, column);
    }
    return sum / static_cast<double>(own);
}

std::vector<Candidate> candidates_of(const models::Factorisation& model, const KnowledgeBase& base, std::size_t probes)
{
    const std::vector<std::size_t> raters = base.raters();
    std::vector<const Profile::Cell*> own(base.columns.size());
    for (const Profile::Cell& cell : base.own.cells) {
        own[cell.column] = &cell;
    }
    std::vector<Candidate> candidates;
    for (std::size_t column = 0; column < own.size(); ++column) {
        const Profile::Cell* cell = own[column];
        if (cell != nullptr ? cell->has_worked : raters[column] > 0) {
            candidates.push_back({base.columns[column], predict_own(model, base, probes, column),
                                  cell != nullptr ? std::optional(cell->rating) : std::nullopt, raters[column]});
        }
    }
    if (candidates.empty()) {
        throw TooLittleKnown(fmt::format(
            "All that worked for a related problem has failed for {}. Search with `lamarck tune`.", base.own.label));
    }
    return candidates;
}

void add_caveats(Advice& advice, const KnowledgeBase& base)
{
    if (advice.probes == 0) {
        advice.notes.push_back(fmt::format(
            "{}, so this is only what suits the average related problem. Measure with --probes 3.",
            base.own.cells.empty() ? "The problem has not been measured" : "All trials of the problem have failed"));
    }
    if (!advice.choice.measured && advice.choice.raters == 1) {
        advice.notes.emplace_back(
            "Only one related problem has measured this configuration. `lamarck sweep --sample N` gives "
            "related problems configurations in common.");
    }
}

Json candidate_json(const Candidate& candidate, const problems::Space& space)
{
    return Json::object({{"config", space.searched(candidate.configuration).json()},
                         {"predicted", candidate.predicted},
                         {"measured", candidate.measured},
                         {"siblings", candidate.raters}});
}

} // namespace

Json Advice::json(const problems::Space& space) const
{
    Json::Array candidates;
    for (const Candidate& candidate : leaders) {
        candidates.push_back(candidate_json(candidate, space));
    }
    Json::Array related;
    for (const RelatedProfile& one : base) {
        related.push_back(
            Json::object({{"problem", one.label}, {"ratings", one.ratings}, {"partial", one.is_partial}}));
    }
    const Json search =
        grid ? Json::object({{"fits", grid->fits}, {"error", grid->error}, {"first_error", grid->first_error}})
             : Json();
    return Json::object({{"measured", choice.measured.has_value()},
                         {"rating", choice.rating()},
                         {"rated", rated},
                         {"value", value},
                         {"probes", probes},
                         {"candidates", std::move(candidates)},
                         {"base", std::move(related)},
                         {"training", Json::object({{"factors", training.factors},
                                                    {"rates", Json::array_of(training.rates)},
                                                    {"penalties", Json::array_of(training.penalties)},
                                                    {"error", error},
                                                    {"grid", search}})},
                         {"notes", Json::array_of(notes)}});
}

Advice advise(const Evidence& evidence, const Method& method)
{
    const KnowledgeBase base = base_for(evidence, method);
    Advice advice{.probes = count_probes(base, base.raters()), .training = method.training, .notes = base.notes};
    if (method.searches_grid) {
        advice.grid = search_training(base, method.training);
        advice.training = advice.grid->training;
    }
    const models::Ratings ratings = ratings_of(base);
    const models::Factorisation model(ratings, advice.training);
    advice.error = model.error_on(ratings.known);

    std::vector<Candidate> candidates = candidates_of(model, base, advice.probes);
    advice.choice = *std::max_element(candidates.begin(), candidates.end(),
                                      [](const Candidate& a, const Candidate& b) { return a.rating() < b.rating(); });
    advice.leaders.resize(std::min(base.options.candidates_shown, candidates.size()));
    std::partial_sort_copy(candidates.begin(), candidates.end(), advice.leaders.begin(), advice.leaders.end(),
                           [](const Candidate& a, const Candidate& b) { return a.predicted > b.predicted; });

    const std::string& expression = method.rating.expression;
    advice.rated = expression.empty() ? evidence.problem.goal.objective.formula.text() : expression;
    advice.value = advice.probes > 0 ? base.own.transform.value_of(advice.choice.rating()) : std::nullopt;
    for (const Profile& profile : base.related) {
        advice.base.push_back({profile.label, profile.cells.size(), profile.is_partial});
    }
    add_caveats(advice, base);
    return advice;
}

std::vector<problems::Configuration> draw_probes(const Evidence& evidence, const Method& method, std::size_t count,
                                                 std::uint64_t seed)
{
    const auto& baseline = evidence.problem.baseline;
    if (method.rating.scale == Scale::baseline && !baseline) {
        throw support::InputError(fmt::format(R"({}: has no "baseline" to scale by; add one, or use --scale common)",
                                              evidence.problem.definition.file.string()));
    }
    const KnowledgeBase base = base_for(evidence, method);
    std::vector<std::size_t> raters = base.raters();
    bool lacks_baseline = baseline.has_value();
    for (const Profile::Cell& cell : base.own.cells) {
        raters[cell.column] = 0;
        lacks_baseline = lacks_baseline && !(cell.has_worked && base.columns[cell.column] == baseline);
    }
    std::vector<std::size_t> open;
    for (std::size_t column = 0; column < raters.size(); ++column) {
        if (raters[column] > 0 && base.columns[column] != baseline) {
            open.push_back(column);
        }
    }
    // Problems that are probed with the same seed should not all get the same probes.
    support::Random(seed, support::digest_of(evidence.problem.name).low).shuffle(open);
    // What only one related problem has measured says nothing about which of them this one resembles.
    std::stable_partition(open.begin(), open.end(), [&](std::size_t column) { return raters[column] > 1; });
    std::vector<problems::Configuration> probes;
    if (lacks_baseline) {
        probes.push_back(*baseline);
    }
    for (auto column = open.begin(); column != open.end() && probes.size() < count; ++column) {
        probes.push_back(base.columns[*column]);
    }
    return probes;
}

} // namespace lamarck::knowledge::published
