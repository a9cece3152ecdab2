#pragma once

#include <vector>

/// Whether marked items are commoner in one part of a population than in the rest.
namespace lamarck::models {

struct Marks {
    double count = 0;
    double marked = 0;
    double sum = 0; ///< Of some value of the items.

    void add(bool is_marked, double value = 0)
    {
        ++count;
        marked += is_marked ? 1 : 0;
        sum += value;
    }
};

/// The two-sided p-value of Fisher's exact test that both have the same share of marked items.
double fisher_p_value(const Marks& first, const Marks& second);

/// Compares a part with the rest within each of several strata, so that differences between strata count for nothing.
class StratifiedTest {
public:
    /// `whole` is one stratum, and includes `part`.
    void add(const Marks& part, const Marks& whole);

    /// The logarithm of the chance of so many marks in the part if they fall at random within each stratum. It is exact
    /// up to a few hundred marks. Beyond, it is an upper bound (Hoeffding, 1956), which a normal approximation is not.
    double log_p_value() const;

    /// The part's share of marked items over that of the rest (Mantel and Haenszel). It may be infinite.
    double rate_ratio() const;

    /// The part's mean value less that of the rest.
    double shift() const { return m_weight > 0 ? m_shift / m_weight : 0; }

private:
    struct Stratum {
        double part;
        double rest;
        double marked;
    };

    double exact_p_value() const;

    std::vector<Stratum> m_strata; ///< Those whose sizes leave the count open.

    // Without the marks that the strata's sizes force into the part.
    double m_possible = 0;
    double m_observed = 0;
    double m_expected = 0;

    double m_part_rate = 0;
    double m_rest_rate = 0;
    double m_shift = 0;
    double m_weight = 0;
};

/// The logarithm of the chance of at least `least` successes, which must be more than the mean.
double log_binomial_tail(double trials, double chance, double least);

} // namespace lamarck::models
