#include "problems/fixing/dependency_closure.hpp"

#include "problems/space/listing.hpp"

#include <algorithm>

namespace lamarck::problems {
namespace {

constexpr double k_most_closure_settings = 20'000;

} // namespace

DependencyClosure::DependencyClosure(const Space& space, const std::vector<Slot>& options) : m_space(space)
{
    std::vector<bool> is_settled;
    for (const Value constant : space.constants()) {
        is_settled.push_back(!constant.is_none());
    }
    for (const Slot slot : options) {
        add(slot, is_settled);
    }
    if (m_group.steps.empty()) {
        return;
    }
    for (const Group& group : space.groups()) {
        for (const Step& step : group.steps) {
            std::copy_if(step.clauses.begin(), step.clauses.end(), std::back_inserter(m_group.steps.back().clauses),
                         [&](const Clause& clause) {
                             const std::vector<Slot> read = clause.test.slots();
                             return std::all_of(read.begin(), read.end(), [&](Slot slot) { return is_settled[slot]; });
                         });
        }
    }
}

void DependencyClosure::add(Slot slot, std::vector<bool>& is_settled)
{
    if (is_settled[slot]) {
        return;
    }
    is_settled[slot] = true;
    const std::size_t parameters = m_space.parameters().size();
    const std::optional<Expression> source =
        slot < parameters ? m_space.parameters()[slot].when : m_space.derived()[slot - parameters].formula;
    for (const Slot read : source ? source->slots() : std::vector<Slot>()) {
        add(read, is_settled);
    }
    m_group.steps.push_back({slot, {}});
    if (slot < parameters) {
        m_group.parameters.push_back(slot);
    }
}

bool DependencyClosure::each_setting(const std::function<void(const PartialConfiguration&)>& visit) const
{
    double settings = 1;
    for (const Slot slot : parameters()) {
        settings *= static_cast<double>(m_space.parameters()[slot].domain.size());
    }
    const auto listing =
        parameters().empty() || settings > k_most_closure_settings ? std::nullopt : Listing::of(m_space, m_group);
    PartialConfiguration partial(m_space);
    Configuration setting = partial.configuration();
    for (std::uint64_t index = 0; listing && index < listing->size(); ++index) {
        listing->apply(index, setting);
        for (const Step& step : m_group.steps) {
            if (partial.open(step.slot)) {
                partial.set(step.slot, setting.genes[step.slot]);
            }
        }
        visit(partial);
    }
    return listing.has_value();
}

} // namespace lamarck::problems
