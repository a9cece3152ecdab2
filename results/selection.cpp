#include "results/selection.hpp"

#include "problems/file/proxies.hpp"
#include "problems/file/variants.hpp"
#include "problems/fixing/fixed_parameters.hpp"
#include "results/input_records.hpp"
#include "support/error.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::results {
using support::in_quotes;
namespace {

[[noreturn]] void refuse(const Reader& reader, const std::string& fault)
{
    throw support::InputError(fmt::format("{}: {}", reader.file().string(), fault));
}

bool was_tuned_here(const Reader& reader, RevisionKey revision)
{
    return reader.connection().integer(
               "SELECT count(*) FROM search WHERE revision = ? AND kind = 'tune' AND merged IS NULL", {revision}) > 0;
}

std::string name_of_variant(const Reader& reader, const std::vector<Revision>& revisions, const Selector& selector)
{
    if (std::error_code ignored; std::filesystem::is_regular_file(selector.problem, ignored)) {
        return support::JsonField(problems::load_definition(selector.problem, selector.variant).document)
            .at("name")
            .text();
    }
    std::set<std::string> names;
    for (const Revision& revision : revisions) {
        const problems::Problem problem = problems::read_problem(reader.searches(revision.key).front().definition);
        if (problems::has_aspects(problem.aspects, selector.variant) && !problems::problem_of_proxy(revision.name) &&
            (selector.problem.empty() || selector.problem == problem.family || selector.problem == revision.name)) {
            names.insert(revision.name);
        }
    }
    if (names.size() != 1) {
        refuse(reader, fmt::format("holds {} with {}; {}", names.empty() ? "no problem" : "several problems",
                                   problems::spell_aspects(selector.variant),
                                   names.empty() ? "`lamarck status` lists what it holds"
                                                 : "choose with --problem from: " +
                                                       support::join({names.begin(), names.end()}, ", ")));
    }
    return *names.begin();
}

std::string choose_name(const Reader& reader, const std::vector<Revision>& revisions, const Selector& selector)
{
    std::string wanted = selector.variant.empty() ? selector.problem : name_of_variant(reader, revisions, selector);
    std::set<std::string> distinct;
    for (const Revision& revision : revisions) {
        distinct.insert(revision.name);
    }
    std::vector<std::string> names(distinct.begin(), distinct.end());
    std::erase_if(names, [&](const std::string& name) {
        return distinct.contains(std::string(problems::problem_of_proxy(name).value_or("")));
    });
    if (wanted.empty() && names.size() > 1) {
        refuse(reader, "holds several problems; choose with --problem from: " + support::join(names, ", "));
    }
    if (std::error_code ignored; !distinct.contains(wanted) && std::filesystem::is_regular_file(wanted, ignored)) {
        wanted = support::JsonField(problems::load_definition(wanted).document).at("name").text();
    }
    if (!wanted.empty() && !distinct.contains(wanted)) {
        if (reader.connection().integer("SELECT count(*) FROM part WHERE name = ?", {wanted}) > 0) {
            refuse(reader, fmt::format("the search of {} has not begun; see `lamarck status`", in_quotes(wanted)));
        }
        refuse(reader, fmt::format("holds no problem {}; {}", in_quotes(wanted), support::suggest(wanted, names)));
    }
    return wanted.empty() ? names.front() : wanted;
}

std::string list_revisions(const std::vector<Revision>& revisions)
{
    std::string lines;
    for (const Revision& revision : revisions) {
        lines += fmt::format("\n  --revision {}: {} on {}", number_of(revision.key), revision.name,
                             revision.provenance.platform);
    }
    return lines;
}

/// A search does not take a baseline that breaks its fixed parameters as its winner, so the other searches of the
/// revision can miss it.
std::optional<Trial> overlooked_baseline(const Reader& reader, const Selection& selection)
{
    const auto is_fixed = [](const Search& search) { return !search.plan.fixed_parameters.empty(); };
    const auto searches_with_fixed = std::count_if(selection.searches.begin(), selection.searches.end(), is_fixed);
    const problems::Problem& problem = selection.problem;
    return problem.baseline && searches_with_fixed > 0 && searches_with_fixed < std::ssize(selection.searches)
               ? reader.find_trial(selection.revision.key, problem.space.searched(*problem.baseline))
               : std::nullopt;
}

/// What a search's own race has shown of its winner, and against which configuration.
struct ConfirmedGain {
    problems::Assignment reference;
    double speedup = 1;
};

std::optional<ConfirmedGain> confirmed_gain(const Reader& reader, const Search& search)
{
    const RaceResult* race = search.race ? &*search.race : nullptr;
    if (race == nullptr || !race->reference || !race->winner || !race->candidates[*race->reference].trial) {
        return std::nullopt;
    }
    const auto& speedup = race->candidates[*race->winner].speedup;
    if (!speedup && race->winner != race->reference) {
        return std::nullopt;
    }
    return ConfirmedGain{reader.trial(*race->candidates[*race->reference].trial).asked,
                         speedup ? speedup->estimate : 1};
}

} // namespace

Selection select(const Reader& reader, const Selector& selector)
{
    std::vector<Revision> revisions = reader.revisions();
    if (revisions.empty()) {
        refuse(reader, "holds no results yet; fill it with tune or import first");
    }
    const bool is_numbered = selector.revision && selector.problem.empty() && selector.variant.empty();
    const std::string name = is_numbered ? "" : choose_name(reader, revisions, selector);
    std::stable_partition(revisions.begin(), revisions.end(),
                          [&](const Revision& one) { return reader.was_tuned(one.key); });
    std::stable_partition(revisions.begin(), revisions.end(),
                          [&](const Revision& one) { return was_tuned_here(reader, one.key); });
    const auto chosen = std::find_if(revisions.begin(), revisions.end(), [&](const Revision& revision) {
        return (is_numbered || revision.name == name) &&
               selector.revision.value_or(number_of(revision.key)) == number_of(revision.key) &&
               support::contains(support::to_lower(revision.provenance.platform), support::to_lower(selector.platform));
    });
    if (chosen == revisions.end()) {
        refuse(reader, "holds no results of that platform or revision; choose from:" + list_revisions(revisions));
    }
    Selection selection = select_revision(reader, *chosen);
    std::copy_if(revisions.begin(), revisions.end(), std::back_inserter(selection.others),
                 [&](const Revision& other) { return other.name == chosen->name && other.key != chosen->key; });
    return selection;
}

Selection select_revision(const Reader& reader, Revision revision)
{
    std::vector<Search> searches = reader.searches(revision.key);
    const auto own = std::find_if(searches.begin(), searches.end(), [](const Search& one) { return !one.merged; });
    problems::Problem problem = problems::read_problem((own != searches.end() ? *own : searches.front()).definition);
    auto inputs = std::make_shared<const problems::InputRecord>(input_record(reader, revision.key));
    return {std::move(revision), std::move(searches), std::move(problem), {}, {}, std::move(inputs)};
}

Selection narrowed_to_search(Selection selection, SearchKey search)
{
    for (const Search& one : selection.searches) {
        if (one.key == search && !one.plan.fixed_parameters.empty()) {
            selection.fixed_parameters = one.plan.fixed_parameters;
            selection.problem = problems::read_problem(one.definition);
            selection.problem.space = problems::narrowed(selection.problem.space, selection.fixed_parameters);
        }
    }
    return selection;
}

std::optional<problems::Configuration> configuration_of(const Trial& trial, const problems::Problem& problem)
{
    const auto asked = problem.space.match(trial.asked).configuration;
    return asked ? std::optional(problem.space.inherit(*asked, trial.outcome.repairs)) : std::nullopt;
}

std::optional<Trial> best_trial(const Reader& reader, const Selection& selection)
{
    const auto is_usable = [&](const Trial& trial) { return trial.cost && configuration_of(trial, selection.problem); };
    std::optional<Trial> best;
    std::optional<ConfirmedGain> best_gain;
    std::set<std::int64_t> confirmed_merges;
    for (const Search& search : selection.searches) {
        if (!search.winner || (search.merged && confirmed_merges.contains(*search.merged))) {
            continue;
        }
        Trial winner = reader.trial(*search.winner);
        if (!is_usable(winner)) {
            return reader.cheapest(selection.revision.key, is_usable);
        }
        // Searches of two databases may have met different loads, which their gains over one baseline do not show.
        auto gain = confirmed_gain(reader, search);
        const bool are_comparable = gain && best_gain && gain->reference == best_gain->reference;
        if (!best ||
            (are_comparable ? gain->speedup > best_gain->speedup : winner.ranked_cost() < best->ranked_cost())) {
            best = std::move(winner);
            best_gain = std::move(gain);
        }
        if (search.race &&
            (search.plan.fixed_parameters.empty() || search.plan.fixed_parameters == selection.fixed_parameters)) {
            // Its finalists were the best of all searches before it, or of those in the database that it came from.
            if (!search.merged) {
                return best;
            }
            confirmed_merges.insert(*search.merged);
        }
    }
    if (auto baseline = overlooked_baseline(reader, selection);
        best && baseline && is_usable(*baseline) && baseline->ranked_cost() < best->ranked_cost()) {
        return baseline;
    }
    return best ? best : reader.cheapest(selection.revision.key, is_usable);
}

} // namespace lamarck::results
