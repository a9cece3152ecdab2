#include "results/tables/trial_rows.hpp"

#include "problems/space/gene_text.hpp"
#include "problems/space/partial_configuration.hpp"
#include "results/tables/layout.hpp"
#include "results/tables/verdicts.hpp"
#include "support/error.hpp"
#include "support/formats/missing.hpp"
#include "support/numbers.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <fmt/core.h>

namespace lamarck::results {
using problems::Domain;
using problems::Metrics;
using problems::Problem;
using problems::Status;
using problems::Value;
using support::CsvRow;
using support::in_quotes;
namespace {

class TableReader {
public:
    TableReader(support::Table table, const StatedLayout* stated, const Problem& problem, const RowChoice& choice)
        : m_table(std::move(table)), m_problem(problem), m_choice(choice),
          m_layout(find_layout(m_table, stated, problem, choice.ignored)), m_partial(problem.space),
          m_genes(problem.space.parameters().size())
    {
        scan_columns();
    }

    LeftOut read(const RowTaker& take)
    {
        m_table.each_row(
            [&](const CsvRow& row) {
                try {
                    take(convert(row));
                } catch (const OutsideSpace&) {
                    if (!m_choice.skips_outside && (!m_layout.outside || row.cells[*m_layout.outside].empty())) {
                        throw;
                    }
                    ++m_left_out.rows;
                }
            },
            m_choice.most_rows);
        return m_left_out;
    }

private:
    using MetricColumn = TableLayout::Metric;

    [[noreturn]] void refuse_outside(const CsvRow& row, std::string_view fault) const
    {
        throw OutsideSpace(fmt::format("{}:{}: {}", m_table.source(), row.line, fault));
    }

    /// A first pass settles the decimal mark, and which of the further columns are remarks: those with more texts
    /// than numbers.
    void scan_columns()
    {
        std::vector<std::size_t> numeric;
        for (problems::Slot slot = 0; slot < m_layout.parameters.size(); ++slot) {
            const Domain& domain = m_problem.space.parameters()[slot].domain;
            if (m_layout.parameters[slot] && domain.value(domain.at(0)).is_number()) {
                numeric.push_back(*m_layout.parameters[slot]);
            }
        }
        m_table.each_row([&](const CsvRow& row) {
            for (const MetricColumn& metric : m_layout.metrics) {
                const std::string& cell = row.cells[metric.column];
                m_table.observe(row, metric.column);
                if (!m_layout.status && !cell.empty() && support::is_name_start(cell.front()) &&
                    problems::parse_status(cell).value_or(Status::ok) != Status::ok) {
                    m_table.refuse(
                        row, metric.column,
                        fmt::format("{} is a status; name this column 'status', or remove it", in_quotes(cell)));
                }
            }
            std::for_each(numeric.begin(), numeric.end(), [&](std::size_t column) { m_table.observe(row, column); });
        });
        std::erase_if(m_layout.metrics, [&](const MetricColumn& metric) {
            const bool is_remark = !metric.is_needed && !m_table.is_numeric(metric.column);
            if (is_remark && (metric.name == "node" || metric.name == "slurm node")) {
                m_node_column = metric.column;
            } else if (is_remark) {
                m_left_out.columns.push_back(metric.name);
            }
            return is_remark;
        });
        for (const std::size_t column : m_layout.constants) {
            m_left_out.columns.push_back(m_table.headings()[column]);
        }
    }

    std::string text_of(const CsvRow& row, std::size_t column) const
    {
        const std::string& cell = row.cells[column];
        return m_layout.columns[column].is_json ? json_cell_value(cell).str()
                                                : std::string(support::restore_formula(cell));
    }

    /// Rows that differ only in what is no parameter would pass for repeats of one configuration.
    void require_constants(const CsvRow& row)
    {
        for (const auto& [column, name] : m_layout.fixed) {
            const std::string text = text_of(row, column);
            const Value fixed = m_problem.space.fixed().get(name);
            const auto number = support::contains(text, ",") ? m_table.mark().parse(text) : std::nullopt;
            if (!text.empty() && !problems::gene_from_text(Domain::list({fixed}, false), text) &&
                !(number && fixed == Value(*number))) {
                m_table.refuse(
                    row.line,
                    fmt::format(
                        "{} is {} here, but the problem fixes it at {}; remove these results, change the problem, or "
                        "pass over it with --ignore",
                        in_quotes(name), in_quotes(text), in_quotes(fixed.str())));
            }
        }
        for (const std::size_t column : m_layout.constants) {
            const std::string text = text_of(row, column);
            if (const std::string& first = m_constants.try_emplace(column, text).first->second; first != text) {
                m_table.refuse(row.line,
                               fmt::format("{} is {} here and {} before, but it is no parameter of the problem; add it "
                                           "there, or leave it out with --ignore",
                                           in_quotes(m_table.headings()[column]), in_quotes(text), in_quotes(first)));
            }
        }
    }

    TableRow convert(const CsvRow& row)
    {
        require_constants(row);
        TableRow result{row.line, configuration(row), {}};
        result.outcome.status = status(row);
        if (m_node_column) {
            result.outcome.node = support::restore_formula(row.cells[*m_node_column]);
        }
        if (Metrics sample = metrics(row); !sample.empty() || result.outcome.is_ok()) {
            result.outcome.samples.push_back(std::move(sample));
        }
        m_problem.goal.validate(result.outcome, m_problem.goal_options(result.configuration));
        return result;
    }

    problems::Configuration configuration(const CsvRow& row)
    {
        for (const problems::Group& group : m_problem.space.groups()) {
            for (const problems::Step& step : group.steps) {
                if (m_partial.open(step.slot)) {
                    m_partial.set(step.slot, gene(row, step.slot));
                }
                if (const problems::Clause* clause = m_partial.first_violated(step)) {
                    refuse_outside(row, m_partial.explain(*clause));
                }
            }
        }
        return m_partial.configuration();
    }

    problems::Gene gene(const CsvRow& row, problems::Slot slot)
    {
        const Domain& domain = m_problem.space.parameters()[slot].domain;
        if (!m_layout.parameters[slot]) {
            return domain.at(0);
        }
        const std::size_t column = *m_layout.parameters[slot];
        const std::string& cell = row.cells[column];
        if (const auto known = m_genes[slot].find(cell); known != m_genes[slot].end()) {
            return known->second;
        }
        const auto found =
            m_layout.columns[column].is_json ? gene_of_json(domain, cell) : gene_of_text(domain, row, column);
        if (!found) {
            refuse_outside(
                row, fmt::format(
                         "column {}: {} is not among the parameter's values ({}); correct the cell or widen the values",
                         in_quotes(m_table.headings()[column]),
                         cell.empty() ? "an empty cell" : in_quotes(text_of(row, column)), domain.describe()));
        }
        if (!domain.is_continuous()) {
            m_genes[slot].emplace(cell, *found);
        }
        return *found;
    }

    static std::optional<problems::Gene> gene_of_json(const Domain& domain, const std::string& cell)
    {
        const Value value = json_cell_value(cell);
        const auto exact = value.type() == Value::Type::real ? std::nullopt : domain.find(value);
        return exact                                ? exact
               : cell.empty() && domain.size() == 1 ? domain.at(0)
                                                    : problems::gene_from_text(domain, value.str());
    }

    std::optional<problems::Gene> gene_of_text(const Domain& domain, const CsvRow& row, std::size_t column) const
    {
        const std::string& cell = row.cells[column];
        const auto number = m_table.mark().parse(cell);
        const bool is_numeric = domain.value(domain.at(0)).is_number() && support::DecimalMark::could_be_number(cell);
        if (is_numeric && !number) {
            m_table.refuse(row, column, m_table.mark().explain(cell));
        }
        // Plain integers go by their text, since a double does not hold all of them.
        const auto gene =
            is_numeric && !support::parse_integer(cell) ? problems::gene_from_number(domain, *number) : std::nullopt;
        auto found = gene ? gene : problems::gene_from_text(domain, support::restore_formula(cell));
        // A list of numbers and texts may hold `0,5` as either.
        found = found || !number || !support::contains(cell, ",") ? found : problems::gene_from_number(domain, *number);
        return found || !support::is_gap_word(cell) ? found : domain.find(Value(""));
    }

    Status status(const CsvRow& row) const
    {
        for (const std::size_t column : m_layout.verdicts) {
            if (const Status verdict = verdict_of(m_table.headings()[column], row.cells[column]);
                verdict != Status::ok) {
                return verdict;
            }
        }
        if (!m_layout.status || row.cells[*m_layout.status].empty()) {
            return Status::ok;
        }
        const std::string& cell = row.cells[*m_layout.status];
        const auto status = problems::parse_status(cell);
        if (!status) {
            m_table.refuse(row, *m_layout.status,
                           fmt::format("unknown status {}; {}", in_quotes(cell),
                                       support::suggest(cell, problems::status_names())));
        }
        return *status;
    }

    /// Where the problem has no unit, that of the first row counts.
    double factor_in(const CsvRow& row, MetricColumn& metric) const
    {
        if (!metric.unit_column) {
            return metric.factor;
        }
        const std::string& unit = row.cells[*metric.unit_column];
        metric.unit = metric.unit.empty() ? unit : metric.unit;
        const auto factor = support::unit_factor(unit, metric.unit);
        if (!factor) {
            m_table.refuse(row, *metric.unit_column, problems::unit_mismatch_message(metric.name, unit, metric.unit));
        }
        return *factor;
    }

    Metrics metrics(const CsvRow& row)
    {
        Metrics sample;
        for (MetricColumn& metric : m_layout.metrics) {
            const auto number = m_table.number(row, metric.column);
            if (number && (metric.is_needed || std::isfinite(*number))) {
                sample.emplace(metric.name, *number * factor_in(row, metric));
            }
        }
        return sample;
    }

    support::Table m_table;
    const Problem& m_problem;
    const RowChoice& m_choice;
    TableLayout m_layout;
    problems::PartialConfiguration m_partial;
    std::vector<std::unordered_map<std::string, problems::Gene>> m_genes; ///< By parameter: the cells seen so far.
    std::map<std::size_t, std::string> m_constants;                       ///< By column.
    std::optional<std::size_t> m_node_column;
    LeftOut m_left_out;
};

} // namespace

LeftOut read_rows(support::Table table, const StatedLayout* stated, const Problem& problem, const RowChoice& choice,
                  const RowTaker& take)
{
    return TableReader(std::move(table), stated, problem, choice).read(take);
}

std::string table_cell(Value value)
{
    return value.is_text() ? support::defuse_formula(value.text()) : value.str();
}

} // namespace lamarck::results
