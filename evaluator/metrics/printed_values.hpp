#pragma once

#include "problems/stage.hpp"
#include "support/error.hpp"
#include "support/formats/decimal_mark.hpp"
#include "support/quantity.hpp"

namespace lamarck::evaluator {

/// A metric has several values in one run, and the problem does not say which counts.
class SeveralValues : public support::InputError {
public:
    using InputError::InputError;
};

/// The values of one metric in one run, in bounded memory.
class PrintedValues {
public:
    /// The source must outlive it.
    explicit PrintedValues(const problems::MetricSource& source) : m_source(source) {}

    /// `context` is the text around the number, which may show what a comma in it means.
    void add(std::string number, std::optional<support::Unit> unit = std::nullopt, std::string_view context = {});

    bool empty() const { return m_count == 0; }

    /// The value that counts, in `unit`. If that is empty, it becomes the printed one. There must be a value.
    /// Throws SeveralValues, and Failure if it is not plainly a number, or not of the kind of that unit.
    double pick(std::string& unit);

private:
    struct Printed {
        std::string number;
        std::optional<support::Unit> unit;

        std::string str() const { return unit ? number + " " + unit->name : number; }
    };

    void fold();
    double value_of(const Printed& printed);
    bool may_be_grouped(const Printed& printed) const;
    [[noreturn]] void refuse_several() const;

    const problems::MetricSource& m_source;
    support::DecimalMark m_mark;
    std::optional<std::string> m_context;
    std::vector<Printed> m_waiting; ///< They are read in batches, since a later one may show the decimal mark.
    std::vector<Printed> m_first;   ///< A few.
    Printed m_last;
    std::size_t m_count = 0;
    bool m_do_differ = false;

    std::optional<support::Unit> m_unit; ///< Of the three below.
    double m_sum = 0;
    std::optional<double> m_least;
    std::optional<double> m_most;
};

/// What a value in one unit is to be multiplied with to be in the other. Throws Failure if there is no such factor.
/// It is 1 if either is empty.
double conversion(const std::string& from, const std::string& to);

} // namespace lamarck::evaluator
