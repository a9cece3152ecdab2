#include "tools/fortran/syntax/executable.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace lamarck::tools::fortran {

namespace {

class ExecutableParser {
public:
    ExecutableParser(Cursor& cursor, Statement& statement) : m_cursor(cursor), m_statement(statement) {}

    ExecutableInfo run()
    {
        if (m_cursor.sees_assignment()) {
            assignment();
        } else if (!opening() && !branch_or_end() && !jump() && !input_output()) {
            action();
        }
        return std::move(m_info);
    }

private:
    using Kind = Statement::Kind;

    bool becomes(Kind kind, std::string_view keyword)
    {
        m_statement.kind = kind;
        m_statement.keyword = keyword;
        return true;
    }

    bool starts(Kind kind, std::string_view keyword) { return m_cursor.accept(keyword) && becomes(kind, keyword); }

    /// A construct keeps its place in the structure even if its parentheses hold something unknown.
    void header()
    {
        const Cursor before = m_cursor;
        try {
            m_statement.parts.push_back(m_cursor.arguments());
        } catch (const UnknownSyntax&) {
            m_cursor = before;
            m_cursor.skip_group();
            m_info.is_incomplete = true;
        }
    }

    void assignment()
    {
        m_statement.parts.push_back(m_cursor.expression());
        m_cursor.take().text == "=" ? becomes(Kind::assignment, "=") : becomes(Kind::action, "=>");
        m_statement.parts.push_back(m_cursor.expression());
        m_cursor.expect_end();
    }

    void loop()
    {
        if (m_cursor.sees(Token::Kind::integer)) {
            m_info.label = m_cursor.take().text;
        }
        m_cursor.accept(",");
        if (!m_cursor.sees("=", 1)) {
            becomes(Kind::open_loop, m_cursor.sees("concurrent") ? "concurrent" : "do");
            if (m_cursor.accept("while") || m_cursor.accept("concurrent")) {
                header();
            }
            m_info.is_incomplete = m_info.is_incomplete || !m_cursor.at_end();
            return;
        }
        try {
            const Token& variable = m_cursor.take(Token::Kind::name);
            m_cursor.take();
            m_statement.parts = m_cursor.items();
            if (m_statement.parts.size() < 2 || m_statement.parts.size() > 3) {
                throw UnknownSyntax{};
            }
            m_statement.parts.insert(m_statement.parts.begin(),
                                     {.kind = Expr::Kind::name, .text = variable.text, .span = variable.span});
            m_statement.parts.resize(4);
        } catch (const UnknownSyntax&) {
            m_statement.parts.clear();
            m_info.is_incomplete = becomes(Kind::open_loop, "do");
        }
    }

    bool opening()
    {
        if (starts(Kind::loop, "do")) {
            loop();
        } else if (starts(Kind::choice, "if")) {
            header();
            m_info.is_inline = m_cursor.sees_assignment() || !m_cursor.accept("then");
        } else if (starts(Kind::choice, "where") || starts(Kind::group, "forall")) {
            header();
            m_info.is_inline = !m_cursor.at_end();
        } else if (m_cursor.accept("select", "case")) {
            becomes(Kind::choice, "select");
            header();
        } else if (m_cursor.accept("select", "type") || m_cursor.accept("select", "rank")) {
            m_info.is_incomplete = becomes(Kind::choice, "select type");
            header();
        } else if (starts(Kind::group, "associate")) {
            header();
        } else {
            return starts(Kind::group, "block") || starts(Kind::group, "critical");
        }
        return true;
    }

    bool branch_or_end()
    {
        for (const std::string_view keyword :
             {"do", "if", "select", "where", "forall", "associate", "block", "critical"}) {
            if (m_cursor.accept("end", keyword)) {
                return becomes(Kind::end, keyword);
            }
        }
        const bool is_guard = m_cursor.accept("type", "is") || m_cursor.accept("class", "is") ||
                              m_cursor.accept("class", "default") || m_cursor.accept("rank");
        if (is_guard) {
            return becomes(Kind::branch, "guard");
        }
        if (m_cursor.accept("else", "if") || m_cursor.accept("else", "where") || m_cursor.accept("case")) {
            if (m_cursor.sees("(")) {
                header();
            }
            return becomes(Kind::branch, "case");
        }
        return starts(Kind::branch, "else");
    }

    bool jump()
    {
        if (starts(Kind::exit, "exit") || starts(Kind::cycle, "cycle")) {
            m_statement.text = m_cursor.at_end() ? "" : m_cursor.take().text;
        } else if (m_cursor.accept("go", "to")) {
            becomes(Kind::go_to, "go to");
            m_cursor.take(Token::Kind::integer);
        } else if (!starts(Kind::leave, "return") && !starts(Kind::inert, "continue")) {
            return false;
        }
        m_cursor.expect_end();
        return true;
    }

    bool input_output()
    {
        const auto is_next = [this](std::string_view keyword) { return starts(Kind::input_output, keyword); };
        const auto keywords = {"write", "print", "read", "open", "close", "inquire", "flush", "rewind", "backspace"};
        if (std::ranges::none_of(keywords, is_next)) {
            return false;
        }
        if (m_statement.keyword != "print" && m_cursor.sees("(")) {
            m_statement.parts.push_back(m_cursor.arguments());
        } else {
            m_statement.parts.push_back({.kind = Expr::Kind::list});
            m_statement.parts[0].children.push_back(m_cursor.argument());
            m_statement.parts[0].span = m_statement.parts[0].children[0].span;
        }
        m_cursor.accept(",");
        std::ranges::move(m_cursor.items(), std::back_inserter(m_statement.parts));
        return true;
    }

    void action()
    {
        if (starts(Kind::call, "call")) {
            call();
        } else if (m_cursor.accept("stop") || m_cursor.accept("error", "stop")) {
            becomes(Kind::action, "stop");
            m_statement.parts = m_cursor.items();
        } else if (starts(Kind::action, "allocate") || starts(Kind::action, "deallocate") ||
                   starts(Kind::action, "nullify")) {
            m_statement.parts = m_cursor.arguments().children;
            // A type before `::` reads like a range.
            if (std::ranges::any_of(m_statement.parts, [](const Expr& part) { return part.is(Expr::Kind::range); })) {
                throw UnknownSyntax{};
            }
        } else {
            throw UnknownSyntax{};
        }
        m_cursor.expect_end();
    }

    void call()
    {
        Expr callee = m_cursor.expression();
        if (callee.is(Expr::Kind::name) || callee.is(Expr::Kind::component)) {
            Expr bare{.kind = Expr::Kind::applied, .text = callee.text, .span = callee.span};
            bare.children.push_back(std::move(callee));
            callee = std::move(bare);
        }
        if (!callee.is(Expr::Kind::applied)) {
            throw UnknownSyntax{};
        }
        m_statement.parts.push_back(std::move(callee));
    }

    Cursor& m_cursor;
    Statement& m_statement;
    ExecutableInfo m_info;
};

} // namespace

ExecutableInfo parse_executable(Cursor& cursor, Statement& statement)
{
    return ExecutableParser(cursor, statement).run();
}

} // namespace lamarck::tools::fortran
