#pragma once

#include "evaluator/context.hpp"
#include "evaluator/plan/plan.hpp"
#include "evaluator/process/command.hpp"
#include "problems/inputs/record.hpp"

namespace lamarck::evaluator {

/// The files from which a stage's metrics are read, as they were before it ran.
class MetricFiles {
public:
    /// Context and plan must outlive it.
    MetricFiles(const EvaluatorContext& context, const StagePlan& plan, const std::filesystem::path& folder);

    /// Gives a fault to each metric whose file is stale. A file that the stage did not write may rightly hold what an
    /// earlier stage measured, such as the size of the code. It is stale if the stage writes it in other runs, or if it
    /// holds the objective and is a copy of an input.
    void reject_stale(const problems::InputRecord& inputs, ProcessResult& result) const;

private:
    struct File {
        const problems::MetricSource* metric;
        std::string path;
        PathStatus before;
    };

    const EvaluatorContext& m_context;
    const StagePlan& m_plan;
    std::vector<File> m_files;
};

} // namespace lamarck::evaluator
