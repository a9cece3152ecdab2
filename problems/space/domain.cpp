#include "problems/space/domain.hpp"

#include "support/encoding.hpp"
#include "support/formats/json.hpp"
#include "support/numbers.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::problems {
namespace {

constexpr std::uint64_t k_interval_points = 1'000'001;
constexpr double k_pareto_shape = 0.2; ///< About half of all draws fall on the first 30 values of a huge range.

/// Hides the binary rounding of `first + rank * step`, so that users see 0.3 and not 0.30000000000000004.
constexpr int k_range_digits = 14;

Gene gene_of_real(double value)
{
    // Adding zero turns -0.0, whose bits are those of Gene::inactive, into 0.0.
    return static_cast<Gene>(std::bit_cast<std::int64_t>(value + 0.0));
}

/// As few digits as keep the points of an interval's grid about apart.
int digits_for(double low, double high)
{
    const double narrowness = std::max(std::abs(low), std::abs(high)) / (high - low);
    return std::clamp(6 + static_cast<int>(std::log10(narrowness)), 6, 17);
}

} // namespace

Domain::Domain(Kind kind, std::vector<Value> values, std::uint64_t size, bool ordered)
    : m_kind(kind), m_values(std::move(values)), m_size(size), m_ordered(ordered)
{
}

Domain Domain::list(std::vector<Value> values, bool ordered)
{
    if (ordered && std::all_of(values.begin(), values.end(), [](Value value) { return value.is_number(); })) {
        std::sort(values.begin(), values.end(), [](Value a, Value b) { return a.real() < b.real(); });
    }
    const std::size_t size = values.size();
    return {Kind::list, std::move(values), size, ordered};
}

Domain Domain::range(Value first, Value last, Value step, bool ordered)
{
    const auto is_real = [](Value value) { return value.type() == Value::Type::real; };
    if (!is_real(first) && !is_real(last) && !is_real(step)) {
        const auto steps = static_cast<std::uint64_t>((last.integer() - first.integer()) / step.integer());
        return {Kind::range, {first, last, step}, steps + 1, ordered};
    }
    const double rounding = 1e-6 + 1e-15 * (std::abs(first.real()) + std::abs(last.real())) / step.real();
    const auto steps = static_cast<std::uint64_t>((last.real() - first.real()) / step.real() + rounding);
    return {Kind::range, {Value(first.real()), Value(last.real()), Value(step.real())}, steps + 1, ordered};
}

Domain Domain::interval(double low, double high, Scale scale)
{
    Domain domain(Kind::interval, {Value(low), Value(high)}, k_interval_points, true);
    domain.m_scale = scale;
    return domain;
}

Domain Domain::only(std::vector<Gene> genes) const
{
    Domain domain = *this;
    std::sort(genes.begin(), genes.end());
    domain.m_start = genes.size() == 1 ? Start::uniform : m_start;
    domain.m_kept = std::move(genes);
    return domain;
}

bool Domain::keeps(Gene gene) const
{
    return m_kept.empty() || std::binary_search(m_kept.begin(), m_kept.end(), gene);
}

Gene Domain::at(std::uint64_t rank) const
{
    if (!m_kept.empty()) {
        return m_kept[rank];
    }
    if (m_kind != Kind::interval) {
        return static_cast<Gene>(rank);
    }
    const double low = m_values[0].real();
    const double high = m_values[1].real();
    if (rank == 0 || rank == m_size - 1) {
        return gene_of_real(rank == 0 ? low : high);
    }
    const double share = static_cast<double>(rank) / static_cast<double>(m_size - 1);
    const double exact = m_scale == Scale::linear ? std::lerp(low, high, share)
                                                  : std::exp(std::lerp(std::log(low), std::log(high), share));
    return gene_of_real(std::clamp(support::round_to_digits(exact, digits_for(low, high)), low, high));
}

std::uint64_t Domain::rank(Gene gene) const
{
    if (!m_kept.empty()) {
        return std::lower_bound(m_kept.begin(), m_kept.end() - 1, gene) - m_kept.begin();
    }
    if (m_kind != Kind::interval) {
        return static_cast<std::uint64_t>(gene);
    }
    const auto scaled = [&](Value v) { return m_scale == Scale::linear ? v.real() : std::log(v.real()); };
    const double share = (scaled(value(gene)) - scaled(m_values[0])) / (scaled(m_values[1]) - scaled(m_values[0]));
    return static_cast<std::uint64_t>(std::llround(share * static_cast<double>(m_size - 1)));
}

Gene Domain::moved(Gene gene, std::int64_t ranks) const
{
    const auto from = static_cast<std::int64_t>(rank(gene));
    const auto last = static_cast<std::int64_t>(size()) - 1;
    // Neighbours on an interval's grid can round to the same value, and a move must get past those.
    for (ranks = std::clamp(ranks, -last, last);; ranks *= 2) {
        const Gene result = at(static_cast<std::uint64_t>(std::clamp<std::int64_t>(from + ranks, 0, last)));
        if (!is_continuous() || ranks == 0 || from + ranks <= 0 || from + ranks >= last ||
            (ranks > 0 ? value(result).real() > value(gene).real() : value(result).real() < value(gene).real())) {
            return result;
        }
    }
}

Value Domain::value(Gene gene) const
{
    const auto bits = static_cast<std::int64_t>(gene);
    if (gene == Gene::inactive) {
        return {};
    }
    if (m_kind == Kind::list) {
        return m_values[static_cast<std::size_t>(bits)];
    }
    return m_kind == Kind::range ? range_value(bits) : Value(std::bit_cast<double>(bits));
}

Value Domain::range_value(std::int64_t rank) const
{
    const Value first = m_values[0];
    const Value step = m_values[2];
    if (step.type() == Value::Type::integer) {
        return Value(first.integer() + rank * step.integer());
    }
    if (rank == 0) {
        return first;
    }
    // Near zero the sum cancels leading digits, and that many fewer can be trusted.
    const double offset = static_cast<double>(rank) * step.real();
    const double exact = first.real() + offset;
    const double magnitude = std::max({std::abs(first.real()), offset, step.real()});
    double rounded = 0;
    if (std::abs(exact) >= 1e-13 * magnitude) {
        const int cancelled = std::max(0, static_cast<int>(std::log10(magnitude / std::abs(exact))));
        rounded = support::round_to_digits(exact, k_range_digits - cancelled);
    }
    return Value(std::min(rounded, m_values[1].real()));
}

std::optional<Gene> Domain::find(Value value) const
{
    const auto gene = find_in_whole(value);
    return gene && keeps(*gene) ? gene : std::nullopt;
}

std::optional<Gene> Domain::find_in_whole(Value value) const
{
    if (m_kind == Kind::list) {
        auto found = std::find(m_values.begin(), m_values.end(), value);
        if (found == m_values.end() && value.is_text()) {
            found = std::find_if(m_values.begin(), m_values.end(), [text = support::compose(value.text())](Value own) {
                return own.is_text() && support::compose(own.text()) == text;
            });
        }
        return found == m_values.end() ? std::nullopt : std::optional(static_cast<Gene>(found - m_values.begin()));
    }
    if (!value.is_number() || !(value.real() >= m_values[0].real() && value.real() <= m_values[1].real())) {
        return std::nullopt;
    }
    return m_kind == Kind::range ? find_in_range(value) : gene_of_real(value.real());
}

std::optional<Gene> Domain::find_in_range(Value value) const
{
    const std::int64_t rank = std::llround((value.real() - m_values[0].real()) / m_values[2].real());
    const double slack = m_values[2].type() == Value::Type::real ? 1e-9 * m_values[2].real() : 0;
    const bool found =
        static_cast<std::uint64_t>(rank) < m_size && std::abs(range_value(rank).real() - value.real()) <= slack;
    return found ? std::optional(static_cast<Gene>(rank)) : std::nullopt;
}

Gene Domain::draw(support::Random& random) const
{
    if (m_start == Start::uniform) {
        return draw_uniform(random);
    }
    while (true) {
        const double rank = std::floor(std::pow(1 - random.unit(), -1 / k_pareto_shape)) - 1;
        if (rank < static_cast<double>(size())) {
            return at(static_cast<std::uint64_t>(rank));
        }
    }
}

Gene Domain::draw_uniform(support::Random& random) const
{
    return at(random.below(size()));
}

std::string Domain::describe() const
{
    if (is_continuous()) {
        return fmt::format("any real from {} to {}{}", m_values[0].str(), m_values[1].str(),
                           m_scale == Scale::logarithmic ? " on a log scale" : "");
    }
    if (m_kind == Kind::range && m_kept.empty()) {
        return fmt::format("{} to {} in steps of {}", m_values[0].str(), m_values[1].str(), m_values[2].str());
    }
    constexpr std::uint64_t k_most_listed = 20;
    std::vector<std::string> listed;
    for (std::uint64_t rank = 0; rank < std::min(size(), k_most_listed); ++rank) {
        listed.push_back(value(at(rank)).json().dump());
    }
    return support::join(listed, ", ") + (size() > k_most_listed ? ", ..." : "");
}

} // namespace lamarck::problems
