#pragma once

#include "problems/values/value.hpp"

#include <map>
#include <span>

namespace lamarck::results {

constexpr std::size_t k_max_inferred_values = 10'000; ///< Of one parameter. More numbers become a range.

/// Collects configurations, and describes a space that holds them all.
class SpaceInference {
public:
    /// `source` starts its messages. Throws InputError for too many names.
    SpaceInference(const std::vector<std::string>& names, std::string source);

    std::vector<std::string> names() const;

    /// A value that no configuration need have.
    void declare(std::size_t parameter, problems::Value value);

    /// A value for each name; none where it is inactive. Throws InputError for too many different values.
    void add(std::span<const problems::Value> configuration);

    /// The `parameters` of a problem file. One that is missing from some configurations gets the `when` that explains
    /// it, or else the empty text as a further value.
    support::Json parameters() const;

private:
    using Code = std::uint16_t; ///< The position of a value; zero for none.

    struct Column {
        std::string name;
        std::vector<problems::Value> values{problems::Value()};
        std::map<std::pair<problems::Value::Type, std::int64_t>, Code> known;
        std::vector<Code> codes; ///< By configuration.
        std::size_t gaps = 0;
        bool has_overflowed = false; ///< Then `values` has the lowest and the highest, and codes only tell gaps.
        bool has_texts = false;
        bool has_fractions = false;
    };

    class ConditionFinder;

    Code code_of(Column& column, problems::Value value);
    [[noreturn]] void refuse_too_many_values(const Column& column) const;
    support::Json domain_of(const Column& column, bool has_empty_text) const;

    std::string m_source;
    std::vector<Column> m_columns;
    std::size_t m_values = 0;
};

} // namespace lamarck::results
