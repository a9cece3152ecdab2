#include "results/tables/result_file.hpp"

#include "problems/file/t1.hpp"
#include "results/tables/table_outline.hpp"
#include "results/tables/tool_layouts.hpp"
#include "support/descriptor.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <array>

#include <fcntl.h>
#include <fmt/core.h>

namespace lamarck::results {
namespace {

bool is_gzipped(const std::filesystem::path& file)
{
    const support::Descriptor input(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 2> start{};
    return input && support::read_some(input.get(), start) && start == std::array{'\x1F', '\x8B'};
}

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

bool looks_like_json(std::string_view text)
{
    text = support::trim(text);
    // Comments may lead a JSON file, but also a table.
    while (text.starts_with("//") || text.starts_with("/*")) {
        const std::string_view closing = text.starts_with("//") ? "\n" : "*/";
        const std::size_t end = text.find(closing, 2);
        text = end == std::string_view::npos ? "" : support::trim(text.substr(end + closing.size()));
    }
    return text.starts_with('{');
}

[[noreturn]] void refuse_cut(const std::string& source)
{
    throw support::InputError(source + ": ends too early; copy it again, or complete it and close every bracket");
}

[[noreturn]] void refuse_unknown_json(const support::Json& head, const std::string& source)
{
    throw support::InputError(
        fmt::format("{}: is no T1 or T4 file, and none of Kernel Tuner, KTT, hyperfine or Google Benchmark; {}", source,
                    head.find("parameters") != nullptr ? "a problem file goes after --problem"
                    : head.find("trials") != nullptr   ? "to join lamarck's own results, use `lamarck merge`"
                                                       : "convert it to one of these or to CSV"));
}

ResultFile open_table(std::string content, const std::string& source)
{
    const support::SharedText text = support::share(std::move(content));
    support::require_text(*text, source);
    if (const std::string_view start = support::trim(*text);
        start.starts_with("<?xml") || start.starts_with("<results")) {
        return ResultFile(read_spl_conqueror(*text, source));
    }
    std::optional<support::Table> table;
    try {
        table = support::Table::guess(text, source);
    } catch (const support::InputError&) {
        // A problem's names may yet find the header. Otherwise outline() reports the fault.
        return {text, std::nullopt, source};
    }
    using Reader = std::optional<StatedTable> (*)(support::Table);
    for (const Reader reader : std::array<Reader, 4>{read_hyperfine, read_google_benchmark, read_optuna, read_ytopt}) {
        if (auto stated = table ? reader(*table) : std::nullopt) {
            return ResultFile(std::move(*stated));
        }
    }
    return {text, std::move(table), source};
}

StatedTable read_entries(const support::JsonParts& parts, const std::string& source)
{
    if (parts.long_key != "results") {
        return parts.long_key == "Results" ? read_ktt(parts, source) : read_google_benchmark(parts, source);
    }
    const bool has_commands = !parts.entries.empty() && parts.entries.front().parse(source).find("command") != nullptr;
    return has_commands ? read_hyperfine(parts, source) : read_t4(parts, source);
}

} // namespace

ResultFile::ResultFile(support::SharedText text, std::optional<support::Table> guessed, const std::string& source)
    : m_facts{source, "csv"}, m_text(std::move(text)), m_table(std::move(guessed))
{
    const std::vector<TableColumn> columns = m_table ? columns_of(*m_table) : std::vector<TableColumn>();
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const problems::Heading& heading = columns[column].heading;
        m_facts.names.push_back(heading.label);
        if (const auto units =
                problems::direction_of(heading) ? unit_column_of(*m_table, columns, column) : std::nullopt) {
            std::string& unit = m_facts.units[support::column_key(heading.name) == "time" ? "time" : heading.name];
            m_table->each_row([&](const support::CsvRow& row) {
                unit = unit.empty() ? support::unit_symbol(row.cells[*units]) : unit;
            });
        }
    }
    find_machines();
}

ResultFile::ResultFile(StatedTable stated)
    : m_facts{stated.table.source(), stated.layout.format, stated.layout.device}, m_table(std::move(stated.table)),
      m_stated(std::move(stated.layout))
{
    m_facts.notes = m_stated->notes;
    m_facts.is_unstarted = stated.rows == 0;
    for (const TableColumn& column : m_stated->columns) {
        if (column.role != Role::status) {
            m_facts.names.push_back(column.heading.label);
        }
        if (!column.heading.unit.empty()) {
            m_facts.units[column.heading.name] = column.heading.unit;
        }
        if (m_stated->objectives == std::vector{column.heading.label}) {
            m_facts.objective_unit = column.heading.unit;
        }
    }
}

void ResultFile::find_machines()
{
    for (const std::string_view name : {"host", "hostname", "machine"}) {
        if (const auto column = m_table && m_facts.device.empty() ? m_table->find_column(name) : std::nullopt) {
            m_table->each_row([&](const support::CsvRow& row) {
                const std::string& machine = row.cells[*column];
                m_facts.device = m_facts.device.empty() ? machine : m_facts.device;
                if (!machine.empty() && machine != m_facts.device) {
                    m_facts.machine_column = m_table->headings()[*column];
                }
            });
        }
    }
    m_facts.device = m_facts.machine_column.empty() ? m_facts.device : "";
}

Outline ResultFile::outline(const ImportHints& hints) const
{
    if (!m_table && !support::Table::guess(m_text, m_facts.source)) {
        throw support::InputError(m_facts.source +
                                  ":1: no header found; one of the first 50 rows must name at least two columns, "
                                  "with commas, semicolons or tabs between them");
    }
    return outline_of(m_table.value(), m_stated ? &*m_stated : nullptr, hints);
}

LeftOut ResultFile::read(const problems::Problem& problem, const RowChoice& choice, const RowTaker& take) const
{
    std::vector<std::string> wanted = problem.space.parameter_names();
    wanted.insert(wanted.end(), problem.goal.needed_metrics.begin(), problem.goal.needed_metrics.end());
    auto table = m_stated ? m_table : support::Table::find(m_text, wanted, m_facts.source);
    if (!table) {
        throw support::InputError(fmt::format("{}:1: no header found; one of the first rows must name the columns {}",
                                              m_facts.source, support::join(wanted, ", ")));
    }
    return read_rows(std::move(*table), m_stated ? &*m_stated : nullptr, problem, choice, take);
}

LeftOut read_table(const std::filesystem::path& file, const problems::Problem& problem, const RowTaker& take)
{
    const ForeignFile opened = open_foreign(file);
    if (!opened.results) {
        throw support::InputError(file.string() + ": is a T1 file, which holds no results; name a file of results");
    }
    return opened.results->read(problem, {}, take);
}

ForeignFile open_foreign(const std::filesystem::path& file)
{
    return open_foreign(read_results(file), file.string());
}

ForeignFile open_foreign(support::Unpacked content, const std::string& source)
{
    if (content.text.starts_with("SQLite format 3")) {
        throw support::InputError(source + ": is a database; add its results with `lamarck merge`");
    }
    if (!looks_like_json(content.text)) {
        if (content.was_cut) {
            refuse_cut(source);
        }
        return {open_table(std::move(content.text), source), {}};
    }
    const support::JsonParts parts =
        support::split_json(content.text, source, {"results", "cache", "Results", "benchmarks"});
    const bool is_cache = parts.long_key == "cache" || (parts.was_cut && parts.head.find("device_name") != nullptr);
    if (is_cache) {
        return {ResultFile(read_cache(parts, source)), {}};
    }
    if (parts.was_cut || content.was_cut) {
        refuse_cut(source);
    }
    if (problems::is_t1(parts.head)) {
        return {std::nullopt, problems::problem_from_t1(support::parse_json(content.text, source))};
    }
    if (parts.long_key.empty()) {
        refuse_unknown_json(parts.head, source);
    }
    return {ResultFile(read_entries(parts, source)), {}};
}

std::string bare_name(const std::filesystem::path& file)
{
    std::string name = file.filename().native();
    for (const std::string_view ending :
         {".gz", ".json", ".csv", ".tsv", ".txt", ".dat", ".xml", ".t1", "_t1", ".t4", "_t4", ".cache", "_cache"}) {
        if (name.size() > ending.size() && support::to_lower(name).ends_with(ending)) {
            name.resize(name.size() - ending.size());
        }
    }
    return support::compose(name);
}

} // namespace lamarck::results
