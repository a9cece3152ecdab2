#include "analysis/evidence.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include <fmt/core.h>

namespace lamarck::analysis {
using problems::Domain;
using problems::Gene;
using problems::Slot;
using problems::Space;
namespace {

/// Up to this size, counting in a table is faster than sorting.
constexpr std::uint64_t k_largest_counted_domain = 4096;

/// The ranks that occur in a column, rising, and how often.
struct RankCounts {
    std::vector<std::uint64_t> ranks;
    std::vector<std::size_t> counts;
    std::size_t total = 0;
};

RankCounts count_ranks(const Domain& domain, std::vector<std::uint64_t> ranks)
{
    RankCounts found{.total = ranks.size()};
    if (domain.size() <= k_largest_counted_domain) {
        std::vector<std::size_t> counts(domain.size());
        for (const std::uint64_t rank : ranks) {
            ++counts[rank];
        }
        for (std::uint64_t rank = 0; rank < counts.size(); ++rank) {
            if (counts[rank] > 0) {
                found.ranks.push_back(rank);
                found.counts.push_back(counts[rank]);
            }
        }
        return found;
    }
    std::sort(ranks.begin(), ranks.end());
    for (const std::uint64_t rank : ranks) {
        if (found.ranks.empty() || found.ranks.back() != rank) {
            found.ranks.push_back(rank);
            found.counts.push_back(0);
        }
        ++found.counts.back();
    }
    return found;
}

/// Bands of about equal numbers of trials. A value that would fill one gets its own.
std::vector<Code> codes_of_bands(const RankCounts& seen, std::size_t bands)
{
    const std::size_t share = (seen.total + bands - 1) / bands;
    std::vector<Code> codes;
    Code code = 0;
    std::size_t filled = 0;
    for (const std::size_t count : seen.counts) {
        if (filled >= share || (filled > 0 && count >= share)) {
            ++code;
            filled = 0;
        }
        codes.push_back(code);
        filled += count;
    }
    return codes;
}

/// The most frequent values keep a level each, and the others share the last.
std::vector<Code> codes_of_commonest(const RankCounts& seen)
{
    std::vector<std::size_t> order(seen.ranks.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return seen.counts[a] > seen.counts[b]; });
    order.resize(k_most_levels - 1);
    std::sort(order.begin(), order.end());
    std::vector<Code> codes(seen.ranks.size(), k_most_levels - 1);
    for (std::size_t code = 0; code < order.size(); ++code) {
        codes[order[code]] = static_cast<Code>(code);
    }
    return codes;
}

/// The level of each rank that occurs.
std::vector<Code> codes_of_ranks(const Domain& domain, const RankCounts& seen, const BandOptions& options)
{
    const std::size_t bands =
        std::clamp(seen.total / options.trials_per_band, options.fewest_bands, options.most_bands);
    if (domain.is_ordered() && domain.size() > options.largest_plain_domain && seen.ranks.size() > bands) {
        return codes_of_bands(seen, bands);
    }
    if (seen.ranks.size() > k_most_levels) {
        return codes_of_commonest(seen);
    }
    std::vector<Code> codes(seen.ranks.size());
    std::iota(codes.begin(), codes.end(), Code{0});
    return codes;
}

/// Gathers the values of a level's trials, and keeps that of the best one.
class LevelBuilder {
public:
    void add(Gene gene, std::uint64_t rank, std::optional<double> cost)
    {
        if (m_is_empty || (cost && (!m_cost || *cost < *m_cost))) {
            m_best = gene;
            m_cost = cost;
        }
        m_low = m_is_empty ? std::pair(rank, gene) : std::min(m_low, std::pair(rank, gene));
        m_high = m_is_empty ? std::pair(rank, gene) : std::max(m_high, std::pair(rank, gene));
        m_is_empty = false;
    }

    Level finish(const Domain& domain) const
    {
        const Level::Kind several = domain.is_ordered() ? Level::Kind::band : Level::Kind::rest;
        return {m_low == m_high ? Level::Kind::value : several, domain.value(m_low.second), domain.value(m_high.second),
                domain.value(m_best), m_best};
    }

private:
    bool m_is_empty = true;
    Gene m_best{};
    std::optional<double> m_cost;
    std::pair<std::uint64_t, Gene> m_low;
    std::pair<std::uint64_t, Gene> m_high;
};

Factor factor_of(const problems::Parameter& parameter, Slot slot, std::span<const results::Reading> trials,
                 const std::set<results::SearchKey>& fixing_searches, const BandOptions& options)
{
    const Domain& domain = parameter.domain;
    Factor factor{parameter.name, domain.is_ordered(), {}, std::vector<Code>(trials.size())};
    std::vector<std::uint64_t> ranks;
    std::vector<Gene> genes;
    for (std::size_t trial = 0; trial < trials.size(); ++trial) {
        const Gene gene = trials[trial].configuration.genes[slot];
        if (gene == Gene::inactive || fixing_searches.contains(trials[trial].search)) {
            factor.codes[trial] = gene == Gene::inactive ? k_inactive : k_fixed;
        } else {
            genes.push_back(gene);
            ranks.push_back(domain.rank(gene));
        }
    }
    const RankCounts seen = count_ranks(domain, ranks);
    const std::vector<Code> codes = codes_of_ranks(domain, seen, options);
    std::vector<LevelBuilder> builders(codes.empty() ? 0 : *std::max_element(codes.begin(), codes.end()) + 1U);
    for (std::size_t trial = 0, next = 0; trial < trials.size(); ++trial) {
        if (Code& code = factor.codes[trial]; is_level(code)) {
            code = codes[std::lower_bound(seen.ranks.begin(), seen.ranks.end(), ranks[next]) - seen.ranks.begin()];
            builders[code].add(genes[next], ranks[next], trials[trial].cost);
            ++next;
        }
    }
    for (const LevelBuilder& builder : builders) {
        factor.levels.push_back(builder.finish(domain));
    }
    return factor;
}

/// By slot, the searches that left the parameter no free choice.
std::vector<std::set<results::SearchKey>> find_fixing_searches(const Space& space,
                                                               std::span<const results::Search> searches)
{
    std::vector<std::set<results::SearchKey>> fixing_searches(space.parameters().size());
    for (const results::Search& search : searches) {
        for (Slot slot = 0; slot < fixing_searches.size(); ++slot) {
            if (search.plan.fixed_parameters.has(space.parameters()[slot].name)) {
                fixing_searches[slot].insert(search.key);
            }
        }
        for (const problems::DerivedOption& option : space.derived()) {
            if (search.plan.fixed_parameters.has(option.name)) {
                for (const Slot slot : parameters_behind(space, option.formula)) {
                    fixing_searches[slot].insert(search.key);
                }
            }
        }
    }
    return fixing_searches;
}

std::vector<std::size_t> rank_working(std::span<const results::Reading> trials)
{
    std::vector<std::pair<double, std::size_t>> costs;
    for (std::size_t trial = 0; trial < trials.size(); ++trial) {
        if (trials[trial].cost) {
            costs.emplace_back(*trials[trial].cost, trial);
        }
    }
    std::sort(costs.begin(), costs.end());
    std::vector<std::size_t> working(costs.size());
    std::transform(costs.begin(), costs.end(), working.begin(), [](const auto& one) { return one.second; });
    return working;
}

} // namespace

std::string Level::str() const
{
    if (kind == Kind::rest) {
        return "other values";
    }
    const std::string text = kind == Kind::band ? low.str() + " to " + high.str() : value.str();
    return text.empty() ? "\"\"" : text;
}

bool Factor::has_bands() const
{
    return std::any_of(levels.begin(), levels.end(),
                       [](const Level& level) { return level.kind == Level::Kind::band; });
}

std::vector<Slot> parameters_behind(const Space& space, const problems::Expression& expression)
{
    const std::size_t parameters = space.parameters().size();
    std::set<Slot> met;
    for (std::vector<Slot> open = expression.slots(); !open.empty();) {
        const Slot slot = open.back();
        open.pop_back();
        if (slot >= parameters + space.derived().size() || !met.insert(slot).second) {
            continue;
        }
        const auto source = slot < parameters ? space.parameters()[slot].when
                                              : std::optional(space.derived()[slot - parameters].formula);
        for (const Slot next : source ? source->slots() : std::vector<Slot>()) {
            open.push_back(next);
        }
    }
    return {met.begin(), met.lower_bound(parameters)};
}

Evidence gather_evidence(const Space& space, std::span<const results::Reading> readings,
                         std::span<const results::Search> searches, const BandOptions& options)
{
    Evidence evidence{space, readings, {}, rank_working(readings)};
    const auto fixing_searches = find_fixing_searches(space, searches);
    for (Slot slot = 0; slot < fixing_searches.size(); ++slot) {
        evidence.factors.push_back(factor_of(space.parameters()[slot], slot, readings, fixing_searches[slot], options));
    }
    evidence.has_linked_populations = std::any_of(searches.begin(), searches.end(), [](const results::Search& search) {
        const ga::Settings& settings = search.plan.settings;
        return settings.populations > 1 &&
               (settings.strategy == ga::StrategyKind::guided || settings.topology != ga::Topology::none);
    });
    return evidence;
}

std::optional<std::string> find_shortage(const Evidence& evidence)
{
    const std::size_t working = evidence.working.size();
    if (working >= k_fewest_working_trials) {
        return std::nullopt;
    }
    return fmt::format("{} of {} worked, and an analysis needs at least {}; tune or import {} more, and expect to need "
                       "about ten for each parameter that matters",
                       working, support::count_of(evidence.trials.size(), "trial"), k_fewest_working_trials,
                       k_fewest_working_trials - working);
}

} // namespace lamarck::analysis
