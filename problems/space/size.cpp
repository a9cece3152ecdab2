#include "problems/space/size.hpp"

#include "problems/space/listing.hpp"
#include "support/numbers.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

namespace lamarck::problems {
namespace {

constexpr std::uint64_t k_estimate_effort = 2'000'000;
constexpr std::uint64_t k_largest_scanned_domain = 16;
constexpr double k_log10_of_quick_count = 5;

long double weight_of(const Domain& domain)
{
    return domain.is_continuous() ? 1 : static_cast<long double>(domain.size());
}

/// Sets an active parameter to a random value that passes the step's clauses.
/// Returns the number of such values, or an unbiased estimate of it.
long double choose(const Step& step, PartialConfiguration& partial, support::Random& random)
{
    const Domain& domain = partial.space().parameters()[step.slot].domain;
    if (domain.size() > k_largest_scanned_domain) {
        partial.set(step.slot, domain.draw_uniform(random));
        return partial.first_violated(step) == nullptr ? weight_of(domain) : 0;
    }
    std::size_t passing = 0;
    Gene chosen = domain.at(0);
    for (std::uint64_t rank = 0; rank < domain.size(); ++rank) {
        partial.set(step.slot, domain.at(rank));
        if (partial.first_violated(step) == nullptr && random.below(++passing) == 0) {
            chosen = domain.at(rank);
        }
    }
    partial.set(step.slot, chosen);
    return static_cast<long double>(passing);
}

long double estimate(const Space& space, const Group& group)
{
    support::Random random(0);
    PartialConfiguration partial(space);
    const std::uint64_t effort = k_estimate_effort / std::max<std::size_t>(1, space.groups().size() / 4);
    long double total = 0;
    long double walks = 0;
    for (; partial.effort() < effort; ++walks) {
        long double weight = 1;
        for (auto step = group.steps.begin(); step != group.steps.end() && weight > 0; ++step) {
            weight *=
                partial.open(step->slot) ? choose(*step, partial, random) : partial.first_violated(*step) == nullptr;
        }
        total += weight;
    }
    return total / walks;
}

std::optional<std::uint64_t> count(const Space& space, const Group& group)
{
    const Parameter& first = space.parameters()[group.parameters.front()];
    const bool is_free =
        group.parameters.size() == 1 && !first.when &&
        std::all_of(group.steps.begin(), group.steps.end(), [](const Step& step) { return step.clauses.empty(); });
    if (is_free) {
        return static_cast<std::uint64_t>(weight_of(first.domain));
    }
    const auto listing = Listing::of(space, group);
    return listing ? std::optional(listing->size()) : std::nullopt;
}

double log10_of_product(const Space& space, const Group& group)
{
    double sum = 0;
    for (const Slot slot : group.parameters) {
        sum += static_cast<double>(std::log10(weight_of(space.parameters()[slot].domain)));
    }
    return sum;
}

} // namespace

std::string SpaceSize::describe() const
{
    std::string text;
    if (exact) {
        text = support::with_separators(*exact);
    } else {
        const double exponent = std::floor(log10 + 0.005);
        text = fmt::format("{} {:.1f}e{:+03}", is_upper_bound ? "at most" : "about", std::pow(10, log10 - exponent),
                           static_cast<int>(exponent));
    }
    return real_intervals == 0 ? text : text + " times " + support::count_of(real_intervals, "real interval");
}

SpaceSize measure_size(const Space& space)
{
    SpaceSize size{1};
    for (const Group& group : space.groups()) {
        // Once the total can only be an estimate, a long count buys nothing.
        const bool is_worth_counting = size.exact || log10_of_product(space, group) < k_log10_of_quick_count;
        const auto counted = is_worth_counting ? count(space, group) : std::nullopt;
        if (counted == 0) {
            return {0, -std::numeric_limits<double>::infinity()};
        }
        const long double number = counted ? static_cast<long double>(*counted) : estimate(space, group);
        const bool is_unknown = !counted && !(number > 0 && std::isfinite(number));
        size.is_upper_bound = size.is_upper_bound || is_unknown;
        size.log10 += is_unknown ? log10_of_product(space, group) : static_cast<double>(std::log10(number));
        size.exact = size.exact && counted && size.log10 < 18 ? std::optional(*size.exact * *counted) : std::nullopt;
    }
    for (const Parameter& parameter : space.parameters()) {
        size.real_intervals += parameter.domain.is_continuous() ? 1 : 0;
    }
    return size;
}

} // namespace lamarck::problems
