#include "search/study/warm_start.hpp"

#include "knowledge/transfer/predictor.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::search {
namespace fs = std::filesystem;
using knowledge::FamilyPrior;
using knowledge::RelatedProblem;
namespace {

constexpr std::size_t k_most_sources_named = 6;

void add_related_problems(const fs::path& file, const std::string& family, std::vector<RelatedProblem>& members,
                          Listener& listener)
{
    try {
        const results::Snapshot other(file);
        std::vector<RelatedProblem> found = knowledge::related_problems(other.reader(), family);
        if (found.empty()) {
            listener.on_note(fmt::format(R"({} has no working trial of the family {}; related problems need the same )"
                                         R"("family".)",
                                         file.string(), support::in_quotes(family)));
        }
        for (RelatedProblem& member : found) {
            if (std::none_of(members.begin(), members.end(),
                             [&](const RelatedProblem& one) { return is_copy_of(member, one); })) {
                member.label += " from " + file.filename().string();
                members.push_back(std::move(member));
            }
        }
    } catch (const support::InputError& error) {
        // It was there when the search began. Its loss is no reason to lose the night.
        listener.on_note(fmt::format("Going on without inheriting from {}.", error.what()));
    }
}

std::string describe_sources(const FamilyPrior& family_prior, const problems::Space& space)
{
    const std::vector<FamilyPrior::SourceProblem>& sources = family_prior.sources();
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

std::unique_ptr<FamilyPrior> load_family_prior(const results::Reader& reader, const results::Search& search,
                                               const problems::Problem& problem, Listener& listener)
{
    const results::Plan& plan = search.plan;
    if (plan.starts_cold || plan.settings.strategy != ga::StrategyKind::guided) {
        if (!plan.knowledge.empty() && !plan.settings.sweep) {
            listener.on_note("--knowledge has no effect with --no-inherit, or with another strategy than guided.");
        }
        return nullptr;
    }
    std::vector<RelatedProblem> members = knowledge::related_problems(reader, problem.family, search.revision);
    for (RelatedProblem& member : members) {
        std::erase_if(member.readings, [&](const results::Reading& reading) { return reading.search > search.key; });
    }
    for (const fs::path& file : plan.knowledge) {
        if (std::error_code ignored; !fs::equivalent(file, reader.file(), ignored)) {
            add_related_problems(file, problem.family, members, listener);
        }
    }
    auto family_prior = FamilyPrior::of(problem, reader.revision(search.revision).provenance.platform, members);
    if (family_prior) {
        listener.on_note(fmt::format("Inheriting from {}.{}", describe_sources(*family_prior, problem.space),
                                     plan.only_probes ? "" : " --no-inherit turns that off."));
    } else if (std::any_of(members.begin(), members.end(),
                           [](const RelatedProblem& one) { return !one.readings.empty(); })) {
        listener.on_note(fmt::format("Nothing is inherited: no other problem of the family has {} working trials that "
                                     "vary one of these parameters.",
                                     FamilyPrior::k_fewest_trials));
    }
    return family_prior;
}

std::optional<std::string> review_family_prior(const results::Reader& reader, const results::Search& search,
                                               const problems::Problem& problem, const FamilyPrior& family_prior)
{
    RelatedProblem own{results::select(reader, {.revision = number_of(search.revision)})};
    own.readings = results::readings_of(reader, own.selection);
    const knowledge::Predictor predictor(problem, family_prior, &own);
    const auto trust = predictor.trust();
    if (!trust) {
        return std::nullopt;
    }
    const knowledge::Similarity nearest = predictor.similarities().front();
    // Siblings that explain nothing keep part of the benefit of the doubt, so it takes more than even odds.
    constexpr double k_proven_trust = 0.9;
    const bool is_borne_out = *trust >= k_proven_trust && nearest.similarity > 0;
    return fmt::format("The results {} what was inherited. The most alike is {}, with a likeness of {:.2f}.",
                       is_borne_out ? "bear out" : "do not bear out", nearest.relative.label,
                       nearest.similarity.value());
}

} // namespace lamarck::search
