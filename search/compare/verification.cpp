#include "search/compare/verification.hpp"

#include "problems/file/variants.hpp"
#include "support/error.hpp"

#include <fmt/core.h>

namespace lamarck::search {
namespace {

problems::Definition present_definition(const problems::Problem& stored)
{
    if (stored.definition.file.empty()) {
        throw support::InputError(stored.name +
                                  " was inferred from an import, so there is nothing to run; write its "
                                  "problem file with `lamarck import --output`, and tune that with stages");
    }
    const problems::Problem now = problems::read_problem(problems::reload_definition(stored.definition));
    return now.name == stored.name ? now.definition : stored.definition;
}

Comparison::Candidate candidate_with(const problems::Problem& problem, const problems::Assignment& values)
{
    const problems::Space::Match match = problem.space.match(values);
    if (!match.configuration) {
        throw support::InputError(fmt::format("{}: no longer allows what is to be verified: {}",
                                              problem.definition.file.string(), match.complaint));
    }
    return {values.str(), *match.configuration};
}

} // namespace

Verification verify(const results::Selection& selection, const problems::Assignment& best,
                    const std::vector<analysis::Variant>& variants, const CompareRequest& request,
                    SearchContext context)
{
    const evaluator::ResolvedProblem resolved = evaluator::resolve(present_definition(selection.problem));
    evaluator::require_procedure(resolved);
    const problems::Problem& problem = resolved.problem;
    std::vector<Comparison::Candidate> candidates{candidate_with(problem, best)};
    for (const analysis::Variant& variant : variants) {
        if (variant.values) {
            candidates.push_back(candidate_with(problem, *variant.values));
        }
    }
    Comparison comparison{problem, {}};
    Verification verification{best};
    if (candidates.size() > 1) {
        comparison = compare(resolved, candidates, request, problem.is_deterministic, context);
        if (const problems::Outcome& outcome = comparison.candidates.front().last; !outcome.is_ok()) {
            throw support::Failure(fmt::format("the best configuration fails now ({}), so there is nothing to compare "
                                               "with; `lamarck check --try` shows why",
                                               outcome.message));
        }
        verification.runs = comparison.race.candidates.front().costs.size();
    }
    const std::vector<results::RaceResult::Candidate>& measured = comparison.race.candidates;
    std::size_t index = 0;
    for (const analysis::Variant& variant : variants) {
        Verification::Test& test = verification.tests.emplace_back(Verification::Test{variant});
        if (variant.values) {
            test.last = comparison.candidates[++index].last;
            test.result = test.last.is_ok()
                              ? analysis::compare_variant(measured.front().costs, measured[index].costs,
                                                          problem.goal.objective.direction, candidates.size() - 1)
                              : analysis::VariantResult{analysis::VariantConclusion::fails};
        }
    }
    return verification;
}

} // namespace lamarck::search
