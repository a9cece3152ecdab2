#include "evaluator/pipeline/pipeline.hpp"

#include "evaluator/cache/build_keys.hpp"
#include "evaluator/pipeline/evaluation.hpp"
#include "support/formats/json_field.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::evaluator {
using problems::Metrics;
using problems::Outcome;
namespace {

/// Arithmetic on integers goes on with reals where it overflows, which suits a constraint but not a mask of CPUs.
void refuse_rounded_integers(const problems::Problem& problem, const problems::Stage& stage,
                             const problems::Assignment& values)
{
    static const support::Pattern k_real_operation(R"(\d[.eE]|\.\d|(?<!/)/(?!/))");
    const support::JsonField root(problem.definition.document);
    for (const auto& [name, value] : values) {
        const bool is_huge = value.type() == problems::Value::Type::real && std::abs(value.real()) >= 0x1p63;
        const auto derived = is_huge ? root.find("derived") : std::nullopt;
        const auto field = derived ? derived->find(name) : std::nullopt;
        const auto* text = field ? field->json().as<std::string>() : nullptr;
        for (const problems::Template* one : text != nullptr && k_real_operation.matches(*text).empty()
                                                 ? stage.templates()
                                                 : std::vector<const problems::Template*>()) {
            for (const problems::Template::Part& part : one->parts()) {
                if (part.kind != problems::Template::Part::Kind::literal && part.text == name) {
                    field->refuse(
                        fmt::format("it comes to {}, which has lost digits, since integers have 63 bits; list such "
                                    "values as texts, or multiply by 1.0 if a real number is meant",
                                    value.str()));
                }
            }
        }
    }
}

} // namespace

std::vector<StagePlan> Pipeline::plan(const Request& request) const
{
    const problems::Assignment values = template_values(m_context.problem, request.configuration, request.folder);
    std::vector<StagePlan> plans;
    plans.reserve(m_context.procedure.stages.size());
    for (const problems::Stage& stage : m_context.procedure.stages) {
        refuse_rounded_integers(m_context.problem, stage, values);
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
            return evaluation.run_earlier(stage, is_traced, metrics);
        };
        return evaluation.builder().take(
            {portable_text(stage, request.folder) + m_context.dependency_digest(&stage - plans.data()), stage, run});
    };
    if (plans.size() == 1) {
        evaluation.measure(plans.back());
    } else if (evaluation.build([&] { return std::all_of(plans.begin(), plans.end() - 1, take_step); })) {
        evaluation.measure_unless_known(plans.back());
    }
    return evaluation.finish();
}

} // namespace lamarck::evaluator
