#include "results/tables/table.hpp"

#include "problems/file/headings.hpp"
#include "problems/space/gene_text.hpp"
#include "problems/space/partial_configuration.hpp"
#include "results/tables/layout.hpp"
#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/formats/decimal_mark.hpp"
#include "support/formats/missing.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include <fcntl.h>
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

bool is_gzipped(const std::filesystem::path& file)
{
    const support::Descriptor input(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 2> start{};
    return input && support::read_some(input.get(), start) && start == std::array{'\x1F', '\x8B'};
}

class TableReader {
public:
    TableReader(std::string_view text, const std::string& source, const Problem& problem, const RowChoice& choice)
        : m_source(source), m_problem(problem), m_layout(find_layout(text, source, problem, choice.ignored)),
          m_partial(problem.space), m_genes(problem.space.parameters().size())
    {
        scan_columns();
    }

    std::vector<std::string> read(std::size_t most_rows, const RowTaker& take)
    {
        each_row(
            m_layout.table, m_source, [&](const CsvRow& row) { take(convert(row)); }, most_rows);
        return m_ignored;
    }

private:
    using MetricColumn = TableLayout::Metric;

    [[noreturn]] void refuse(std::size_t line, std::string_view message) const
    {
        throw support::InputError(fmt::format("{}:{}: {}", m_source, line, message));
    }

    [[noreturn]] void refuse(const CsvRow& row, std::size_t column, std::string_view message) const
    {
        refuse(row.line, fmt::format("column {}: {}", in_quotes(m_layout.table.header.cells[column]), message));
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
        std::vector<std::int64_t> surplus_of_texts(m_layout.table.header.cells.size());
        each_row(m_layout.table, m_source, [&](const CsvRow& row) {
            for (const MetricColumn& metric : m_layout.metrics) {
                const std::string& cell = row.cells[metric.column];
                m_mark.observe(cell);
                if (!m_layout.status && !cell.empty() && support::is_name_start(cell.front()) &&
                    problems::parse_status(cell).value_or(Status::ok) != Status::ok) {
                    refuse(row, metric.column,
                           fmt::format("{} is a status; name this column 'status', or remove it", in_quotes(cell)));
                }
                if (!metric.is_needed && !support::means_missing(cell)) {
                    surplus_of_texts[metric.column] += support::DecimalMark::could_be_number(cell) ? -1 : 1;
                }
            }
            std::for_each(numeric.begin(), numeric.end(), [&](std::size_t at) { m_mark.observe(row.cells[at]); });
        });
        std::erase_if(m_layout.metrics, [&](const MetricColumn& metric) {
            const bool is_remark = surplus_of_texts[metric.column] > 0;
            if (is_remark && (metric.name == "node" || metric.name == "slurm node")) {
                m_node_column = metric.column;
            } else if (is_remark) {
                m_ignored.push_back(metric.name);
            }
            return is_remark;
        });
    }

    TableRow convert(const CsvRow& row)
    {
        for (const auto& [column, name] : m_layout.fixed) {
            const std::string& cell = row.cells[column];
            const auto number = support::contains(cell, ",") ? m_mark.parse(cell) : std::nullopt;
            const auto complaint = contradiction(m_problem.space, name, support::restore_formula(cell));
            if (complaint && !(number && m_problem.space.fixed().get(name) == Value(*number))) {
                refuse(row.line, *complaint);
            }
        }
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
                    refuse(row.line, m_partial.explain(*clause));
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
        const auto number = m_mark.parse(cell);
        const bool is_numeric = domain.value(domain.at(0)).is_number() && support::DecimalMark::could_be_number(cell);
        if (is_numeric && !number) {
            refuse(row, column, m_mark.explain(cell));
        }
        // Plain integers go by their text, since a double does not hold all of them.
        const auto gene =
            is_numeric && !support::parse_integer(cell) ? problems::gene_from_number(domain, *number) : std::nullopt;
        auto found = gene ? gene : problems::gene_from_text(domain, support::restore_formula(cell));
        // A list of numbers and texts may hold `0,5` as either.
        found = found || !number || !support::contains(cell, ",") ? found : problems::gene_from_number(domain, *number);
        found = found || !support::is_gap_word(cell) ? found : domain.find(Value(""));
        if (!found) {
            refuse(row, column,
                   fmt::format("{} is not among the parameter's values ({}); correct the cell or widen the values",
                               cell.empty() ? "an empty cell" : in_quotes(cell), domain.describe()));
        }
        if (!domain.is_continuous()) {
            m_genes[slot].emplace(cell, *found);
        }
        return *found;
    }

    Status status(const CsvRow& row) const
    {
        if (!m_layout.status || row.cells[*m_layout.status].empty()) {
            return Status::ok;
        }
        const std::string& cell = row.cells[*m_layout.status];
        const auto status = problems::parse_status(cell);
        if (!status) {
            refuse(row, *m_layout.status,
                   fmt::format("unknown status {}; {}", in_quotes(cell),
                               support::suggest(cell, problems::status_names())));
        }
        return *status;
    }

    Metrics metrics(const CsvRow& row) const
    {
        Metrics sample;
        for (const MetricColumn& metric : m_layout.metrics) {
            const std::string& cell = row.cells[metric.column];
            if (support::means_missing(cell)) {
                continue;
            }
            const auto number = m_mark.parse(cell);
            if (!number) {
                refuse(row, metric.column, m_mark.explain(cell));
            }
            if (metric.is_needed || std::isfinite(*number)) {
                sample.emplace(metric.name, *number * metric.factor);
            }
        }
        return sample;
    }

    const std::string& m_source;
    const Problem& m_problem;
    TableLayout m_layout;
    problems::PartialConfiguration m_partial;
    std::vector<std::unordered_map<std::string, problems::Gene>> m_genes; ///< By parameter: the cells seen so far.
    std::optional<std::size_t> m_node_column;
    std::vector<std::string> m_ignored;
    support::DecimalMark m_mark;
};

} // namespace

support::Unpacked read_results(const std::filesystem::path& file)
{
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) {
        return support::read_unpacked(file, k_max_piped_table_bytes);
    }
    if (is_gzipped(file)) {
        // Only unpacking tells its size, and this first time nothing is kept.
        std::uint64_t size = 0;
        support::ByteStream stream(file, k_max_table_bytes);
        for (std::string_view piece = stream.next(); !piece.empty(); piece = stream.next()) {
            if ((size += piece.size()) > k_max_gzipped_table_bytes) {
                throw support::InputError(fmt::format("{}: unpacks to more than the limit of {}; if it is the right "
                                                      "file, unpack it with gunzip first",
                                                      file.string(), support::format_bytes(k_max_gzipped_table_bytes)));
            }
        }
    }
    return support::read_unpacked(file, k_max_table_bytes);
}

std::vector<std::string> read_table(const std::filesystem::path& file, const Problem& problem, const RowTaker& take)
{
    const support::Unpacked content = read_results(file);
    if (content.was_cut) {
        throw support::InputError(file.string() + ": its gzip data ends too early; copy it again");
    }
    return read_table(content.text, file.string(), problem, {}, take);
}

std::vector<std::string> read_table(std::string_view text, const std::string& source, const Problem& problem,
                                    const RowChoice& choice, const RowTaker& take)
{
    return TableReader(text, source, problem, choice).read(choice.most_rows, take);
}

std::optional<std::string> contradiction(const problems::Space& space, const std::string& option, std::string_view text)
{
    const Value fixed = space.fixed().get(option);
    if (fixed.is_none() || text.empty() || problems::gene_from_text(Domain::list({fixed}, false), text)) {
        return std::nullopt;
    }
    return fmt::format("{} is {} here, but the problem fixes it at {}; remove these results, change the problem, or "
                       "pass over it with --ignore",
                       in_quotes(option), in_quotes(text), in_quotes(fixed.str()));
}

std::string table_cell(Value value)
{
    return value.is_text() ? support::defuse_formula(value.text()) : value.str();
}

} // namespace lamarck::results
