#include "tools/fortran/syntax/structure.hpp"

#include "support/text.hpp"
#include "tools/fortran/syntax/declarations.hpp"

#include <algorithm>
#include <utility>

namespace lamarck::tools::fortran {

namespace {

constexpr std::size_t k_deepest_nesting = 100;

std::string without_zeros(const std::string& label)
{
    return label.substr(std::min(label.find_first_not_of('0'), label.size()));
}

bool opens_scope(const Statement& statement)
{
    return support::is_among(statement.keyword, {"block", "associate", "select type"});
}

bool ends_with(const Statement& opening, const Statement& end)
{
    return opening.is_loop() ? end.keyword == "do" : opening.keyword.starts_with(end.keyword);
}

bool accept_prefix(Cursor& cursor, bool& is_elemental)
{
    is_elemental = is_elemental || cursor.sees("elemental");
    const auto prefixes = {"pure", "impure", "elemental", "recursive", "non_recursive", "module"};
    return std::ranges::any_of(prefixes, [&](const char* word) { return cursor.accept(word); });
}

} // namespace

void Structure::fail(const std::string& reason) const
{
    throw SyntaxError{m_logical_line->line, reason};
}

Statement& Structure::add()
{
    Statement& statement = m_program.statements.emplace_back();
    statement.file = m_file;
    statement.line = m_logical_line->line;
    statement.last_line = m_logical_line->last_line;
    statement.region = m_region;
    statement.scope = m_scope;
    statement.parent = m_open.empty() ? k_nowhere : m_open.back().statement;
    statement.end = current();
    return statement;
}

Statement& Structure::add_line(const LogicalLine& logical_line, std::size_t file, std::size_t region)
{
    m_logical_line = &logical_line;
    m_file = file;
    m_region = region;
    Statement& statement = add();
    const auto& tokens = logical_line.tokens;
    statement.span = tokens.empty() ? logical_line.span : Span{tokens.front().span.begin, tokens.back().span.end};
    return statement;
}

void Structure::add_code(const LogicalLine& logical_line, std::size_t file, std::size_t region)
{
    Statement& statement = add_line(logical_line, file, region);
    Cursor cursor(logical_line.tokens);
    if (cursor.sees(Token::Kind::integer)) {
        statement.label = without_zeros(cursor.take().text);
        statement.span.begin = cursor.begin();
    }
    if (cursor.sees(Token::Kind::name) && cursor.sees(":", 1) && cursor.sees(Token::Kind::name, 2)) {
        statement.text = cursor.take().text;
        cursor.take();
    }
    classify(cursor, statement);
    if (logical_line.is_interrupted) {
        keep_words(statement);
        const bool is_executable =
            statement.kind != Statement::Kind::declaration && !statement.is(Statement::Kind::inert);
        if (m_scope != nullptr && !is_executable) {
            m_scope->is_open = true;
            m_scope->uncertainty = IllegalRewrite{current(), "a directive stands among the lines of this declaration"};
        }
    }
    while (!statement.label.empty() && !m_open.empty() && m_open.back().label == statement.label) {
        add_implied_end();
    }
}

void Structure::classify(Cursor cursor, Statement& statement)
{
    const Cursor start = cursor;
    const bool is_assignment = cursor.sees_assignment();
    try {
        if (!is_assignment && (unit_end(cursor, statement) || routine_start(cursor, statement) || unit_start(cursor))) {
            statement.scope = statement.scope != nullptr ? statement.scope : m_scope;
            return;
        }
    } catch (const UnknownSyntax&) {
        fail("the start of this program unit is not understood");
    }
    if (m_scope == nullptr) {
        statement.scope = &open_scope(Scope::Kind::main, "main");
    }
    try {
        if (!is_assignment && block_start(cursor, statement)) {
            return;
        }
        statement.kind = Statement::Kind::declaration;
        const Specified specified = is_assignment ? Specified::no : parse_specification(cursor, statement, current());
        if (specified == Specified::no) {
            executable(start, statement);
        } else if (specified == Specified::by_words) {
            keep_words(statement);
        }
    } catch (const UnknownSyntax&) {
        mark_unknown(statement);
    }
}

void Structure::keep_words(Statement& statement) const
{
    for (const Token& token : m_logical_line->tokens) {
        if (token.kind == Token::Kind::name) {
            statement.words.push_back(token.text);
        }
    }
}

void Structure::mark_unknown(Statement& statement) const
{
    const bool may_declare = statement.is(Statement::Kind::declaration) || m_scope->body == k_nowhere;
    statement.kind = Statement::Kind::unknown;
    statement.keyword = may_declare && !statement.is_inline ? "declaration" : "";
    statement.parts.clear();
    keep_words(statement);
    m_scope->is_open = m_scope->is_open || !statement.keyword.empty();
}

Scope& Structure::open_scope(Scope::Kind kind, const std::string& name)
{
    if (++m_scope_depth > k_deepest_nesting) {
        fail("it is nested too deeply");
    }
    Scope& scope = m_program.scopes.emplace_back();
    scope.kind = kind;
    scope.name = name;
    scope.host = std::exchange(m_scope, &scope);
    scope.first = current();
    scope.region = m_region;
    const bool is_routine =
        kind == Scope::Kind::main || kind == Scope::Kind::subroutine || kind == Scope::Kind::function;
    scope.routine = is_routine ? &scope : (scope.host != nullptr ? scope.host->routine : nullptr);
    if (scope.host != nullptr && !scope.is_interface_body()) {
        scope.implicit = scope.host->implicit;
    } else {
        scope.implicit.fill(Type::real);
        std::fill(&scope.implicit['i' - 'a'], &scope.implicit['o' - 'a'], Type::integer);
    }
    return scope;
}

bool Structure::unit_start(Cursor& cursor)
{
    if (m_scope != nullptr) {
        if (cursor.sees("program") || (cursor.sees("module") && m_scope->kind != Scope::Kind::interface)) {
            fail("a program unit starts before the one above has ended");
        }
        return false;
    }
    if (cursor.sees("submodule")) {
        fail("submodules are not read");
    }
    if (cursor.accept("block", "data")) {
        open_scope(Scope::Kind::module, "");
    } else if (cursor.sees("module") || cursor.sees("program")) {
        const auto kind = cursor.take().text == "module" ? Scope::Kind::module : Scope::Kind::main;
        open_scope(kind, cursor.take(Token::Kind::name).text);
    }
    return m_scope != nullptr;
}

bool Structure::routine_start(Cursor cursor, Statement& statement)
{
    Symbol result;
    std::vector<Expr> parts;
    bool is_elemental = false;
    try {
        while (accept_prefix(cursor, is_elemental) || parse_type(cursor, result, parts)) {
        }
    } catch (const UnknownSyntax&) {
        return false;
    }
    if (!(cursor.sees("subroutine") || cursor.sees("function")) || !cursor.sees(Token::Kind::name, 1)) {
        return false;
    }
    if (m_scope != nullptr && m_scope->kind != Scope::Kind::interface && m_scope->body_end == k_nowhere) {
        fail("a routine starts before the one above has ended");
    }
    const auto kind = cursor.take().text == "function" ? Scope::Kind::function : Scope::Kind::subroutine;
    Scope& scope = open_scope(kind, cursor.take().text);
    scope.is_elemental = is_elemental;
    statement.scope = &scope;
    statement.parts = std::move(parts);
    for (const Expr& dummy : cursor.sees("(") ? cursor.arguments().children : std::vector<Expr>()) {
        scope.dummies.push_back(&scope.declare(dummy.text, current()));
        scope.dummies.back()->is_dummy = true;
    }
    std::string result_name = scope.name;
    while (!cursor.at_end()) {
        const std::string& suffix = cursor.take().text;
        const Expr list = cursor.arguments();
        if (suffix == "result" && !list.children.empty()) {
            result_name = list.children[0].text;
        } else {
            scope.escape = IllegalRewrite{current(), "'" + scope.name + "' can be called from C"};
        }
    }
    if (kind == Scope::Kind::function) {
        scope.result = &scope.declare(result_name, current());
        scope.result->is_result = true;
        scope.result->type = result.type;
        scope.result->type_name = result.type_name;
    }
    return true;
}

/// Interface blocks, type definitions, and the statements that may stand anywhere.
bool Structure::block_start(Cursor& cursor, Statement& statement)
{
    if (cursor.accept("contains")) {
        check_constructs_closed();
        m_scope->body_end = current();
    } else if (cursor.accept("format")) {
        statement.keyword = "format";
        statement.text =
            m_logical_line->text.substr(std::min(m_logical_line->text.find('('), m_logical_line->text.size()));
    } else if (cursor.accept("entry")) {
        m_scope->uncertainty = IllegalRewrite{current(), "the routine has a second entry"};
    } else if (cursor.accept("abstract", "interface") || cursor.accept("interface")) {
        m_program.overloads_operators = m_program.overloads_operators || cursor.sees("(", 1);
        open_scope(Scope::Kind::interface, cursor.at_end() ? "" : cursor.take().text);
    } else if (cursor.sees("type") && !cursor.sees("(", 1) && !(cursor.sees("is", 1) && cursor.sees("(", 2))) {
        std::string name;
        std::string base;
        for (cursor.take(); !cursor.at_end(); cursor.accept(",")) {
            cursor.accept(":", ":");
            name = cursor.take().text;
            const Expr list = cursor.sees("(") ? cursor.arguments() : Expr{};
            base = name == "extends" && !list.children.empty() ? list.children[0].text : base;
        }
        Symbol& type = m_scope->declare(name, current());
        type.role = Symbol::Role::type;
        type.definition = &open_scope(Scope::Kind::type, name);
        type.definition->base = base;
    } else {
        cursor.accept("module");
        return false;
    }
    return true;
}

void Structure::check_constructs_closed() const
{
    if (!m_open.empty() && m_open.back().statement >= m_scope->first) {
        const Statement& open = m_program[m_open.back().statement];
        fail("the '" + open.keyword + "' of line " + std::to_string(open.line) + " has no end");
    }
}

bool Structure::unit_end(Cursor cursor, Statement& statement)
{
    const auto units = {"program", "module", "subroutine", "function", "interface", "type", "blockdata"};
    const bool is_named = std::ranges::any_of(units, [&](const char* unit) { return cursor.accept("end", unit); });
    const bool ends_data = m_open.empty() && cursor.sees("end") && cursor.sees("block", 1);
    if (!is_named && !ends_data && !(cursor.accept("end") && cursor.at_end())) {
        return false;
    }
    if (m_scope == nullptr) {
        fail("this 'end' ends nothing");
    }
    check_constructs_closed();
    m_scope->last = current();
    m_scope->body_end = std::min(m_scope->body_end, current());
    m_scope->body = std::min(m_scope->body, m_scope->body_end);
    statement.scope = std::exchange(m_scope, m_scope->host);
    --m_scope_depth;
    return true;
}

void Structure::executable(Cursor cursor, Statement& statement)
{
    statement.kind = Statement::Kind::inert;
    const ExecutableInfo info = parse_executable(cursor, statement);
    if (m_scope->routine == nullptr || (m_scope->routine != m_scope && m_scope->kind != Scope::Kind::construct) ||
        m_scope->routine->body_end != k_nowhere || m_scope->is_interface_body()) {
        fail("an executable statement stands outside the body of a routine");
    }
    m_scope->body = std::min(m_scope->body, current());
    if (info.is_incomplete) {
        keep_words(statement);
    }
    nest(statement, info);
    if (info.is_inline) {
        Statement& inner = add();
        inner.span = {cursor.begin(), statement.span.end};
        inner.is_inline = true;
        const std::size_t depth = m_open.size();
        try {
            executable(cursor, inner);
        } catch (const UnknownSyntax&) {
            mark_unknown(inner);
        }
        if (m_open.size() != depth) {
            fail("a construct starts or ends within a one-line '" + statement.keyword + "'");
        }
        add_implied_end();
    }
}

void Structure::nest(Statement& statement, const ExecutableInfo& info)
{
    using Kind = Statement::Kind;
    if (statement.is(Kind::exit) || statement.is(Kind::cycle)) {
        resolve_target(statement);
    } else if (statement.is(Kind::branch)) {
        if (m_open.empty() || !m_program[m_open.back().statement].is(Kind::choice)) {
            fail("this branch belongs to no 'if', 'select' or 'where'");
        }
        m_program.statements[std::exchange(m_open.back().last_branch, current())].target = current();
    } else if (statement.is(Kind::end)) {
        if (m_open.empty() || !ends_with(m_program[m_open.back().statement], statement)) {
            fail("this 'end " + statement.keyword + "' has no beginning");
        }
        close_construct();
    } else if (statement.is_loop() || statement.is(Kind::choice) || statement.is(Kind::group)) {
        if (m_open.size() == k_deepest_nesting) {
            fail("it is nested too deeply");
        }
        m_open.push_back({current(), current(), without_zeros(info.label)});
        if (opens_scope(statement)) {
            open_scope(Scope::Kind::construct, "").body = statement.keyword == "block" ? k_nowhere : current();
        }
    }
}

void Structure::resolve_target(Statement& jump) const
{
    for (auto open = m_open.rbegin(); open != m_open.rend(); ++open) {
        const Statement& construct = m_program[open->statement];
        if (jump.text.empty() ? construct.is_loop() : construct.text == jump.text) {
            jump.target = open->statement;
            return;
        }
    }
    fail("this '" + jump.keyword + "' belongs to no loop");
}

void Structure::close_construct()
{
    Statement& opening = m_program.statements[m_open.back().statement];
    opening.end = current();
    m_program.statements[m_open.back().last_branch].target = current();
    m_open.pop_back();
    if (opens_scope(opening)) {
        if (m_scope->kind != Scope::Kind::construct) {
            fail("an interface or type within this construct has no end");
        }
        m_scope->last = current();
        m_scope = m_scope->host;
        --m_scope_depth;
    }
}

void Structure::add_implied_end()
{
    const std::size_t at = m_program[current()].span.end;
    Statement& end = add();
    end.kind = Statement::Kind::end;
    end.span = {at, at};
    close_construct();
}

void Structure::finish() const
{
    if (m_scope != nullptr) {
        const Statement& first = m_program[m_open.empty() ? m_scope->first : m_open.back().statement];
        throw SyntaxError{first.line, "what starts here has no end"};
    }
}

} // namespace lamarck::tools::fortran
