#include "search/setup/fixing.hpp"

#include "problems/fixing/conflicts.hpp"
#include "problems/fixing/fixed_file.hpp"
#include "problems/fixing/fixed_parameters.hpp"
#include "support/error.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::search {
using problems::FixedParameters;
using problems::FixedUse;
namespace {

FixedParameters read_and_note(const std::filesystem::path& file, const problems::Space& space, FixedUse use,
                              Listener& listener)
{
    problems::FixedValues read = problems::read_fixed_file(file, space, use);
    for (const std::string& note : read.notes) {
        listener.on_note(note);
    }
    return std::move(read.values);
}

bool ends_up_in(const problems::Space& narrowed_space, const results::Trial& trial, const problems::Problem& problem)
{
    const auto made = results::configuration_of(trial, problem);
    return made && problems::lies_in(narrowed_space, *made);
}

} // namespace

FixedParameters read_fixed_parameters(const std::vector<std::filesystem::path>& files, const problems::Space& space,
                                      Listener& listener)
{
    FixedParameters fixed_parameters;
    for (const std::filesystem::path& file : files) {
        const problems::ConsistentValues sifted =
            problems::keep_consistent(space, read_and_note(file, space, FixedUse::fix, listener), fixed_parameters);
        if (!sifted.omitted.empty()) {
            const problems::Omission& first = sifted.omitted.front();
            throw support::InputError(fmt::format("{}: {} does not go with the earlier --fix, since {}; change or "
                                                  "remove one of the values",
                                                  file.string(), first.entry.str(), first.reason));
        }
        fixed_parameters.set_all(sifted.kept);
    }
    return fixed_parameters;
}

results::Plan plan_with_fixed_files(const SearchRequest& request, const problems::Problem& problem, Listener& listener)
{
    results::Plan plan = request.plan;
    plan.fixed_parameters = read_fixed_parameters(request.fix_files, problem.space, listener);
    for (const std::filesystem::path& file : request.start_files) {
        problems::ConsistentValues sifted = problems::keep_consistent(
            problem.space, read_and_note(file, problem.space, FixedUse::start, listener), plan.fixed_parameters);
        for (const problems::Omission& omission : sifted.omitted) {
            listener.on_note(fmt::format("{}: {} gives way to --fix, since {}.", file.string(), omission.entry.str(),
                                         omission.reason));
        }
        if (!sifted.kept.empty()) {
            plan.starts.push_back(sifted.kept.preferred_values());
        }
    }
    for (const problems::Assignment& start : request.suggested_starts) {
        if (problems::ConsistentValues sifted = problems::keep_consistent(problem.space, start, plan.fixed_parameters);
            !sifted.kept.empty()) {
            plan.starts.push_back(sifted.kept.preferred_values());
        }
    }
    return plan;
}

void start_from_repaired_best(const results::Reader& reader, results::RevisionKey revision,
                              const problems::Problem& problem, results::Plan& plan)
{
    if (plan.fixed_parameters.empty()) {
        return;
    }
    const problems::Space narrowed_space = problems::narrowed(problem.space, plan.fixed_parameters);
    const auto best = reader.cheapest(revision, [&](const results::Trial& trial) {
        return narrowed_space.match(trial.asked).configuration ||
               (!trial.outcome.repairs.empty() && ends_up_in(narrowed_space, trial, problem));
    });
    if (best && !narrowed_space.match(best->asked).configuration) {
        plan.starts.push_back(narrowed_space.searched(results::configuration_of(*best, problem).value()));
    }
}

problems::Problem narrowed_problem(problems::Problem problem, const FixedParameters& fixed_parameters)
{
    if (!fixed_parameters.empty()) {
        support::Random random(1);
        problem.space = problems::narrowed(problem.space, fixed_parameters);
        problem.baseline = problems::complete(problem.space, fixed_parameters, problem.baseline, random);
    }
    return problem;
}

std::string describe_fixed_parameters(const problems::Problem& problem, const results::Search& search)
{
    const FixedParameters& fixed_parameters = search.plan.fixed_parameters;
    std::string text = fmt::format("Fixed: {}.", fixed_parameters.str());
    if (problem.baseline &&
        !problems::lies_in(problems::narrowed(problem.space, fixed_parameters), *problem.baseline)) {
        text += search.kind == results::SearchKind::tune
                    ? " The baseline has other values, so it is only the reference and cannot win."
                    : " The baseline has other values, so it is not asked for.";
    }
    return text;
}

std::vector<std::string> caveats_of_fixing(const results::Reader& reader, const BestResult& best_result)
{
    const FixedParameters& fixed_parameters = best_result.selection.fixed_parameters;
    std::vector<std::string> caveats;
    if (fixed_parameters.empty() || !best_result.best) {
        return caveats;
    }
    for (const auto& [name, value] : best_result.best->outcome.repairs) {
        if (!fixed_parameters.allows(name, value)) {
            const std::span<const problems::Value> fixed = fixed_parameters.values_of(name);
            caveats.push_back(
                fmt::format("Warning: {} is fixed at {}, but for the best the generator changed it to {}.", name,
                            fixed.size() == 1 ? fixed.front().str() : "other values", value.str()));
        }
    }
    const results::Selection whole = results::select_revision(reader, best_result.selection.revision);
    const auto overall = results::best_trial(reader, whole);
    if (overall && overall->ranked_cost() < best_result.best->ranked_cost() &&
        !ends_up_in(best_result.selection.problem.space, *overall, whole.problem)) {
        caveats.push_back(fmt::format("Note: trial {} measured better, with other values than the fixed ones; "
                                      "`lamarck best` shows it.",
                                      number_of(overall->key)));
    }
    return caveats;
}

} // namespace lamarck::search
