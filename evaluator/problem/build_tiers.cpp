#include "evaluator/problem/build_tiers.hpp"

#include <algorithm>

namespace lamarck::evaluator {
namespace {

/// Gives options to the first tier that needs them, directly or through derived options.
class TierBuilder {
public:
    explicit TierBuilder(const problems::Space& space)
        : m_space(space), m_names(space.option_names()), m_is_placed(m_names.size())
    {
    }

    void add_stage(const problems::Stage& stage)
    {
        tiers.emplace_back();
        for (const problems::Template* text : stage.templates()) {
            for (const problems::Template::Part& part : text->parts()) {
                const auto name = std::find(m_names.begin(), m_names.end(), part.text);
                if (part.kind != problems::Template::Part::Kind::literal && name != m_names.end()) {
                    place(name - m_names.begin());
                }
            }
        }
    }

    std::vector<std::vector<std::string>> tiers;

private:
    void place(problems::Slot slot)
    {
        if (m_is_placed[slot]) {
            return;
        }
        m_is_placed[slot] = true;
        const std::size_t parameters = m_space.parameters().size();
        if (slot < parameters) {
            tiers.back().push_back(m_names[slot]);
        } else if (slot - parameters < m_space.derived().size()) {
            for (const problems::Slot cause : m_space.derived()[slot - parameters].formula.slots()) {
                place(cause);
            }
        }
    }

    const problems::Space& m_space;
    std::vector<std::string> m_names;
    std::vector<bool> m_is_placed;
};

} // namespace

std::vector<std::vector<std::string>> build_tiers(const ResolvedProblem& resolved)
{
    const std::vector<problems::Stage>& stages = resolved.procedure.stages;
    TierBuilder builder(resolved.problem.space);
    // The generator of ExaStencils reads every option, and the measured stage is never reused.
    for (std::size_t stage = 0; !resolved.procedure.exastencils && stage + 1 < stages.size(); ++stage) {
        builder.add_stage(stages[stage]);
    }
    return builder.tiers;
}

} // namespace lamarck::evaluator
