#include "evaluator/evaluator.hpp"

#include "evaluator/pipeline/exastencils_adapter.hpp"
#include "evaluator/pipeline/pipeline.hpp"

namespace lamarck::evaluator {

std::unique_ptr<Evaluator> make_evaluator(Workshop& workshop)
{
    if (workshop.procedure.exastencils) {
        return std::make_unique<ExaStencilsAdapter>(workshop);
    }
    return std::make_unique<Pipeline>(workshop);
}

} // namespace lamarck::evaluator
