#include "problems/space/sampler.hpp"

#include "problems/space/solver.hpp"
#include "support/error.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include <fmt/core.h>

namespace lamarck::problems {
namespace {

// In the unit of PartialConfiguration::effort(); ten million take about a second.
constexpr std::uint64_t k_easy_effort = 20'000;
constexpr std::uint64_t k_turn_effort = 200'000;
constexpr std::uint64_t k_hard_effort = 30'000'000;
constexpr std::uint64_t k_novelty_effort = 5'000'000;

constexpr int k_draws_before_scan = 50;
constexpr std::uint64_t k_largest_scan = 100'000'000;
constexpr std::size_t k_most_remembered = 64;

/// The constraints that one unconstrained draw of the group violates.
std::set<std::size_t> violated_by_random_draw(const Group& group, PartialConfiguration& partial,
                                              support::Random& random)
{
    std::set<std::size_t> violated;
    for (const Step& step : group.steps) {
        if (partial.open(step.slot)) {
            partial.set(step.slot, partial.space().parameters()[step.slot].domain.draw(random));
        }
        for (const Clause& clause : step.clauses) {
            if (clause.test.violation(partial.values()) > 0) {
                violated.insert(clause.constraint);
            }
        }
    }
    return violated;
}

[[noreturn]] void refuse_empty(const Group& group, PartialConfiguration& partial, support::Random& random,
                               std::string_view summary)
{
    constexpr int k_draws = 2000;
    constexpr std::size_t k_most_named = 5;
    std::map<std::size_t, int> rejections;
    for (int i = 0; i < k_draws; ++i) {
        for (const std::size_t constraint : violated_by_random_draw(group, partial, random)) {
            ++rejections[constraint];
        }
    }
    std::vector<std::pair<std::size_t, int>> ranked(rejections.begin(), rejections.end());
    std::stable_sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) { return a.second > b.second; });
    ranked.resize(std::min(ranked.size(), k_most_named));
    std::string message = fmt::format("{}; loosen the constraints that reject most, or widen the values:", summary);
    for (const auto& [index, count] : ranked) {
        const Expression& constraint = partial.space().constraints()[index];
        message += fmt::format("\n  {}: {} rejects {:.4g} % of draws", constraint.place(),
                               support::in_quotes(constraint.text()), 100.0 * count / k_draws);
    }
    throw support::InputError(message);
}

} // namespace

Sampler::Sampler(const Space& space) : m_space(space), m_partial(space), m_states(space.groups().size()) {}

Configuration Sampler::draw(support::Random& random)
{
    Configuration result{std::vector<Gene>(m_space.parameters().size())};
    for (std::size_t group = 0; group < m_states.size(); ++group) {
        draw_group(group, random, result);
    }
    return result;
}

std::optional<Configuration> Sampler::draw_new(support::Random& random, const IsKnown& is_known)
{
    const std::uint64_t effort_limit = m_partial.effort() + k_novelty_effort;
    for (std::uint64_t draws = 1; !m_scan; ++draws) {
        if (Configuration candidate = draw(random); !is_known(candidate)) {
            return candidate;
        }
        const bool is_spent = m_partial.effort() + draws > effort_limit;
        if (draws == k_draws_before_scan || is_spent) {
            start_scan(random);
        }
        if (is_spent && !m_scan) {
            return std::nullopt;
        }
    }
    return continue_scan(is_known);
}

const std::optional<Listing>& Sampler::listing(std::size_t group)
{
    GroupState& state = m_states[group];
    if (!std::exchange(state.was_listed, true)) {
        state.listing = Listing::of(m_space, m_space.groups()[group]);
    }
    return state.listing;
}

void Sampler::draw_group(std::size_t group, support::Random& random, Configuration& result)
{
    const Group& members = m_space.groups()[group];
    GroupState& state = m_states[group];
    state.is_hard = state.is_hard || !m_partial.draw_until_valid(members, random, k_easy_effort);
    if (state.is_hard && listing(group)) {
        if (state.listing->size() == 0) {
            refuse_empty(members, m_partial, random, "no configuration is valid");
        }
        state.listing->apply(random.below(state.listing->size()), result);
        return;
    }
    const bool is_fresh = !state.is_hard || search_hard_group(group, random);
    if (!is_fresh && state.found.empty()) {
        refuse_empty(members, m_partial, random, "no valid configuration was found in a bounded search");
    }
    const Configuration& source = is_fresh ? m_partial.configuration() : random.pick(state.found);
    for (const Slot slot : members.parameters) {
        result.genes[slot] = source.genes[slot];
    }
}

/// Local search and rejection take turns, since a constraint may offer no slope to follow.
bool Sampler::search_hard_group(std::size_t group, support::Random& random)
{
    const Group& members = m_space.groups()[group];
    const std::uint64_t limit = m_partial.effort() + k_hard_effort;
    for (std::uint64_t turn = k_turn_effort; m_partial.effort() + turn < limit; turn += turn / 2) {
        if (solve(members, m_partial, random, m_partial.effort() + turn) ||
            m_partial.draw_until_valid(members, random, turn)) {
            if (m_states[group].found.size() < k_most_remembered) {
                m_states[group].found.push_back(m_partial.configuration());
            }
            return true;
        }
    }
    return false;
}

void Sampler::start_scan(support::Random& random)
{
    std::uint64_t size = 1;
    for (std::size_t group = 0; group < m_states.size(); ++group) {
        if (!listing(group) || size > k_largest_scan) {
            return;
        }
        size *= listing(group)->size();
    }
    std::uint64_t stride = 1 + random.below(size);
    while (std::gcd(stride, size) != 1) {
        ++stride;
    }
    m_scan = Scan{size, stride, random.below(size), size};
}

std::optional<Configuration> Sampler::continue_scan(const IsKnown& is_known)
{
    Configuration candidate{std::vector<Gene>(m_space.parameters().size())};
    // The walk moves on only past known configurations, because the caller need not take the one it is offered.
    for (; m_scan->left > 0; --m_scan->left, m_scan->position = (m_scan->position + m_scan->stride) % m_scan->size) {
        std::uint64_t index = m_scan->position;
        for (const GroupState& state : m_states) {
            state.listing->apply(index % state.listing->size(), candidate);
            index /= state.listing->size();
        }
        if (!is_known(candidate)) {
            return candidate;
        }
    }
    return std::nullopt;
}

} // namespace lamarck::problems
