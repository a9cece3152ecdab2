#include "search/study/warm_start.hpp"

#include "knowledge/transfer/predictor.hpp"
#include "problems/file/proxies.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::search {
namespace fs = std::filesystem;
using knowledge::FamilyModel;
using knowledge::RelatedProblem;
namespace {

constexpr std::size_t k_most_sources_named = 6;

void add_knowledge_file(knowledge::FamilyLoader& loader, const fs::path& file, Listener& listener)
{
    try {
        if (!loader.add_related(loader.open(file), {.labels_with_file = true})) {
            listener.on_note(fmt::format(R"({} has no working trial of the family {}; related problems need the same )"
                                         R"("family".)",
                                         file.string(), support::in_quotes(loader.family().name)));
        }
    } catch (const support::InputError& error) {
        // The file was readable when the search began. A long search should not end because it is gone.
        listener.on_note(fmt::format("Going on without inheriting from {}.", error.what()));
    }
}

std::string describe_sources(const FamilyModel& family_model, const problems::Space& space)
{
    const std::vector<knowledge::Source>& sources = family_model.sources().all();
    std::vector<std::string> phrases;
    for (const auto& one : std::span(sources).first(std::min(sources.size(), k_most_sources_named))) {
        const std::size_t all = space.parameters().size();
        phrases.push_back(fmt::format(
            "{} ({}{})", one.label, support::count_of(one.trials, "trial"),
            one.shared_parameters < all ? fmt::format(", {} of {} parameters", one.shared_parameters, all) : ""));
    }
    if (sources.size() > phrases.size()) {
        phrases.push_back(fmt::format("and {} more", sources.size() - phrases.size()));
    }
    return support::join(phrases, ", ");
}

} // namespace

fs::path checked_knowledge(const fs::path& file)
{
    if (std::error_code ignored; !fs::is_regular_file(file, ignored)) {
        throw support::InputError("no such database; give one that sweep, tune or import wrote");
    }
    const results::Snapshot readable(file);
    return fs::absolute(file);
}

std::unique_ptr<FamilyModel> load_family_model(const results::Reader& reader, const results::Search& search,
                                               const problems::Problem& problem, Listener& listener)
{
    const results::Plan& plan = search.plan;
    if (plan.starts_cold || plan.settings.strategy != ga::StrategyKind::guided) {
        if (!plan.knowledge.empty() && !plan.settings.sweep) {
            listener.on_note("--knowledge has no effect with --no-inherit, or with another strategy than guided.");
        }
        return nullptr;
    }
    knowledge::FamilyLoader loader(problem.family);
    // Searches that began later are left out, so that a resumed search takes the same course.
    loader.add_related(reader, {.excluded = search.revision,
                                .last_search = search.key,
                                .problem = std::string(problems::problem_of_proxy(problem.name).value_or(problem.name)),
                                .keeps_copies = true});
    for (const fs::path& file : plan.knowledge) {
        if (std::error_code ignored; !fs::equivalent(file, reader.file(), ignored)) {
            add_knowledge_file(loader, file, listener);
        }
    }
    const std::vector<RelatedProblem>& related = loader.family().related;
    auto family_model = FamilyModel::of(problem, reader.revision(search.revision).provenance.platform, related);
    if (plan.is_turn()) {
        // The search is not yet past its proxies, and says what it inherits once it is.
        return family_model;
    }
    if (family_model) {
        listener.on_note(fmt::format("Inheriting from {}.{}", describe_sources(*family_model, problem.space),
                                     plan.only_probes ? "" : " --no-inherit turns that off."));
    } else if (std::any_of(related.begin(), related.end(),
                           [](const RelatedProblem& one) { return !one.readings.empty(); })) {
        listener.on_note(fmt::format("Nothing is inherited: no other problem of the family has {} working trials that "
                                     "vary one of these parameters.",
                                     knowledge::SourceOptions().fewest_trials));
    }
    return family_model;
}

std::optional<std::string> review_family_model(const results::Reader& reader, const results::Search& search,
                                               const problems::Problem& problem, const FamilyModel& family_model)
{
    const RelatedProblem own = knowledge::load_revision(reader, search.revision);
    const knowledge::Predictor predictor(problem, family_model, &own);
    const auto trust = predictor.trust();
    if (!trust) {
        return std::nullopt;
    }
    const knowledge::Similarity nearest = predictor.similarities().front();
    // Even related problems that explain nothing keep some trust, so the threshold is well above a half.
    constexpr double k_proven_trust = 0.9;
    const bool is_confirmed = *trust >= k_proven_trust && nearest.similarity > 0;
    return fmt::format("The results {} what was inherited. The most alike is {}, with a similarity of {:.2f}.",
                       is_confirmed ? "agree with" : "do not agree with", nearest.source.label,
                       nearest.similarity.value());
}

} // namespace lamarck::search
