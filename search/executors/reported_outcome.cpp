#include "search/executors/reported_outcome.hpp"

#include "results/exchange/import.hpp"
#include "support/formats/json_field.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

#include <cmath>

#include <fmt/core.h>

namespace lamarck::search {
using support::in_quotes;
using support::JsonField;
namespace {

problems::Status read_status(const JsonField& root)
{
    const auto field = root.find("status");
    const auto status = field ? problems::parse_status(field->text()) : problems::Status::ok;
    if (!status) {
        field->refuse(fmt::format("unknown status {}; {}", in_quotes(field->text()),
                                  support::suggest(field->text(), problems::status_names())));
    }
    return *status;
}

/// A metric that is null was not measured, which fails the trial. One that is missing is the caller's mistake.
void require_metrics(const JsonField& root, const problems::Problem& problem)
{
    const auto metrics = root.find("metrics");
    if (!metrics) {
        root.refuse(R"(it has no result; add "metrics", or a "status" that says how it failed)");
    }
    for (const std::string& name : problem.goal.needed_metrics) {
        if (metrics->json().find(name) == nullptr) {
            metrics->refuse(fmt::format("the problem needs the metric {}; add it", in_quotes(name)));
        }
    }
}

problems::Metrics read_metrics(const JsonField& field, const problems::Space& space)
{
    for (const JsonField& metric : field.members()) {
        if (metric.key().empty() || metric.key() == "status" || space.find_parameter(metric.key())) {
            metric.refuse("this names a column of the results already; give the metric another name");
        }
    }
    return problems::metrics_from_json(field);
}

} // namespace

evaluator::ResolvedProblem resolve_for_caller(problems::Problem problem)
{
    evaluator::ResolvedProblem resolved{std::move(problem), {}, evaluator::describe_machine({})};
    resolved.provenance = problems::outside_provenance(resolved.problem);
    return resolved;
}

problems::Outcome reported_outcome(const JsonField& answer, const problems::Problem& problem,
                                   const problems::Configuration& asked, const results::Plan& plan)
{
    problems::Outcome outcome{.status = read_status(answer),
                              .message = support::without_secrets(answer.text_or("message", ""))};
    if (const auto metrics = answer.find("metrics")) {
        outcome.samples = {read_metrics(*metrics, problem.space)};
    }
    if (const auto seconds = answer.find("seconds")) {
        outcome.seconds = seconds->number();
        if (outcome.seconds < 0 || !std::isfinite(outcome.seconds)) {
            seconds->expected("the seconds that the evaluation took, which are not negative");
        }
    } else if (plan.cost_budget) {
        answer.refuse(R"(a cost budget needs to know what each evaluation took; add "seconds")");
    }
    if (outcome.is_ok()) {
        require_metrics(answer, problem);
    }
    if (const auto repairs = answer.find("repairs")) {
        outcome.repairs = problems::Assignment::from_json(*repairs);
    }
    problem.goal.validate(outcome, problem.goal_options(asked));
    return outcome;
}

} // namespace lamarck::search
