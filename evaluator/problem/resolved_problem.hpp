#pragma once

#include "evaluator/cluster/allocation.hpp"
#include "evaluator/machine.hpp"
#include "problems/provenance.hpp"

namespace lamarck::evaluator {

/// A problem together with its files and the machine that runs it.
struct ResolvedProblem {
    problems::Problem problem;
    problems::Procedure procedure;
    Machine machine;
    problems::Provenance provenance;
    std::vector<Node> nodes; ///< Where its stages run, if not on this machine; see choose_target().

    bool can_be_evaluated() const { return !procedure.stages.empty() || procedure.table; }
};

/// Reads the files that the definition names, and asks the compilers for their versions. Throws InputError.
ResolvedProblem resolve(problems::Definition definition);

/// Throws InputError unless the problem has stages or a table.
void require_procedure(const ResolvedProblem& resolved);

/// Throws InputError if a `run` list holds what only a shell would obey. Part of require_procedure().
void refuse_shell_operators(const ResolvedProblem& resolved);

/// Whether a shell would take the word for a redirection, a pipe or the end of a command.
bool is_shell_operator(std::string_view word);

} // namespace lamarck::evaluator
