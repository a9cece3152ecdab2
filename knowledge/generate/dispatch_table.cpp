#include "knowledge/generate/dispatch_table.hpp"

#include "problems/file/proxies.hpp"
#include "problems/file/variants.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::knowledge {
using support::Json;
namespace {

using Ranges = std::map<std::string, DispatchTable::Range>;

constexpr double k_unbounded = std::numeric_limits<double>::infinity();

bool are_whole(const std::vector<std::string>& values)
{
    return std::all_of(values.begin(), values.end(), [](const auto& value) { return support::parse_integer(value); });
}

std::string spell_number(double number, bool is_whole)
{
    return is_whole ? fmt::format("{:.0f}", number) : problems::Value(number).str();
}

/// On a logarithmic scale, where the numbers allow one.
double number_between(double low, double high, double share)
{
    return low > 0 ? low * std::pow(high / low, share) : std::lerp(low, high, share);
}

std::vector<std::string> with_numbers_between(const std::vector<std::string>& values, const DispatchOptions& options)
{
    const std::vector<double> numbers = as_numbers(values).value_or(std::vector<double>());
    std::vector<std::string> more;
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (index > 0 && !numbers.empty() && numbers[index - 1] > 0) {
            const double steps =
                std::min(std::ceil(std::log(numbers[index] / numbers[index - 1]) / std::log(options.largest_ratio)),
                         static_cast<double>(options.most_between + 1));
            for (double step = 1; step < steps; ++step) {
                const double number = number_between(numbers[index - 1], numbers[index], step / steps);
                more.push_back(spell_number(support::round_to_digits(number, 6), are_whole(values)));
            }
        }
        more.push_back(values[index]);
    }
    more.erase(std::unique(more.begin(), more.end()), more.end());
    return more;
}

/// The numbers that are nearest to `value`.
DispatchTable::Range range_around(const std::vector<std::string>& values, const std::string& value)
{
    const std::vector<double> numbers = as_numbers(values).value();
    const std::size_t index = std::find(values.begin(), values.end(), value) - values.begin();
    DispatchTable::Range range{-k_unbounded, k_unbounded};
    if (index > 0) {
        range.low = number_between(numbers[index - 1], numbers[index], 0.5);
    }
    if (index + 1 < numbers.size()) {
        range.high = number_between(numbers[index], numbers[index + 1], 0.5);
    }
    return range;
}

class DispatchBuilder {
public:
    DispatchBuilder(std::span<const RelatedProblem> related, std::span<const problems::Definition> listed,
                    DispatchTable& table, const DispatchOptions& options)
        : m_related(related), m_listed(listed), m_table(table), m_options(options)
    {
    }

    void add(const Aspects& variant)
    {
        try {
            const problems::Problem problem = problems::read_problem(definition_of(variant));
            if (const auto row = row_of(problem, variant)) {
                add_with_ranges(*row, problem, variant);
            } else {
                m_table.gaps.push_back(fmt::format("{} has no row: no related problem has enough results.",
                                                   problems::spell_aspects(variant)));
            }
        } catch (const support::InputError& error) {
            m_table.gaps.push_back(fmt::format("{} has no row: {}.", problems::spell_aspects(variant), error.what()));
        }
    }

    /// They come last, so that a row for one number is found before a range that holds it.
    void finish() { m_table.rows.insert(m_table.rows.end(), m_fallbacks.begin(), m_fallbacks.end()); }

private:
    problems::Definition definition_of(const Aspects& variant) const
    {
        if (m_listed.empty()) {
            return nearest_definition(m_related, variant);
        }
        // Variants may have files of their own.
        const auto shared_values = [&](const problems::Definition& listed) {
            const Aspects own = problems::variant_of(listed);
            return std::count_if(own.begin(), own.end(),
                                 [&](const auto& one) { return problems::has_aspects(variant, {one}); });
        };
        return problems::with_aspects(*std::ranges::max_element(m_listed, {}, shared_values), variant);
    }

    std::optional<problems::Configuration> winner_of(const problems::Problem& problem, const Aspects& variant) const
    {
        for (const RelatedProblem& stored : m_related) {
            const problems::Goal& goal = stored.selection.problem.goal;
            if (stored.selection.revision.provenance.platform == m_table.platform &&
                !problems::problem_of_proxy(stored.selection.revision.name) &&
                problems::has_aspects(stored.aspects, variant) &&
                goal.objective.formula.text() == problem.goal.objective.formula.text() &&
                goal.objective.direction == problem.goal.objective.direction) {
                const auto best = results::best_trial(*stored.reader, stored.selection);
                return best ? results::configuration_of(*best, problem) : std::nullopt;
            }
        }
        return std::nullopt;
    }

    std::optional<DispatchTable::Row> row_of(problems::Problem problem, const Aspects& variant) const
    {
        DispatchTable::Row row{.variant = problems::spell_aspects(variant)};
        auto configuration = winner_of(problem, variant);
        row.is_measured = configuration.has_value();
        problem.name = row.variant;
        if (const auto model = configuration ? nullptr : FamilyModel::of(problem, m_table.platform, m_related)) {
            configuration = model->top_configurations().front();
        }
        if (!configuration) {
            return std::nullopt;
        }
        row.settings = problem.space.searched(*configuration);
        for (const auto& [name, value] : variant) {
            if (const std::vector<std::string>& values = m_table.grid.at(name); as_numbers(values)) {
                row.ranges[name] = range_around(values, value);
            } else {
                row.labels[name] = value;
            }
        }
        return row;
    }

    /// Settings that a constraint rules out somewhere in the ranges keep less of them, and the baseline takes the rest
    /// if it can.
    void add_with_ranges(DispatchTable::Row row, const problems::Problem& problem, const Aspects& variant)
    {
        const std::optional<Ranges> valid = valid_part(row, problem);
        if (valid != row.ranges) {
            DispatchTable::Row fallback{row.labels, row.ranges, {}, "baseline"};
            fallback.settings = problem.baseline ? problem.space.searched(*problem.baseline) : fallback.settings;
            const auto rest = problem.baseline ? valid_part(fallback, problem) : std::nullopt;
            const bool has_fallback = rest && rest != valid;
            m_table.gaps.push_back(fmt::format("The settings of {} break a constraint at numbers {}, which get {}.",
                                               row.variant, valid ? "beyond the family's" : "near it",
                                               has_fallback ? "the baseline" : "no row"));
            if (has_fallback) {
                fallback.ranges = *rest;
                m_fallbacks.push_back(std::move(fallback));
            }
            for (auto& [name, range] : row.ranges) {
                const double own = support::parse_real(variant.at(name)).value();
                range = valid ? valid->at(name) : DispatchTable::Range{own, own};
            }
        }
        m_table.rows.push_back(std::move(row));
    }

    /// The row's ranges, or else their part between the family's first and last number, if it meets the constraints.
    std::optional<Ranges> valid_part(const DispatchTable::Row& row, const problems::Problem& problem) const
    {
        const Ranges inner = bounded(row.ranges, 1);
        if (!holds_throughout(row.settings, inner, problem)) {
            return std::nullopt;
        }
        const bool holds_beyond =
            inner == row.ranges || holds_throughout(row.settings, bounded(row.ranges, m_options.reach), problem);
        return holds_beyond ? row.ranges : inner;
    }

    /// Open ends are put `factor` times beyond the family's first and last number.
    Ranges bounded(Ranges ranges, double factor) const
    {
        for (auto& [name, range] : ranges) {
            const std::vector<double> numbers = as_numbers(m_table.grid.at(name)).value();
            range.low = std::max(range.low, std::min(numbers.front() / factor, numbers.front() * factor));
            range.high = std::min(range.high, std::max(numbers.back() / factor, numbers.back() * factor));
        }
        return ranges;
    }

    /// The ends of the ranges, which must be finite, are tried first.
    bool holds_throughout(const problems::Assignment& settings, const Ranges& ranges,
                          const problems::Problem& problem) const
    {
        support::Random random(0);
        problems::Definition definition = problem.definition;
        definition.document.erase("baseline");
        definition.document.erase("reduce");
        for (std::size_t sample = 0; sample < m_options.samples && !ranges.empty(); ++sample) {
            Aspects point;
            for (const auto& [name, range] : ranges) {
                const bool is_whole = are_whole(m_table.grid.at(name));
                point[name] = spell_number(number_between(is_whole ? std::ceil(range.low) : range.low,
                                                          is_whole ? std::floor(range.high) : range.high,
                                                          sample < 2 ? static_cast<double>(sample) : random.unit()),
                                           is_whole);
            }
            try {
                if (!problems::read_problem(problems::with_aspects(definition, point))
                         .space.match(settings)
                         .configuration) {
                    return false;
                }
            } catch (const support::InputError&) {
                // The family has no problem at this point, so nobody will ask for it.
            }
        }
        return true;
    }

    std::span<const RelatedProblem> m_related;
    std::span<const problems::Definition> m_listed;
    DispatchTable& m_table;
    const DispatchOptions& m_options;
    std::vector<DispatchTable::Row> m_fallbacks;
};

VariantGrid dispatch_grid(std::span<const RelatedProblem> related, std::span<const problems::Definition> listed)
{
    std::vector<Aspects> known;
    for (const problems::Definition& definition : listed) {
        known.push_back(problems::variant_of(definition));
    }
    const Aspects first = known.empty() ? Aspects() : known.front();
    for (const RelatedProblem& problem : related) {
        known.push_back(problem.aspects);
    }
    VariantGrid grid = grid_of(known);
    std::erase_if(grid, [&](const auto& aspect) { return !first.empty() && !first.contains(aspect.first); });
    return grid;
}

} // namespace

DispatchTable dispatch_table(std::span<const RelatedProblem> related, std::span<const problems::Definition> listed,
                             const std::string& platform, const DispatchOptions& options)
{
    DispatchTable table{related.front().selection.problem.family, platform, dispatch_grid(related, listed)};
    if (table.grid.empty()) {
        throw support::InputError(fmt::format(
            R"(the family {} has no aspects to dispatch on; give its problems "variants" or "aspects")", table.family));
    }
    for (auto& [name, values] : table.grid) {
        values = with_numbers_between(values, options);
    }
    const auto variants = combinations_of(table.grid, options.most_variants);
    if (!variants) {
        throw support::InputError(
            fmt::format("the aspects of the family {} have more than the limit of {} combinations; name a problem file "
                        R"(whose "variants" have fewer aspects)",
                        table.family, options.most_variants));
    }
    DispatchBuilder builder(related, listed, table, options);
    for (const Aspects& variant : *variants) {
        builder.add(variant);
    }
    builder.finish();
    return table;
}

Json DispatchTable::json() const
{
    const auto bound = [](double number) { return std::isfinite(number) ? Json(number) : Json(); };
    Json::Array list;
    for (const Row& row : rows) {
        Json::Object when(row.labels.begin(), row.labels.end());
        for (const auto& [name, range] : row.ranges) {
            when.emplace_back(name, Json::object({{"from", bound(range.low)}, {"to", bound(range.high)}}));
        }
        list.push_back(Json::object({{"when", std::move(when)},
                                     {"config", row.settings.json()},
                                     {"chosen_for", row.variant},
                                     {"measured", row.is_measured}}));
    }
    return Json::object(
        {{"family", family}, {"platform", platform}, {"rows", std::move(list)}, {"gaps", Json::array_of(gaps)}});
}

} // namespace lamarck::knowledge
