#include "results/exchange/loader.hpp"

#include "results/columns.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <utility>

namespace lamarck::results {
namespace {

constexpr std::size_t k_rows_in_statement = 100;
constexpr std::size_t k_rows_in_batch = 2000;
constexpr std::size_t k_most_members_kept = 4096;

std::string insert_trials(std::size_t rows)
{
    return "INSERT INTO trial (search, config, cost, metrics, status, samples) VALUES " +
           support::join(std::vector<std::string>(rows, "(?,?,?,?,'ok',1)"), ",");
}

} // namespace

Loader::Loader(Writer& writer, SearchKey search, const problems::Problem& problem)
    : m_writer(writer), m_connection(writer.reader().connection()), m_search(search),
      m_problem(problem), m_first{m_connection.integer("SELECT max(id) FROM trial") + 1}, m_next(number_of(m_first))
{
    const std::vector<problems::Parameter>& parameters = problem.space.parameters();
    m_columns.reserve(parameters.size());
    for (problems::Slot slot = 0; slot < parameters.size(); ++slot) {
        m_columns.push_back({slot});
    }
    std::sort(m_columns.begin(), m_columns.end(),
              [&](const Column& a, const Column& b) { return parameters[a.slot].name < parameters[b.slot].name; });
}

std::string Loader::config_of(const problems::Configuration& configuration)
{
    std::string text = "{";
    for (Column& column : m_columns) {
        const problems::Gene gene = configuration.genes[column.slot];
        if (gene == problems::Gene::inactive) {
            continue;
        }
        if (column.members.size() == k_most_members_kept) {
            column.members.clear();
        }
        std::string& member = column.members[gene];
        if (member.empty()) {
            const problems::Parameter& parameter = m_problem.space.parameters()[column.slot];
            const std::string alone =
                config_text(problems::Assignment({{parameter.name, parameter.domain.value(gene)}}));
            member = alone.substr(1, alone.size() - 2);
        }
        text.append(text.size() > 1 ? "," : "").append(member);
    }
    return text += '}';
}

TrialKey Loader::add_trial(const TableRow& row)
{
    const problems::Outcome& outcome = row.outcome;
    if (!outcome.is_ok() || !outcome.node.empty()) {
        flush();
        ++m_next;
        return m_writer.add_trial({m_search, m_problem, row.configuration, outcome}, std::nullopt);
    }
    m_pending.push_back({config_of(row.configuration),
                         m_problem.goal.costs(outcome.samples, m_problem.goal_options(row.configuration)).at(0),
                         problems::metrics_json(outcome.samples.at(0)).dump()});
    const TrialKey trial{m_next + std::ssize(m_pending) - 1};
    if (m_pending.size() == k_rows_in_batch) {
        flush(true);
    }
    return trial;
}

void Loader::add_repeat(const TableRow& row, TrialKey trial)
{
    flush();
    const problems::Outcome& outcome = row.outcome;
    if (outcome.is_ok()) {
        m_connection.run("INSERT INTO evaluation (trial, search, purpose, asks, status, samples, seconds, wall, ended, "
                         "node) VALUES (?, ?, 'repeat', 0, 'ok', ?, 0, 0, 0, nullif(?, ''))",
                         {trial, m_search, samples_text(outcome.samples), outcome.node});
        m_repeated.try_emplace(trial, row.configuration);
    } else {
        m_writer.add_repeat({m_search, m_problem, row.configuration, outcome}, trial);
    }
}

void Loader::insert(std::span<const PendingRow> rows, std::int64_t first) const
{
    static const std::string k_many = insert_trials(k_rows_in_statement);
    static const std::string k_one = insert_trials(1);
    std::vector<Argument> arguments;
    while (!rows.empty()) {
        const std::size_t count = rows.size() >= k_rows_in_statement ? k_rows_in_statement : 1;
        arguments.clear();
        for (const PendingRow& row : rows.first(count)) {
            arguments.insert(arguments.end(), {m_search, row.config, row.cost, row.metrics});
        }
        m_connection.insert(count == 1 ? k_one : k_many, std::span<const Argument>(arguments));
        rows = rows.subspan(count);
    }
    m_connection.run("INSERT INTO evaluation (trial, search, purpose, asks, status, samples, seconds, wall, ended) "
                     "SELECT id, search, 'first', 0, 'ok', '[' || metrics || ']', 0, 0, 0 FROM trial WHERE id >= ?",
                     {first});
}

void Loader::flush(bool in_background)
{
    if (m_background.valid()) {
        m_background.get();
    }
    const std::int64_t first = std::exchange(m_next, m_next + std::ssize(m_pending));
    if (in_background) {
        m_storing.swap(m_pending);
        m_background = std::async(std::launch::async, [this, first] { insert(m_storing, first); });
    } else if (!m_pending.empty()) {
        insert(m_pending, first);
    }
    m_pending.clear();
}

void Loader::finish()
{
    flush();
    for (const auto& [trial, configuration] : m_repeated) {
        m_writer.renew_summary(m_problem, configuration, trial);
    }
}

} // namespace lamarck::results
