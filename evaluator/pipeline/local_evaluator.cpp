#include "evaluator/evaluator.hpp"

#include "evaluator/pipeline/exastencils_adapter.hpp"
#include "evaluator/pipeline/pipeline.hpp"

namespace lamarck::evaluator {

std::unique_ptr<Evaluator> make_evaluator(EvaluatorContext& context)
{
    if (context.procedure.exastencils) {
        return std::make_unique<ExaStencilsAdapter>(context);
    }
    return std::make_unique<Pipeline>(context);
}

} // namespace lamarck::evaluator
