#pragma once

#include "evaluator/evaluator.hpp"
#include "problems/file/problem_file.hpp"
#include "support/formats/json_field.hpp"
#include "tests/harness/scratch.hpp"

#include <stdexcept>

namespace lamarck::testing {

/// A problem with an evaluator, which gives each evaluation a new folder in `scratch`.
class Bench {
public:
    Bench(const Scratch& scratch, problems::Problem source)
        : problem(std::move(source)), procedure(problems::read_procedure(problem)), m_scratch(scratch)
    {
    }

    Bench(const Scratch& scratch, std::string_view json) : Bench(scratch, scratch.problem(json)) {}

    /// For the baseline, or else each parameter's first value, with the `changes` of a JSON object.
    evaluator::Request request(std::string_view changes = "{}")
    {
        problems::Assignment values;
        for (const problems::Parameter& parameter : problem.space.parameters()) {
            values.set(parameter.name, parameter.domain.value(parameter.domain.at(0)));
        }
        if (problem.baseline) {
            values.set_all(problem.space.searched(*problem.baseline));
        }
        const support::Json json = support::parse_json(changes, "changes");
        for (const auto& [name, value] : problems::Assignment::from_json(support::JsonField(json))) {
            values.set(name, value);
        }
        const problems::Space::Match match = problem.space.match(values);
        if (!match.configuration) {
            throw std::invalid_argument(match.complaint);
        }
        for (int number = 1;
             !std::filesystem::create_directory(folder = m_scratch / ("run" + std::to_string(number)));) {
            ++number;
        }
        return {*match.configuration, folder, false, evaluator::RunPlan::prescribed(procedure.protocol)};
    }

    problems::Outcome evaluate(std::string_view changes = "{}") { return evaluator->evaluate(request(changes)); }

    /// A file of the latest evaluation.
    std::string read(const std::filesystem::path& name) const { return m_scratch.read(folder / name); }

    problems::Problem problem;
    problems::Procedure procedure;
    support::Flag cancel;
    evaluator::EvaluatorContext context{problem, procedure, cancel};
    std::unique_ptr<evaluator::Evaluator> evaluator = evaluator::make_evaluator(context);
    std::filesystem::path folder; ///< Of the latest request.

private:
    const Scratch& m_scratch;
};

/// A problem with one idle parameter and these stages.
inline std::string with_stages(const std::string& stages, const std::string& more = "")
{
    return R"({"parameters": {"x": [1, 2]}, )" + more + R"("stages": [)" + stages + "]}";
}

} // namespace lamarck::testing
