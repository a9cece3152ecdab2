#include "evaluator/problem/resolved_problem.hpp"

#include "evaluator/inputs.hpp"
#include "problems/file/problem_file.hpp"
#include "problems/file/redaction.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::evaluator {

ResolvedProblem resolve(problems::Definition definition)
{
    problems::Problem problem = problems::read_problem(problems::unredacted(std::move(definition)));
    problems::Procedure procedure = problems::read_procedure(problem);
    Machine machine = describe_machine(procedure);
    problems::Provenance provenance = problems::outside_provenance(problem);
    provenance.inputs = find_inputs(problem, procedure);
    if (!procedure.stages.empty() && !problem.aspects.contains("platform")) {
        provenance.platform = machine.platform();
    }
    return {std::move(problem), std::move(procedure), std::move(machine), std::move(provenance)};
}

bool is_shell_operator(std::string_view word)
{
    static const support::Pattern k_operator(
        R"(\A(?:\|\|?|&&|[012]?>&[12]|(?:[012&]?>>?|<)(?:[a-zA-Z./~][^<>\s]*)?)\z)");
    return !k_operator.matches(word).empty();
}

void refuse_shell_operators(const ResolvedProblem& resolved)
{
    for (const problems::Stage& stage : resolved.procedure.stages) {
        for (const problems::Template& argument : stage.run) {
            const auto& parts = argument.parts();
            const bool is_literal = !parts.empty() && parts.front().kind == problems::Template::Part::Kind::literal;
            if (is_literal && is_shell_operator(parts.front().text + (parts.size() > 1 ? "x" : ""))) {
                throw support::InputError(fmt::format(
                    R"({}: stage {} has {} in its "run" list, where no shell reads it; write the command as one line )"
                    R"(under "shell", in quotes if the program is to get it as an argument)",
                    resolved.problem.definition.file.string(), support::in_quotes(stage.name),
                    support::in_quotes(parts.front().text)));
            }
        }
    }
}

void require_procedure(const ResolvedProblem& resolved)
{
    if (std::error_code ignored;
        resolved.procedure.table && !std::filesystem::exists(*resolved.procedure.table, ignored)) {
        throw support::InputError(fmt::format(R"({}: its "table" {} does not exist; check the path)",
                                              resolved.problem.definition.file.string(),
                                              resolved.procedure.table->string()));
    }
    refuse_shell_operators(resolved);
    if (!resolved.can_be_evaluated()) {
        throw support::InputError(fmt::format(R"({}: there is nothing to run; add "stages", "exastencils" or "table", )"
                                              "or measure for yourself with `lamarck ask-tell`",
                                              resolved.problem.definition.file.string()));
    }
}

} // namespace lamarck::evaluator
