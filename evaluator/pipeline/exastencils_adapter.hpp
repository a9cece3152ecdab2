#pragma once

#include "evaluator/exastencils/case_files.hpp"
#include "evaluator/exastencils/generator_log.hpp"
#include "evaluator/pipeline/evaluation.hpp"
#include "evaluator/stages/runner.hpp"

namespace lamarck::evaluator {

/// Evaluates with ExaStencils, or a generator that behaves like it: check the constraints, generate, make, run.
/// The outcome carries the generator's repairs, and an identity that is equal wherever the generated code is.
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
        problems::Assignment options; ///< Those that are written.
        problems::KnowledgeFile written;
        problems::KnowledgeFile repaired;
        problems::Assignment repairs;
    };

    /// What each solve must reach: either is enough.
    struct Targets {
        double reduction = 0;
        double threshold = 0;
    };

    Case start(const Request& request) const;
    StagePlan plan_generator(const Case& current, GeneratorTask task) const;
    StagePlan plan_run(const Case& current) const;
    bool run_generator(Case& current, Evaluation& evaluation, GeneratorTask task, bool is_traced,
                       problems::Metrics& metrics);
    void refuse_undefined(const GeneratorLog& log) const;
    bool check(Case& current, Evaluation& evaluation);
    bool generate(Case& current, Evaluation& evaluation);
    std::string identity_of(const Case& current, Evaluation& evaluation) const;
    bool make(const Case& current, Evaluation& evaluation);
    Targets targets_of(const Case& current) const;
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
