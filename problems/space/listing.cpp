#include "problems/space/listing.hpp"

#include "support/random.hpp"

namespace lamarck::problems {
namespace {

constexpr std::uint64_t k_most_steps = 4'000'000;
constexpr std::size_t k_most_genes = 2'000'000;

/// True if a few random descents put the backtracking so far past its budget that it is not worth starting.
/// Their mean is an unbiased estimate of its steps (Knuth 1975).
bool is_far_over_budget(const Group& group, PartialConfiguration& partial)
{
    constexpr int k_descents = 64;
    constexpr double k_margin = 1000;
    support::Random random(0);
    double steps = 0;
    for (int i = 0; i < k_descents; ++i) {
        double width = 1;
        for (const Step& step : group.steps) {
            if (partial.open(step.slot)) {
                const Domain& domain = partial.space().parameters()[step.slot].domain;
                partial.set(step.slot, domain.draw_uniform(random));
                width *= static_cast<double>(domain.size());
            }
            steps += width;
            if (partial.first_violated(step) != nullptr) {
                break;
            }
        }
    }
    return steps / k_descents > k_margin * k_most_steps;
}

} // namespace

std::optional<Listing> Listing::of(const Space& space, const Group& group)
{
    Listing listing(group);
    PartialConfiguration partial(space);
    if (is_far_over_budget(group, partial)) {
        return std::nullopt;
    }
    std::uint64_t steps_left = k_most_steps;
    return listing.extend(group, 0, partial, steps_left) ? std::optional(std::move(listing)) : std::nullopt;
}

void Listing::apply(std::uint64_t index, Configuration& configuration) const
{
    for (std::size_t i = 0; i < m_parameters.size(); ++i) {
        configuration.genes[m_parameters[i]] = m_genes[index * m_parameters.size() + i];
    }
}

bool Listing::extend(const Group& group, std::size_t depth, PartialConfiguration& partial, std::uint64_t& steps_left)
{
    if (depth == group.steps.size()) {
        for (const Slot slot : m_parameters) {
            m_genes.push_back(partial.configuration().genes[slot]);
        }
        return m_genes.size() <= k_most_genes;
    }
    const Step& step = group.steps[depth];
    const Domain* domain = partial.open(step.slot) ? &partial.space().parameters()[step.slot].domain : nullptr;
    const std::uint64_t choices = domain != nullptr ? domain->size() : 1;
    if (choices > steps_left || (domain != nullptr && domain->is_continuous())) {
        return false;
    }
    steps_left -= choices;
    for (std::uint64_t rank = 0; rank < choices; ++rank) {
        if (domain != nullptr) {
            partial.set(step.slot, domain->at(rank));
        }
        if (partial.first_violated(step) == nullptr && !extend(group, depth + 1, partial, steps_left)) {
            return false;
        }
    }
    return true;
}

} // namespace lamarck::problems
