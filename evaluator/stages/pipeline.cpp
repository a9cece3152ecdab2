#include "evaluator/stages/pipeline.hpp"

#include "evaluator/cache/build_keys.hpp"
#include "evaluator/evaluation.hpp"
#include "support/formats/json.hpp"

#include <algorithm>

namespace lamarck::evaluator {
using problems::Metrics;
using problems::Outcome;
namespace {

/// What the goal reads beside the runs.
std::string judged_text(const problems::Problem& problem, const Request& request, Metrics built)
{
    const std::vector<std::string>& needed = problem.goal.needed_metrics;
    std::erase_if(built,
                  [&](const auto& metric) { return std::count(needed.begin(), needed.end(), metric.first) == 0; });
    return problem.goal_options(request.configuration).str() + problems::metrics_json(built).dump();
}

} // namespace

std::vector<StagePlan> Pipeline::plan(const Request& request) const
{
    const problems::Assignment values = template_values(m_workshop.problem, request.configuration, request.folder);
    std::vector<StagePlan> plans;
    plans.reserve(m_workshop.procedure.stages.size());
    for (const problems::Stage& stage : m_workshop.procedure.stages) {
        plans.push_back(plan_stage(stage, values));
    }
    return plans;
}

Outcome Pipeline::evaluate(const Request& request)
{
    const std::vector<StagePlan> plans = plan(request);
    Evaluation evaluation(m_runner, request);
    const auto take_step = [&](const StagePlan& stage) {
        const auto run = [&](bool is_traced, Metrics& metrics) {
            return m_runner.accept(stage, evaluation.observer().run(stage, is_traced), request.folder,
                                   evaluation.outcome(), metrics);
        };
        return evaluation.builder().take(
            {portable_text(stage, request.folder) + m_workshop.surroundings_of(&stage - plans.data()), stage, run});
    };
    if (plans.size() == 1) {
        evaluation.measure(plans.back());
    } else if (evaluation.build([&] { return std::all_of(plans.begin(), plans.end() - 1, take_step); })) {
        evaluation.measure_unless_known(plans.back(),
                                        judged_text(m_workshop.problem, request, evaluation.builder().metrics()));
    }
    return evaluation.finish();
}

} // namespace lamarck::evaluator
