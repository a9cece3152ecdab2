#pragma once

#include "evaluator/exastencils/case_files.hpp"
#include "evaluator/exastencils/generator_log.hpp"
#include "evaluator/pipeline/evaluation.hpp"
#include "evaluator/stages/runner.hpp"

namespace lamarck::evaluator {

/// Evaluates with ExaStencils, or a generator that behaves like it: check the constraints, generate, make, run.
/// The outcome carries the generator's repairs, and an identity that is equal wherever the repaired files are.
class ExaStencilsAdapter : public Evaluator {
public:
    explicit ExaStencilsAdapter(EvaluatorContext& context);

    std::vector<StagePlan> plan(const Request& request) const override;

    /// Shows the generator every searched key at once, since a conditional one might not come up for hours.
    void preflight(const Request& request) override;
    problems::Outcome evaluate(const Request& request) override;

private:
    /// The state of one evaluation.
    struct Case {
        const Request& request;
        problems::Assignment values;
        problems::KnowledgeFile written;
        problems::KnowledgeFile repaired;
        problems::Assignment repairs;
        problems::Metrics generated; ///< Where the generator runs without a check before it.
    };

    Case start(const Request& request) const;
    StagePlan plan_generator(const Case& current, GeneratorTask task) const;
    StagePlan plan_run(const Case& current) const;
    bool run_generator(Case& current, Evaluation& evaluation, GeneratorTask task, bool is_traced,
                       problems::Metrics& metrics);
    void refuse_undefined(const GeneratorLog& log) const;
    std::string build_recipe(const Case& current) const;
    bool build_program(Case& current, Evaluation& evaluation);
    void inspect(const Case& current, const ProcessResult& result, problems::Metrics& sample,
                 problems::Outcome& outcome) const;

    EvaluatorContext& m_context;
    const problems::ExaStencilsSetup& m_setup;
    const problems::Stage& m_generate;
    const problems::Stage& m_make;
    const problems::Stage& m_run;
    problems::Stage m_check;
    StageRunner m_runner;
};

} // namespace lamarck::evaluator
