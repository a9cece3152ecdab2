#include "search/study/warm_start.hpp"

#include "knowledge/transfer/predictor.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::search {
namespace fs = std::filesystem;
using knowledge::Inheritance;
using knowledge::Member;
namespace {

constexpr std::size_t k_most_relatives_named = 6;

void add_members_of(const fs::path& file, const std::string& family, std::vector<Member>& members, Listener& listener)
{
    try {
        const results::Snapshot other(file);
        std::vector<Member> found = knowledge::members_of(other.reader(), family);
        if (found.empty()) {
            listener.on_note(fmt::format(R"({} has no working trial of the family {}; related problems need the same )"
                                         R"("family".)",
                                         file.string(), support::in_quotes(family)));
        }
        for (Member& member : found) {
            if (std::none_of(members.begin(), members.end(),
                             [&](const Member& one) { return is_copy_of(member, one); })) {
                member.label += " from " + file.filename().string();
                members.push_back(std::move(member));
            }
        }
    } catch (const support::InputError& error) {
        // It was there when the search began. Its loss is no reason to lose the night.
        listener.on_note(fmt::format("Going on without inheriting from {}.", error.what()));
    }
}

std::string describe_relatives(const Inheritance& inheritance, const problems::Space& space)
{
    const std::vector<Inheritance::Relative>& relatives = inheritance.relatives();
    std::vector<std::string> phrases;
    for (const auto& one : std::span(relatives).first(std::min(relatives.size(), k_most_relatives_named))) {
        const std::size_t all = space.parameters().size();
        phrases.push_back(fmt::format(
            "{} ({}{})", one.label, support::count_of(one.trials, "trial"),
            one.shared_parameters < all ? fmt::format(", {} of {} parameters", one.shared_parameters, all) : ""));
    }
    if (relatives.size() > phrases.size()) {
        phrases.push_back(fmt::format("and {} more", relatives.size() - phrases.size()));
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

std::unique_ptr<Inheritance> gather_inheritance(const results::Reader& reader, const results::Search& search,
                                                const problems::Problem& problem, Listener& listener)
{
    const results::Plan& plan = search.plan;
    if (plan.starts_cold || plan.settings.strategy != ga::StrategyKind::guided) {
        if (!plan.knowledge.empty() && !plan.settings.route) {
            listener.on_note("--knowledge has no effect with --no-inherit, or with another strategy than guided.");
        }
        return nullptr;
    }
    std::vector<Member> members = knowledge::members_of(reader, problem.family, search.revision);
    for (Member& member : members) {
        std::erase_if(member.readings, [&](const results::Reading& reading) { return reading.search > search.key; });
    }
    for (const fs::path& file : plan.knowledge) {
        if (std::error_code ignored; !fs::equivalent(file, reader.file(), ignored)) {
            add_members_of(file, problem.family, members, listener);
        }
    }
    auto inheritance = Inheritance::of(problem, reader.revision(search.revision).provenance.platform, members);
    if (inheritance) {
        listener.on_note(fmt::format("Inheriting from {}.{}", describe_relatives(*inheritance, problem.space),
                                     plan.only_probes ? "" : " --no-inherit turns that off."));
    } else if (std::any_of(members.begin(), members.end(), [](const Member& one) { return !one.readings.empty(); })) {
        listener.on_note(fmt::format("Nothing is inherited: no other problem of the family has {} working trials that "
                                     "vary one of these parameters.",
                                     Inheritance::k_fewest_trials));
    }
    return inheritance;
}

std::optional<std::string> review_inheritance(const results::Reader& reader, const results::Search& search,
                                              const problems::Problem& problem, const Inheritance& inheritance)
{
    Member own{results::select(reader, {.revision = number_of(search.revision)})};
    own.readings = results::readings_of(reader, own.selection);
    const knowledge::Predictor predictor(problem, inheritance, &own);
    const auto trust = predictor.trust();
    if (!trust) {
        return std::nullopt;
    }
    const knowledge::Resemblance nearest = predictor.resemblances().front();
    // Siblings that explain nothing keep part of the benefit of the doubt, so it takes more than even odds.
    constexpr double k_proven_trust = 0.9;
    const bool is_borne_out = *trust >= k_proven_trust && nearest.likeness > 0;
    return fmt::format("The results {} what was inherited. The most alike is {}, with a likeness of {:.2f}.",
                       is_borne_out ? "bear out" : "do not bear out", nearest.relative.label, nearest.likeness.value());
}

} // namespace lamarck::search
