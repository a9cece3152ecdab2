#include "problems/exastencils/starter/default_space.hpp"

#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::problems {
namespace {

constexpr const char* k_traded = "traded_levels";
constexpr std::int64_t k_most_per_axis = 1024;
constexpr std::int64_t k_most_parts = k_most_per_axis * k_most_per_axis * k_most_per_axis;

/// The three keys whose product, times 2 to the level, is the number of cells along an axis.
struct Axis {
    std::string blocks;
    std::string fragments;
    std::string length;
    std::int64_t units = 1; ///< The user's product.
};

std::vector<Axis> axes_of(const UserCase& user)
{
    std::vector<Axis> axes;
    for (const char name : user.axes()) {
        Axis axis{fmt::format("domain_rect_numBlocks_{}", name), fmt::format("domain_rect_numFragsPerBlock_{}", name),
                  fmt::format("domain_fragmentLength_{}", name)};
        for (const std::string& key : {axis.blocks, axis.fragments, axis.length}) {
            axis.units *= user.number(key, 1, k_most_per_axis);
        }
        axes.push_back(std::move(axis));
    }
    return axes;
}

Count constant(std::int64_t number)
{
    return {std::to_string(number), number, number};
}

Count own_product(const UserCase& user, const std::vector<Axis>& axes, std::string Axis::*key)
{
    std::int64_t product = 1;
    for (const Axis& axis : axes) {
        product *= user.value(axis.*key).integer();
    }
    return constant(product);
}

bool may_change(SpaceBuilder& builder, const std::vector<Axis>& axes)
{
    const Layers& layers = builder.user().layers();
    // From layer 3 on, the generator adds the communication itself.
    if (!builder.user().has_layer_3() && !layers.generates_solver() && !layers.mentions(R"(\bcommunicat(?:e|ing)\b)")) {
        builder.note("the decomposition is not searched: the layer files never communicate between fragments");
        return false;
    }
    std::vector<std::string> keys{"mpi_enabled", "mpi_numThreads", "domain_numBlocks", "domain_numFragmentsPerBlock"};
    for (const Axis& axis : axes) {
        keys.insert(keys.end(), {axis.blocks, axis.fragments, axis.length});
    }
    return builder.are_free(keys, "the decomposition");
}

/// A domain with fewer units than CPUs can be cut further only by giving up a level for twice the units on each axis.
/// Returns how many levels may go that way.
std::int64_t add_level_trade(SpaceBuilder& builder, const std::vector<Axis>& axes, std::int64_t cpus, bool has_proxy)
{
    const UserCase& user = builder.user();
    const std::int64_t finest = user.number("maxLevel", 0, 30);
    std::int64_t units = 1;
    for (const Axis& axis : axes) {
        units = std::min(units * axis.units, cpus);
    }
    std::vector<Value> choices{Value(0)};
    for (std::int64_t traded = 1; units < cpus && finest - traded >= 2; ++traded, units <<= axes.size()) {
        choices.emplace_back(traded);
    }
    if (choices.size() == 1 || !builder.are_free({"minLevel", "maxLevel"}, "a finer decomposition")) {
        return 0;
    }
    if (names_levels_by_number(user.layers())) {
        builder.note("a finer decomposition is not searched: it would shift the levels, which the layer files name by "
                     "number");
        return 0;
    }
    builder.add_parameter(k_traded, choices, Value(0), "", true);
    builder.derive("maxLevel",
                   fmt::format("{} - {}{}", finest, k_traded, has_proxy ? fmt::format(" - {}", k_fewer_levels) : ""),
                   "Each traded level doubles the room for blocks and fragments along every axis.");
    if (const std::int64_t coarsest = user.value("minLevel").integer(); coarsest > 0) {
        builder.derive("minLevel", fmt::format("max({} - {}, 0)", coarsest, k_traded));
    }
    if (has_proxy) {
        builder.require(fmt::format("maxLevel > {}", builder.term("minLevel")), "The proxy keeps two levels.");
    }
    return choices.back().integer();
}

std::vector<Value> divisors(std::int64_t number, std::int64_t most)
{
    std::vector<Value> found;
    for (std::int64_t divisor = 1; divisor <= std::min(number, most); ++divisor) {
        if (number % divisor == 0) {
            found.emplace_back(divisor);
        }
    }
    return found;
}

/// Searches one factor on every axis, and derives their product as `total`.
Count add_factor(SpaceBuilder& builder, const std::vector<Axis>& axes, std::string Axis::*key, std::int64_t traded,
                 std::int64_t most, const std::string& total)
{
    Count count = own_product(builder.user(), axes, key);
    std::vector<std::string> terms;
    bool is_searched = false;
    count.most = 1;
    for (const Axis& axis : axes) {
        const std::vector<Value> values = divisors(axis.units << traded, most);
        is_searched = builder.search(axis.*key, values) || is_searched;
        terms.push_back(builder.term(axis.*key));
        count.most *= std::max(values.back().integer(), builder.user().value(axis.*key).integer());
    }
    if (is_searched) {
        builder.derive(total, support::join(terms, " * "));
        count.term = total;
    }
    return count;
}

void keep_size(SpaceBuilder& builder, const std::vector<Axis>& axes, bool trades_levels)
{
    std::string reason = "The finest grid keeps its size.";
    for (const Axis& axis : axes) {
        if (!trades_levels && !builder.is_defined(axis.blocks) && !builder.is_defined(axis.fragments)) {
            continue;
        }
        const std::string units =
            fmt::format("{}{}", axis.units, trades_levels ? fmt::format(" * 2 ** {}", k_traded) : "");
        const std::string parts = fmt::format("({} * {})", builder.term(axis.blocks), builder.term(axis.fragments));
        builder.derive(axis.length, fmt::format("{} // {}", units, parts));
        builder.require(fmt::format("{} % {} == 0", units, parts), std::exchange(reason, ""));
    }
}

bool is_generated_rectangle(const UserCase& user)
{
    return user.is_on("domain_rect_generate") && user.is_on("domain_onlyRectangular") &&
           !user.is_on("domain_readFromFile");
}

/// Joins blocks into longer fragments, on the axis that has the most. Returns the ranks that are left.
std::int64_t join_blocks(SpaceBuilder& builder, std::int64_t cpus)
{
    const UserCase& user = builder.user();
    const std::vector<Axis> axes = axes_of(user);
    const auto blocks_on = [&](const Axis& axis) { return user.value(axis.blocks).integer(); };
    std::int64_t ranks = own_product(user, axes, &Axis::blocks).own;
    while (ranks > cpus) {
        const Axis& axis = *std::max_element(axes.begin(), axes.end(),
                                             [&](const Axis& a, const Axis& b) { return blocks_on(a) < blocks_on(b); });
        const std::int64_t factor = divisors(blocks_on(axis), k_most_per_axis).at(1).integer();
        ranks /= factor;
        builder.change(axis.blocks, Value(blocks_on(axis) / factor));
        builder.change(axis.length, Value(user.value(axis.length).integer() * factor));
        builder.change("domain_numBlocks", Value(ranks));
        builder.change("mpi_numThreads", Value(ranks));
    }
    return ranks;
}

} // namespace

void fit_to_cpus(SpaceBuilder& builder, std::int64_t cpus)
{
    const UserCase& user = builder.user();
    const bool is_rectangle = is_generated_rectangle(user);
    const std::int64_t own_ranks = is_rectangle ? own_product(user, axes_of(user), &Axis::blocks).own
                                                : user.number("domain_numBlocks", 1, k_most_parts);
    const std::int64_t own_threads = user.is_on("omp_enabled") ? user.number("omp_numThreads", 1, k_most_parts) : 1;
    const std::int64_t ranks = is_rectangle ? join_blocks(builder, cpus) : own_ranks;
    const std::int64_t threads = std::clamp<std::int64_t>(cpus / ranks, 1, own_threads);
    if (threads != own_threads) {
        builder.change("omp_numThreads", Value(threads));
    }
    if (ranks != own_ranks || threads != own_threads) {
        builder.note(fmt::format("your configuration needs {} CPUs and there are {}, so the baseline has {} with {}; "
                                 "--cpus is for a larger machine",
                                 own_ranks * own_threads, cpus,
                                 support::count_of(static_cast<std::size_t>(ranks), "rank"),
                                 support::count_of(static_cast<std::size_t>(threads), "thread")));
    }
}

bool names_levels_by_number(const Layers& layers)
{
    return layers.mentions(R"(@\s*(?:\d|\((?:[^()\n]*[^-+\s\w(])?\s*\d|\([^()\n]*\b(?:to|and|but|not)\s+\d)|)"
                           R"(\bm(?:in|ax)Level\b(?!\s*=[^=])|\blevels?\s*\()");
}

Decomposition add_decomposition(SpaceBuilder& builder, std::int64_t cpus, bool has_proxy)
{
    const UserCase& user = builder.user();
    if (!is_generated_rectangle(user)) {
        builder.note("the decomposition is not searched: the domain is not a generated rectangle");
        return {constant(user.number("domain_numBlocks", 1, k_most_parts)),
                constant(user.number("domain_numFragmentsPerBlock", 1, k_most_parts))};
    }
    const std::vector<Axis> axes = axes_of(user);
    Decomposition result{own_product(user, axes, &Axis::blocks), own_product(user, axes, &Axis::fragments)};
    if (!may_change(builder, axes)) {
        return result;
    }
    builder.heading("The decomposition. Cells along an axis = blocks * fragments * fragment length * 2 ** level.");
    const std::int64_t traded = add_level_trade(builder, axes, cpus, has_proxy);
    if (user.is_on("mpi_enabled")) {
        result.ranks = add_factor(builder, axes, &Axis::blocks, traded, cpus, "domain_numBlocks");
    } else {
        builder.note("MPI ranks are not searched: the knowledge file has mpi_enabled = false");
    }
    result.fragments = add_factor(builder, axes, &Axis::fragments, traded, cpus, "domain_numFragmentsPerBlock");
    keep_size(builder, axes, traded > 0);
    if (builder.is_defined("domain_numBlocks")) {
        builder.derive("mpi_numThreads", "domain_numBlocks");
        builder.search_flag("mpi_useCustomDatatypes", "domain_numBlocks > 1");
    }
    return result;
}

} // namespace lamarck::problems
