#include "tools/fortran/syntax/reader.hpp"

#include "support/text.hpp"
#include "tools/fortran/syntax/structure.hpp"

#include <algorithm>
#include <utility>

namespace lamarck::tools::fortran {

namespace {

constexpr std::size_t k_deepest_include = 10;
constexpr std::size_t k_most_includes = 5000;

std::string extension_of(const std::filesystem::path& file)
{
    return support::to_lower(file.extension().string());
}

bool is_fixed_form(const std::filesystem::path& file)
{
    return support::is_among(extension_of(file), {".f", ".for", ".ftn", ".f77", ".fpp"});
}

/// The file that an `include` or `#include` line names.
std::optional<std::string> included_name(const LogicalLine& logical_line)
{
    if (logical_line.kind == LogicalLine::Kind::code) {
        const Cursor cursor(logical_line.tokens);
        const bool is_include = cursor.sees("include") && cursor.sees(Token::Kind::string, 1);
        return is_include ? std::optional(logical_line.tokens[1].text) : std::nullopt;
    }
    const std::string_view text = support::trim(logical_line.text);
    if (logical_line.kind != LogicalLine::Kind::preprocessor || !text.starts_with("include")) {
        return std::nullopt;
    }
    const std::size_t first = text.find_first_of("\"<") + 1;
    return std::string(text.substr(first, text.find_first_of("\">", first) - first));
}

/// True for `interface write(formatted)` and `generic :: write(formatted) => ...`.
bool overloads_output(const LogicalLine& logical_line)
{
    const Cursor cursor(logical_line.tokens);
    return (cursor.sees("interface") || cursor.sees("generic")) &&
           std::ranges::count(logical_line.tokens, "formatted", &Token::text) > 0;
}

/// The type of a macro's body, if that is one number.
Type number_type(std::string_view body)
{
    try {
        const auto logical_lines = split_logical_lines(body);
        if (logical_lines.size() == 1 && logical_lines[0].tokens.size() == 1) {
            const Token::Kind kind = logical_lines[0].tokens[0].kind;
            return kind == Token::Kind::integer ? Type::integer
                                                : (kind == Token::Kind::real ? Type::real : Type::unknown);
        }
    } catch (const SyntaxError&) {
        // Then it is no number.
    }
    return Type::unknown;
}

class Reader {
public:
    explicit Reader(Program& program) : m_program(program), m_splits(program.files.size()) {}

    void run()
    {
        for (std::size_t file = 0; file < m_splits.size(); ++file) {
            m_by_name.emplace(path_of(file).filename().string(), file);
        }
        for (std::size_t file = 0; file < m_splits.size(); ++file) {
            split(file);
        }
        for (auto [entry, end] = m_by_name.equal_range(std::string(k_command_line_file)); entry != end; ++entry) {
            m_regions.assign(1, 0);
            for (const LogicalLine& logical_line : m_splits[entry->second].logical_lines) {
                preprocess(logical_line, entry->second);
            }
        }
        for (std::size_t file = 0; file < m_splits.size(); ++file) {
            if (!m_program.included.contains(file) && is_fortran(path_of(file))) {
                read_or_mark_unreadable(file);
            }
        }
    }

private:
    struct Split {
        std::vector<LogicalLine> logical_lines;
        std::optional<SyntaxError> error;
    };

    /// The first definition of a macro.
    struct Definition {
        std::size_t file = 0;
        std::string body;
        bool is_undefined = false;
    };

    std::filesystem::path path_of(std::size_t file) const { return m_program.files[file].name; }

    /// The file of that name beside `from`, or else the only one anywhere.
    std::optional<std::size_t> find(const std::filesystem::path& name, std::size_t from) const
    {
        const auto [first, last] = m_by_name.equal_range(name.filename().string());
        const auto beside = (path_of(from).parent_path() / name).lexically_normal();
        for (auto entry = first; entry != last; ++entry) {
            if (path_of(entry->second).lexically_normal() == beside || (entry == first && std::next(entry) == last)) {
                return entry->second;
            }
        }
        return std::nullopt;
    }

    void split(std::size_t file)
    {
        try {
            if (is_fixed_form(path_of(file))) {
                throw SyntaxError{0, "its ending means fixed form, and only free form is read"};
            }
            m_splits[file].logical_lines = split_logical_lines(m_program.files[file].bytes);
        } catch (const SyntaxError& error) {
            m_splits[file].error = error;
        }
        for (const LogicalLine& logical_line : m_splits[file].logical_lines) {
            const auto name = included_name(logical_line);
            if (const auto found = name ? find(*name, file) : std::nullopt; found && *found != file) {
                m_program.included.insert(*found);
            }
        }
    }

    void read_or_mark_unreadable(std::size_t file)
    {
        const std::size_t statements = m_program.statements.size();
        const std::size_t scopes = m_program.scopes.size();
        m_regions.assign(1, 0);
        m_included.assign(1, file);
        m_file_uncertainty.reset();
        try {
            if (const auto& error = m_splits[file].error) {
                throw SyntaxError(*error);
            }
            Structure structure(m_program);
            read(file, structure, 0);
            structure.finish();
            for (std::size_t scope = scopes; m_file_uncertainty && scope < m_program.scopes.size(); ++scope) {
                m_program.scopes[scope].uncertainty = m_file_uncertainty;
                m_program.scopes[scope].is_open = true;
            }
            m_program.missing_include = m_program.missing_include ? m_program.missing_include : m_missing_include;
        } catch (const SyntaxError& error) {
            m_program.statements.resize(statements);
            m_program.scopes.resize(scopes);
            m_program.unreadable.push_back({m_program.files[file].name, error.line, error.reason});
            std::ranges::for_each(m_included, [this](std::size_t part) { note_words(part); });
        }
        m_missing_include.reset();
    }

    void note_words(std::size_t file)
    {
        std::string bytes = m_program.files[file].bytes;
        std::erase(bytes, '\0');
        for (std::string& word : words_in(bytes)) {
            m_program.unread_words.emplace(std::move(word), file);
        }
    }

    void read(std::size_t file, Structure& structure, std::size_t depth)
    {
        for (const LogicalLine& logical_line : m_splits[file].logical_lines) {
            if (const auto name = included_name(logical_line)) {
                include(*name, logical_line, file, structure, depth);
            } else if (logical_line.kind == LogicalLine::Kind::code) {
                structure.add_code(logical_line, file, m_regions.back());
                m_program.overloads_output |= overloads_output(logical_line);
            } else {
                const bool is_cpp = logical_line.kind == LogicalLine::Kind::preprocessor;
                if (is_cpp) {
                    preprocess(logical_line, file);
                }
                Statement& statement = structure.add_line(logical_line, file, m_regions.back());
                statement.kind = Statement::Kind::directive;
                statement.keyword = is_cpp ? "#" : "!";
                statement.text = support::to_lower(logical_line.text);
                m_program.has_threads |= statement.text.starts_with("$omp");
                m_program.has_threadprivate |= support::contains(statement.text, "threadprivate");
            }
        }
    }

    void preprocess(const LogicalLine& logical_line, std::size_t file)
    {
        std::vector<std::string> words = words_in(logical_line.text);
        const std::string command = words.empty() ? "" : words[0];
        if (m_regions.size() > 1 && (command == "endif" || command.starts_with("el"))) {
            m_regions.pop_back();
        }
        if (command.starts_with("if") || command.starts_with("el")) {
            m_regions.push_back(++m_region_count);
        }
        if (command == "undef" && words.size() > 1) {
            for (auto& [name, definition] : m_definitions) {
                definition.is_undefined |= support::to_lower(name) == words[1];
            }
        }
        if (command == "define" && words.size() > 1) {
            const std::string text = support::to_lower(logical_line.text);
            const std::size_t name = text.find(words[1], text.find("define") + command.size());
            const std::string body(support::trim(std::string_view(text).substr(name + words[1].size())));
            const Type type = number_type(body);
            const auto [macro, is_new] =
                m_program.macros.emplace(logical_line.text.substr(name, words[1].size()), type);
            // Only the branches of a conditional may disagree, since a build takes one of them throughout.
            const Definition& first = m_definitions.try_emplace(macro->first, Definition{file, body}).first->second;
            const bool agrees =
                first.body == body || (first.file == file && !first.is_undefined && m_regions.size() > 1);
            macro->second = macro->second == type && agrees ? type : Type::unknown;
            for (std::size_t word = 2; word < words.size() && type == Type::unknown; ++word) {
                m_program.macro_words.emplace(words[word], file);
            }
        }
    }

    /// The line itself is added after what it brings in, so that new declarations can follow it.
    void include(const std::string& name, const LogicalLine& line, std::size_t file, Structure& structure,
                 std::size_t depth)
    {
        const auto found = find(name, file);
        const bool is_library = support::is_among(name, {"mpif.h", "omp_lib.h"});
        const bool is_read = !is_library && found && !m_splits[*found].error;
        if (is_read) {
            if (depth == k_deepest_include || m_included.size() > k_most_includes) {
                throw SyntaxError{line.line, "its include files are nested too deeply"};
            }
            m_included.push_back(*found);
            read(*found, structure, depth + 1);
        }
        Statement& statement = structure.add_line(line, file, m_regions.back());
        Scope* scope = structure.scope();
        if (is_library && scope != nullptr) {
            scope->uses.push_back({.module = name == "mpif.h" ? "mpi" : "omp_lib"});
            m_program.includes_mpi_header |= name == "mpif.h";
        } else if (!is_read) {
            statement.kind = Statement::Kind::unknown;
            m_missing_include = {statement.end, "the include file " + support::in_quotes(name) + " was not read"};
            for (; scope != nullptr; scope = scope->kind == Scope::Kind::construct ? scope->host : nullptr) {
                scope->uncertainty = m_missing_include;
                scope->is_open = true;
            }
            m_file_uncertainty = structure.scope() == nullptr ? m_missing_include : m_file_uncertainty;
        }
    }

    Program& m_program;
    std::vector<Split> m_splits;
    std::multimap<std::string, std::size_t> m_by_name;
    std::map<std::string, Definition> m_definitions;
    std::size_t m_region_count = 0;

    // Of the file that is being read.
    std::vector<std::size_t> m_regions;
    std::vector<std::size_t> m_included;
    std::optional<IllegalRewrite> m_missing_include;
    std::optional<IllegalRewrite> m_file_uncertainty;
};

} // namespace

bool is_fortran(const std::filesystem::path& file)
{
    return is_fixed_form(file) || support::is_among(extension_of(file), {".f90", ".f95", ".f03", ".f08", ".f18"});
}

void read_files(Program& program)
{
    Reader(program).run();
}

} // namespace lamarck::tools::fortran
