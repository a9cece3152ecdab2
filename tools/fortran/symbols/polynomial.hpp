#pragma once

#include "tools/fortran/syntax/program.hpp"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace lamarck::tools::fortran {

/// An integer expression as a sum of products. What is no sum or product, such as `index(i)` or `n / 2`, is an opaque
/// factor. Equal polynomials have equal values while their symbols keep theirs.
class Polynomial {
public:
    Polynomial(long long number = 0);
    explicit Polynomial(const Symbol& variable);
    /// An opaque factor. Equal keys mean equal functions of `symbols`.
    Polynomial(const std::string& key, std::set<const Symbol*> symbols);

    Polynomial operator+(const Polynomial& other) const;
    Polynomial operator-(const Polynomial& other) const { return *this + other * -1; }
    Polynomial operator*(const Polynomial& other) const;

    std::optional<long long> constant() const;
    /// The variables and user functions that it may depend on.
    std::set<const Symbol*> symbols() const;
    bool depends_on(const Symbol& variable) const;
    /// The factor of `variable`, which is zero if it is absent. Nothing unless the polynomial is linear in it.
    std::optional<Polynomial> slope(const Symbol& variable) const;
    std::string key() const;

private:
    struct Factor {
        const Symbol* variable = nullptr;
        std::string key;
        std::set<const Symbol*> within;

        bool operator==(const Factor& other) const { return variable == other.variable && key == other.key; }
        bool operator<(const Factor& other) const;
    };

    void add(const std::vector<Factor>& product, long long coefficient);

    std::map<std::vector<Factor>, long long> m_terms;
};

/// Values that stand in for variables.
using Bindings = std::map<const Symbol*, Polynomial>;

Polynomial polynomial_of(const Expr& expr, const Bindings& bindings = {});

/// The step of a counted loop.
Polynomial step_of(const Statement& loop);

/// How often a counted loop runs, if that is a constant. `control` is its variable, first value, last value and step.
std::optional<long long> trips_of(std::span<const Expr> control);

} // namespace lamarck::tools::fortran
