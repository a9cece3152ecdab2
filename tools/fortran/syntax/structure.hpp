#pragma once

#include "tools/fortran/syntax/executable.hpp"
#include "tools/fortran/syntax/program.hpp"

#include <string>
#include <vector>

namespace lamarck::tools::fortran {

/// Adds the statements of one file to a program, and nests them in scopes and constructs.
/// Its methods throw SyntaxError where the nesting makes no sense.
class Structure {
public:
    explicit Structure(Program& program) : m_program(program) {}

    /// `region` is that of `Statement`.
    void add_code(const LogicalLine& logical_line, std::size_t file, std::size_t region);
    /// Adds an unclassified statement for the line. Use it for directives and include lines.
    Statement& add_line(const LogicalLine& logical_line, std::size_t file, std::size_t region);
    /// Null between program units.
    Scope* scope() const { return m_scope; }
    void finish() const;

private:
    struct Open {
        Index statement = k_nowhere;
        Index last_branch = k_nowhere;
        std::string label;
    };

    Statement& add();
    Index current() const { return m_program.statements.size() - 1; }
    [[noreturn]] void fail(const std::string& reason) const;

    void classify(Cursor cursor, Statement& statement);
    bool unit_start(Cursor& cursor);
    bool routine_start(Cursor cursor, Statement& statement);
    bool block_start(Cursor& cursor, Statement& statement);
    void check_constructs_closed() const;
    bool unit_end(Cursor cursor, Statement& statement);
    void executable(Cursor cursor, Statement& statement);
    void mark_unknown(Statement& statement) const;
    void keep_words(Statement& statement) const;
    void nest(Statement& statement, const ExecutableInfo& info);
    void resolve_target(Statement& jump) const;

    Scope& open_scope(Scope::Kind kind, const std::string& name);
    void close_construct();
    void add_implied_end();

    Program& m_program;
    Scope* m_scope = nullptr;
    std::vector<Open> m_open;
    std::size_t m_scope_depth = 0;

    const LogicalLine* m_logical_line = nullptr;
    std::size_t m_file = 0;
    std::size_t m_region = 0;
};

} // namespace lamarck::tools::fortran
