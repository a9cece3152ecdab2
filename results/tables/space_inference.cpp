#include "results/tables/space_inference.hpp"

#include "problems/expressions/tokens.hpp"
#include "problems/file/headings.hpp"
#include "problems/file/problem_file.hpp"
#include "problems/file/python_values.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/core.h>

namespace lamarck::results {
using problems::Value;
using support::Json;
namespace {

constexpr std::size_t k_most_listed_reals = 100;
constexpr std::size_t k_most_values_of_a_switch = 64;
constexpr std::size_t k_most_terms = 3;

/// Cells looked at in search of conditions: about a second's worth.
constexpr std::size_t k_most_effort = 1'000'000'000;

bool is_lower(Value a, Value b)
{
    return a.type() == b.type() && a.type() != Value::Type::real ? a.integer() < b.integer() : a.real() < b.real();
}

} // namespace

/// Finds the conditions under which parameters are active. Each may only read those before it, which avoids cycles.
class SpaceInference::ConditionFinder {
public:
    void admit(const Column& column, bool has_empty_text)
    {
        // An expression cannot tell True from 1.
        const auto is_ambiguous = [&](Value value) {
            return value.type() == Value::Type::boolean &&
                   column.known.contains({Value::Type::integer, value.integer()});
        };
        if (std::none_of(column.values.begin(), column.values.end(), is_ambiguous) &&
            column.values.size() <= k_most_values_of_a_switch && column.values.size() + (column.gaps > 0 ? 1 : 0) > 2) {
            m_switches.push_back({&column, has_empty_text ? Value("") : Value()});
        }
    }

    /// Empty if there is none.
    std::string condition_for(const Column& column)
    {
        if (column.gaps == column.codes.size()) {
            return "False";
        }
        const std::string active = describe(column, true);
        const std::string inactive = active.empty() ? describe(column, false) : "";
        return inactive.empty() ? active : "not (" + inactive + ")";
    }

private:
    struct Switch {
        const Column* column;
        Value gap;
        std::vector<char> is_allowed; ///< By code.
    };

    static std::string term_of(const Switch& one)
    {
        std::vector<std::string> allowed;
        std::vector<std::string> others;
        for (std::size_t code = one.column->gaps > 0 ? 0 : 1; code < one.column->values.size(); ++code) {
            (one.is_allowed[code] != 0 ? allowed : others)
                .push_back(problems::spell_literal(code == 0 ? one.gap : one.column->values[code]));
        }
        return problems::spell_name(one.column->name) + (allowed.size() == 1 ? " == " + allowed.front()
                                                         : others.size() == 1
                                                             ? " != " + others.front()
                                                             : " in [" + support::join(allowed, ", ") + "]");
    }

    /// Terms that together hold exactly where the column is active, or else inactive. They are chosen greedily.
    std::string describe(const Column& column, bool active)
    {
        if ((m_effort += m_switches.size() * column.codes.size() * k_most_terms) > k_most_effort) {
            return "";
        }
        std::vector<std::size_t> inside;
        std::vector<std::size_t> outside;
        for (std::size_t row = 0; row < column.codes.size(); ++row) {
            ((column.codes[row] != 0) == active ? inside : outside).push_back(row);
        }
        for (Switch& one : m_switches) {
            one.is_allowed.assign(one.column->values.size(), 0);
            for (const std::size_t row : inside) {
                one.is_allowed[one.column->codes[row]] = 1;
            }
        }
        std::vector<std::string> terms;
        while (!outside.empty() && terms.size() < k_most_terms) {
            const Switch* best = most_excluding(outside);
            if (best == nullptr) {
                break;
            }
            std::erase_if(outside, [&](std::size_t row) { return best->is_allowed[best->column->codes[row]] == 0; });
            terms.push_back(term_of(*best));
        }
        return outside.empty() ? support::join(terms, " and ") : "";
    }

    const Switch* most_excluding(const std::vector<std::size_t>& rows) const
    {
        const Switch* best = nullptr;
        std::ptrdiff_t most = 0;
        for (const Switch& one : m_switches) {
            const auto excluded = std::count_if(
                rows.begin(), rows.end(), [&](std::size_t row) { return one.is_allowed[one.column->codes[row]] == 0; });
            if (excluded > most) {
                most = excluded;
                best = &one;
            }
        }
        return best;
    }

    std::vector<Switch> m_switches;
    std::size_t m_effort = 0;
};

SpaceInference::SpaceInference(const std::vector<std::string>& names, std::string source) : m_source(std::move(source))
{
    if (names.size() > problems::k_max_options) {
        throw support::InputError(fmt::format("{}: more than the limit of {} parameters; name some with --parameters",
                                              m_source, problems::k_max_options));
    }
    m_columns.reserve(names.size());
    for (const std::string& name : names) {
        m_columns.push_back({name});
    }
}

std::vector<std::string> SpaceInference::names() const
{
    std::vector<std::string> names(m_columns.size());
    std::transform(m_columns.begin(), m_columns.end(), names.begin(), [](const Column& column) { return column.name; });
    return names;
}

void SpaceInference::refuse_too_many_values(const Column& column) const
{
    throw support::InputError(fmt::format(
        "{}: {} has too many different values to list (the limit is {}, and {} for all parameters together); leave it "
        "out with --ignore, or give a --problem",
        m_source, support::in_quotes(column.name), support::with_separators(k_max_inferred_values),
        support::with_separators(problems::k_max_listed_values)));
}

SpaceInference::Code SpaceInference::code_of(Column& column, Value value)
{
    if (value.is_none()) {
        return 0;
    }
    const Value key = problems::whole_if_possible(value);
    if (const auto found = column.known.find({key.type(), key.integer()}); found != column.known.end()) {
        return found->second;
    }
    column.has_texts = column.has_texts || !value.is_number();
    column.has_fractions = column.has_fractions || key.type() == Value::Type::real;
    if (!column.has_overflowed && column.values.size() <= k_max_inferred_values) {
        if (++m_values > problems::k_max_listed_values) {
            refuse_too_many_values(column);
        }
        column.values.push_back(value);
        return column.known[{key.type(), key.integer()}] = static_cast<Code>(column.values.size() - 1);
    }
    if (column.has_texts) {
        refuse_too_many_values(column);
    }
    if (!std::exchange(column.has_overflowed, true)) {
        std::sort(column.values.begin() + 1, column.values.end(), is_lower);
        m_values -= k_max_inferred_values;
    }
    column.values[1] = std::min(column.values[1], value, is_lower);
    column.values.back() = std::max(column.values.back(), value, is_lower);
    return 1;
}

void SpaceInference::declare(std::size_t parameter, Value value)
{
    code_of(m_columns[parameter], value);
}

void SpaceInference::add(std::span<const Value> configuration)
{
    for (std::size_t i = 0; i < m_columns.size(); ++i) {
        Column& column = m_columns[i];
        // The empty text stands for a gap that nothing explained in an earlier import.
        const bool is_gap = configuration[i].is_none() || (configuration[i].is_text() && !configuration[i].truth());
        column.codes.push_back(is_gap ? Code{0} : code_of(column, configuration[i]));
        column.gaps += is_gap ? 1 : 0;
    }
}

Json SpaceInference::domain_of(const Column& column, bool has_empty_text) const
{
    std::vector<Value> values(column.values.begin() + 1, column.values.end());
    if (!column.has_fractions) {
        std::transform(values.begin(), values.end(), values.begin(), problems::whole_if_possible);
    }
    if (std::none_of(values.begin(), values.end(), [](Value value) { return value.is_text(); })) {
        std::stable_sort(values.begin(), values.end(), is_lower);
    }
    const bool is_wide = column.has_overflowed || (column.has_fractions && values.size() > k_most_listed_reals);
    if (is_wide && !column.has_texts && !has_empty_text) {
        return Json::object(
            {{column.has_fractions ? "interval" : "range", Json::Array{values.front().json(), values.back().json()}}});
    }
    if (column.has_overflowed) {
        refuse_too_many_values(column);
    }
    if ((has_empty_text || values.empty()) && std::count(values.begin(), values.end(), Value("")) == 0) {
        values.emplace_back("");
    }
    Json::Array list;
    std::transform(values.begin(), values.end(), std::back_inserter(list), [](Value value) { return value.json(); });
    return Json::object({{"values", std::move(list)}});
}

Json SpaceInference::parameters() const
{
    std::vector<std::size_t> order(m_columns.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
        return std::pair(m_columns[a].gaps, m_columns[a].values.size()) <
               std::pair(m_columns[b].gaps, m_columns[b].values.size());
    });
    Json::Object parameters(m_columns.size());
    ConditionFinder conditions;
    for (const std::size_t i : order) {
        const Column& column = m_columns[i];
        const bool may_be_inactive =
            column.gaps > 0 && !column.known.contains({Value::Type::text, Value("").integer()});
        const std::string when = may_be_inactive ? conditions.condition_for(column) : "";
        const bool has_empty_text = column.gaps > 0 && when.empty();
        parameters[i] = {column.name, domain_of(column, has_empty_text)};
        if (!when.empty()) {
            parameters[i].second.set("when", when);
        }
        conditions.admit(column, has_empty_text);
    }
    return parameters;
}

} // namespace lamarck::results
