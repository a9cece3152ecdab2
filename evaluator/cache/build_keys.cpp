#include "evaluator/cache/build_keys.hpp"

#include "evaluator/inputs.hpp"
#include "evaluator/process/environment.hpp"
#include "problems/inputs/variables.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
using support::Digest;
namespace {

/// As the problem file gives them.
std::string metrics_text(const problems::Problem& problem, const problems::Stage& stage, std::size_t index)
{
    const support::JsonField root(problem.definition.document);
    const auto block = root.find("exastencils");
    const auto field = block ? block->find(stage.name) : root.at("stages").items().at(index);
    const auto metrics = field ? field->find("metrics") : std::nullopt;
    return metrics ? metrics->json().dump() : "";
}

} // namespace

std::vector<Digest> stage_dependency_digests(const problems::Problem& problem, const problems::Procedure& procedure,
                                             const problems::Provenance& provenance)
{
    const Environment environment = current_environment();
    std::vector<Digest> digests;
    for (const problems::Stage& stage : procedure.stages) {
        const std::set<std::string> names = input_names(problem, procedure, stage);
        std::string text = provenance.platform + metrics_text(problem, stage, digests.size());
        for (const auto& [name, digest] :
             problems::inherited_variables(environment, {&stage, 1}, problems::JobSize::is_ignored)) {
            text += fmt::format("\n{}={}", name, digest);
        }
        for (const problems::Input& input : provenance.inputs) {
            text += names.contains(input.name) ? '\0' + input.name + input.content.hex() : "";
        }
        digests.push_back(support::digest_of(text));
    }
    return digests;
}

std::string portable_text(const StagePlan& plan, const fs::path& folder)
{
    std::string text = plan.command_line() + '\0' + support::join(plan.products, "\n");
    for (const auto& [name, content] : plan.files) {
        text += fmt::format("\n{} {}\n{}", name, content.size(), content);
    }
    return support::replace_all(text, folder.native(), "{work_dir}");
}

} // namespace lamarck::evaluator
