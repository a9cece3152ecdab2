#include "tools/fortran/symbols/polynomial.hpp"

#include "tools/fortran/symbols/intrinsics.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <utility>

namespace lamarck::tools::fortran {

namespace {

// Beyond these, a polynomial becomes opaque. The product of two coefficients then always fits.
constexpr long long k_largest_coefficient = 1LL << 31;
constexpr std::size_t k_most_terms = 24;
constexpr std::size_t k_most_factors = 8;
constexpr std::size_t k_longest_key = 2000;

std::string address_of(const void* object)
{
    return "@" + std::to_string(reinterpret_cast<std::uintptr_t>(object));
}

Polynomial opaque(const std::string& what, std::span<const Polynomial> parts)
{
    std::string key = what + "(";
    std::set<const Symbol*> symbols;
    for (const Polynomial& part : parts) {
        key += part.key() + ",";
        symbols.merge(part.symbols());
    }
    if (key.size() > k_longest_key) {
        // A key of its own, so that it equals nothing else.
        thread_local std::uint64_t count = 0;
        key = "#" + std::to_string(++count);
    }
    return {key + ")", std::move(symbols)};
}

Polynomial apply(const Polynomial& left, const std::string& op, const Polynomial& right)
{
    if (op == "+" || op == "-") {
        return op == "+" ? left + right : left - right;
    }
    if (op == "*") {
        return left * right;
    }
    if (op == "/" && left.constant() && right.constant().value_or(0) != 0) {
        return *left.constant() / *right.constant();
    }
    return opaque(op, std::array{left, right});
}

} // namespace

bool Polynomial::Factor::operator<(const Factor& other) const
{
    return variable != other.variable ? std::less<>()(variable, other.variable) : key < other.key;
}

Polynomial::Polynomial(long long number)
{
    add({}, number);
}

Polynomial::Polynomial(const Symbol& variable)
{
    add({Factor{.variable = &variable}}, 1);
}

Polynomial::Polynomial(const std::string& key, std::set<const Symbol*> symbols)
{
    add({Factor{.key = key, .within = std::move(symbols)}}, 1);
}

void Polynomial::add(const std::vector<Factor>& product, long long coefficient)
{
    if (coefficient != 0 && (m_terms[product] += coefficient) == 0) {
        m_terms.erase(product);
    }
}

Polynomial Polynomial::operator+(const Polynomial& other) const
{
    Polynomial total = *this;
    for (const auto& [product, coefficient] : other.m_terms) {
        total.add(product, coefficient);
    }
    const bool is_large = std::ranges::any_of(
        total.m_terms, [](const auto& term) { return std::abs(term.second) > k_largest_coefficient; });
    return is_large || total.m_terms.size() > k_most_terms ? opaque("+", std::array{*this, other}) : total;
}

Polynomial Polynomial::operator*(const Polynomial& other) const
{
    Polynomial total;
    for (const auto& [left, left_coefficient] : m_terms) {
        for (const auto& [right, right_coefficient] : other.m_terms) {
            std::vector<Factor> product = left;
            for (const Factor& factor : right) {
                product.insert(std::upper_bound(product.begin(), product.end(), factor), factor);
            }
            total.add(product, left_coefficient * right_coefficient);
            if (product.size() > k_most_factors || total.m_terms.size() > k_most_terms ||
                std::abs(left_coefficient * right_coefficient) > k_largest_coefficient / 32) {
                return opaque("*", std::array{*this, other});
            }
        }
    }
    return total;
}

std::optional<long long> Polynomial::constant() const
{
    if (m_terms.empty()) {
        return 0;
    }
    return m_terms.size() == 1 && m_terms.begin()->first.empty() ? std::optional(m_terms.begin()->second)
                                                                 : std::nullopt;
}

std::set<const Symbol*> Polynomial::symbols() const
{
    std::set<const Symbol*> found;
    for (const auto& [product, coefficient] : m_terms) {
        for (const Factor& factor : product) {
            found.insert(factor.within.begin(), factor.within.end());
            found.insert(factor.variable);
        }
    }
    found.erase(nullptr);
    return found;
}

bool Polynomial::depends_on(const Symbol& variable) const
{
    return std::ranges::any_of(m_terms, [&](const auto& term) {
        return std::ranges::any_of(term.first, [&](const Factor& factor) {
            return factor.variable == &variable || factor.within.contains(&variable);
        });
    });
}

std::optional<Polynomial> Polynomial::slope(const Symbol& variable) const
{
    Polynomial found;
    for (const auto& [product, coefficient] : m_terms) {
        if (std::ranges::any_of(product, [&](const Factor& factor) { return factor.within.contains(&variable); })) {
            return std::nullopt;
        }
        const auto degree = std::ranges::count(product, &variable, &Factor::variable);
        if (degree > 1) {
            return std::nullopt;
        }
        if (degree == 1) {
            std::vector<Factor> rest = product;
            rest.erase(std::ranges::find(rest, &variable, &Factor::variable));
            found.add(rest, coefficient);
        }
    }
    return found;
}

std::string Polynomial::key() const
{
    std::string text;
    for (const auto& [product, coefficient] : m_terms) {
        text += "+" + std::to_string(coefficient);
        for (const Factor& factor : product) {
            text += "*" + (factor.variable != nullptr ? address_of(factor.variable) : factor.key);
        }
    }
    return text;
}

Polynomial polynomial_of(const Expr& expr, const Bindings& bindings)
{
    if (expr.is(Expr::Kind::literal) && expr.type == Type::integer) {
        long long number = 0;
        const auto error = std::from_chars(expr.text.data(), expr.text.data() + expr.text.size(), number).ec;
        if (error == std::errc() && number <= k_largest_coefficient) {
            return number;
        }
    }
    if (expr.is(Expr::Kind::name) && expr.symbol != nullptr) {
        if (const auto bound = bindings.find(expr.symbol); bound != bindings.end()) {
            return bound->second;
        }
        return expr.symbol->value ? Polynomial(*expr.symbol->value) : Polynomial(*expr.symbol);
    }
    if (expr.is(Expr::Kind::parentheses)) {
        return polynomial_of(expr.children[0], bindings);
    }
    // A power groups from the right, and reals do not obey the laws of integers.
    if (expr.is(Expr::Kind::operation) && expr.type == Type::integer && expr.children.back().op != "**") {
        Polynomial total;
        for (const Expr& operand : expr.children) {
            total = apply(total, operand.op.empty() ? "+" : operand.op, polynomial_of(operand, bindings));
        }
        return total;
    }
    std::string what = std::to_string(static_cast<int>(expr.kind)) + expr.text;
    std::vector<Polynomial> parts;
    parts.reserve(expr.children.size());
    for (const Expr& child : expr.children) {
        // A size does not depend on the values, but each pass through a construct gives its names new sizes.
        const bool is_asked_about =
            parts.size() == 1 && child.is(Expr::Kind::name) && calls_intrinsic(expr, Intrinsic::Kind::inquiry) &&
            (child.symbol->scope == nullptr || child.symbol->scope->kind != Scope::Kind::construct);
        what += child.op + ";";
        parts.push_back(is_asked_about ? Polynomial(address_of(child.symbol), {}) : polynomial_of(child, bindings));
    }
    return opaque(what, parts);
}

Polynomial step_of(const Statement& loop)
{
    return loop.parts[3].is(Expr::Kind::absent) ? 1 : polynomial_of(loop.parts[3]);
}

std::optional<long long> trips_of(std::span<const Expr> control)
{
    const auto distance = (polynomial_of(control[2]) - polynomial_of(control[1])).constant();
    const long long step = control[3].is(Expr::Kind::absent) ? 1 : polynomial_of(control[3]).constant().value_or(0);
    return distance && step != 0 ? std::optional(std::max((*distance + step) / step, 0LL)) : std::nullopt;
}

} // namespace lamarck::tools::fortran
