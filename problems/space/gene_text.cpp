#include "problems/space/gene_text.hpp"

#include "support/numbers.hpp"
#include "support/text.hpp"

namespace lamarck::problems {
namespace {

constexpr std::uint64_t k_longest_searched = 10'000;

/// Only if exactly one of the domain's texts matches.
std::optional<Gene> gene_ignoring_case(const Domain& domain, const std::string& lower)
{
    std::vector<Gene> matches;
    for (std::uint64_t rank = 0; rank < domain.size() && domain.size() <= k_longest_searched; ++rank) {
        if (const Value value = domain.value(domain.at(rank));
            value.is_text() && support::to_lower(support::trim(value.text())) == lower) {
            matches.push_back(domain.at(rank));
        }
    }
    return matches.size() == 1 ? std::optional(matches.front()) : std::nullopt;
}

} // namespace

std::optional<Gene> gene_from_number(const Domain& domain, double number)
{
    const double clean = support::without_rounding_error(number);
    for (const double spelling : {domain.is_continuous() ? clean : number, clean}) {
        if (const auto gene = domain.find(Value(spelling))) {
            return gene;
        }
    }
    // The error may also be in the domain's value.
    for (std::uint64_t rank = 0; rank < domain.size() && domain.size() <= k_longest_searched; ++rank) {
        if (const Value value = domain.value(domain.at(rank));
            value.type() == Value::Type::real && support::without_rounding_error(value.real()) == clean) {
            return domain.at(rank);
        }
    }
    return number == 0 || number == 1 ? domain.find(Value(number == 1)) : std::nullopt;
}

std::optional<Gene> gene_from_text(const Domain& domain, std::string_view text)
{
    if (const auto gene = domain.find(Value(text))) {
        return gene;
    }
    if (const auto gene = text == "true" || text == "false" ? domain.find(Value(text == "true")) : std::nullopt) {
        return gene;
    }
    const std::string lower = support::to_lower(support::trim(text));
    if (const auto gene = gene_ignoring_case(domain, lower)) {
        return gene;
    }
    if (lower == "true" || lower == "false" || lower == "yes" || lower == "no") {
        const bool flag = lower == "true" || lower == "yes";
        const auto gene = domain.find(Value(flag));
        return gene ? gene : domain.find(Value(flag ? 1 : 0));
    }
    if (const auto whole = support::parse_integer(lower); whole && *whole != 0 && *whole != 1) {
        return domain.find(Value(*whole));
    }
    const auto number = support::parse_real(lower);
    return number ? gene_from_number(domain, *number) : std::nullopt;
}

} // namespace lamarck::problems
