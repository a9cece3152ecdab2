#include "tools/fortran/syntax/declarations.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <utility>

namespace lamarck::tools::fortran {

Symbol& Scope::declare(const std::string& symbol_name, Index statement)
{
    const auto [found, is_new] = symbols.try_emplace(symbol_name);
    if (is_new) {
        found->second.name = symbol_name;
        found->second.scope = this;
        found->second.declaration = statement;
    }
    return found->second;
}

namespace {

/// What follows the star of `real*8` or `character*(*)`.
Expr star_length(Cursor& cursor)
{
    if (cursor.sees("(")) {
        return cursor.arguments();
    }
    cursor.take(Token::Kind::integer);
    return {};
}

Type intrinsic_type(Cursor& cursor)
{
    if (cursor.accept("real") || cursor.accept("double", "precision")) {
        return Type::real;
    }
    if (cursor.accept("complex") || cursor.accept("double", "complex")) {
        return Type::complex;
    }
    if (cursor.accept("integer") || cursor.accept("enumerator")) {
        return Type::integer;
    }
    return cursor.accept("logical") ? Type::logical : (cursor.accept("character") ? Type::character : Type::unknown);
}

class SpecificationParser {
public:
    SpecificationParser(Cursor& cursor, Statement& statement, Index index)
        : m_cursor(cursor), m_statement(statement), m_scope(*statement.scope), m_index(index)
    {
    }

    Specified run()
    {
        if (m_cursor.accept("use")) {
            use();
        } else if (m_cursor.accept("implicit")) {
            implicit();
        } else if (m_cursor.accept("parameter")) {
            parameters();
        } else if (m_cursor.accept("common")) {
            common();
        } else if (m_cursor.sees("public") || m_cursor.sees("private")) {
            visibility();
        } else if (!m_cursor.accept("import") && !m_cursor.accept("sequence") && !m_cursor.accept("enum") &&
                   !m_cursor.accept("end", "enum")) {
            return declaration();
        }
        return Specified::fully;
    }

private:
    const std::string& name() { return m_cursor.take(Token::Kind::name).text; }

    /// A name, or a generic one such as `operator(+)`.
    std::string listed_name()
    {
        std::string text = name();
        if (m_cursor.sees("(")) {
            m_cursor.skip_group();
            text += "()";
        }
        return text;
    }

    void use()
    {
        m_statement.keyword = "use";
        if (m_cursor.accept(",")) {
            name();
        }
        m_cursor.accept(":", ":");
        Use use{.module = name()};
        m_cursor.accept(",");
        use.has_only = m_cursor.accept("only", ":");
        while (!m_cursor.at_end()) {
            const std::string local = listed_name();
            use.names.emplace_back(local, m_cursor.accept("=>") ? listed_name() : local);
            m_cursor.accept(",");
        }
        use.is_conditional = m_statement.region != m_scope.region;
        m_scope.uses.push_back(std::move(use));
    }

    void implicit()
    {
        if (m_cursor.accept("none")) {
            if (!m_cursor.sees("external", 1) || m_cursor.sees("type", 3)) {
                m_scope.implicit.fill(Type::unknown);
            }
            return;
        }
        do {
            const Type type = intrinsic_type(m_cursor);
            if (m_cursor.accept("*")) {
                star_length(m_cursor);
            }
            Expr letters = m_cursor.arguments();
            if (m_cursor.sees("(")) {
                letters = m_cursor.arguments();
            }
            for (const Expr& range : letters.children) {
                const std::string& first = range.children.empty() ? range.text : range.children.front().text;
                const std::string& last = range.children.empty() ? range.text : range.children.back().text;
                for (char letter = 'a'; letter <= 'z'; ++letter) {
                    if (first[0] <= letter && letter <= last[0]) {
                        m_scope.implicit[letter - 'a'] = type;
                    }
                }
            }
        } while (m_cursor.accept(","));
    }

    void parameters()
    {
        m_statement.parts = m_cursor.arguments().children;
        for (const Expr& part : m_statement.parts) {
            if (part.is(Expr::Kind::keyword)) {
                Symbol& symbol = m_scope.declare(part.text, m_index);
                symbol.role = Symbol::Role::constant;
                symbol.initial = &part.value();
            }
        }
    }

    void common()
    {
        m_attributes.is_common = true;
        while (!m_cursor.at_end()) {
            if (m_cursor.accept("/")) {
                while (m_cursor.take().text != "/") {
                }
            } else if (!m_cursor.accept("//") && !m_cursor.accept(",")) {
                entity();
            }
        }
        enter();
    }

    void visibility()
    {
        const bool is_public = name() == "public";
        m_cursor.accept(":", ":");
        if (m_cursor.at_end()) {
            m_scope.is_private = !is_public;
        }
        while (!m_cursor.at_end()) {
            m_scope.is_public[listed_name()] = is_public;
            m_cursor.accept(",");
        }
    }

    Specified by_words()
    {
        const auto keywords = {"data",    "equivalence", "namelist", "volatile", "asynchronous",
                               "generic", "final",       "bind",     "procedure"};
        const auto keyword = std::ranges::find_if(keywords, [this](const char* word) { return m_cursor.accept(word); });
        if (keyword == keywords.end()) {
            return Specified::no;
        }
        m_statement.keyword = *keyword;
        if (m_statement.keyword == "procedure" && m_scope.kind != Scope::Kind::interface) {
            procedure_names();
        }
        return Specified::by_words;
    }

    /// They hide the names of the host.
    void procedure_names()
    {
        if (m_cursor.sees("(")) {
            m_cursor.skip_group();
        }
        if (m_cursor.sees(",") || m_cursor.sees(":")) {
            while (!m_cursor.accept(":", ":")) {
                m_cursor.take();
            }
        }
        do {
            Symbol& symbol = m_scope.declare(name(), m_index);
            symbol.role = Symbol::Role::procedure;
            symbol.is_pointer = true;
            while (!m_cursor.at_end() && !m_cursor.sees(",")) {
                m_cursor.take();
            }
        } while (m_cursor.accept(","));
    }

    Specified declaration()
    {
        if (m_cursor.sees("enumerator")) {
            m_attributes.role = Symbol::Role::constant;
        }
        if (parse_type(m_cursor, m_attributes, m_statement.parts)) {
            while (m_cursor.accept(",")) {
                attribute();
            }
        } else if (m_cursor.sees("save") && !m_cursor.sees(Token::Kind::name, 1) && !m_cursor.sees(":", 1)) {
            m_scope.saves_all = true;
            return Specified::fully;
        } else if (m_cursor.sees("dimension") && !m_cursor.sees("(", 1)) {
            m_cursor.take();
        } else if (sees_attribute()) {
            attribute();
        } else {
            return by_words();
        }
        m_cursor.accept(":", ":");
        do {
            entity();
        } while (m_cursor.accept(","));
        m_cursor.expect_end();
        enter();
        return Specified::fully;
    }

    bool sees_attribute() const
    {
        const auto words = {"allocatable", "pointer",  "target", "save",       "external", "intrinsic",
                            "intent",      "optional", "value",  "contiguous", "protected"};
        return std::ranges::any_of(words, [this](const char* word) { return m_cursor.sees(word); });
    }

    void attribute()
    {
        const std::string& word = name();
        if (word == "dimension") {
            m_shared_bounds = m_statement.parts.size();
            m_statement.parts.push_back(m_cursor.arguments());
        } else if (word == "intent" || word == "bind") {
            m_attributes.is_input = m_attributes.is_input || (m_cursor.sees("in", 1) && m_cursor.sees(")", 2));
            m_attributes.is_output = m_attributes.is_output || m_cursor.sees("out", 1);
            m_cursor.skip_group();
        } else if (word == "public" || word == "private") {
            m_is_public = word == "public";
        } else if (word == "parameter" || word == "external" || word == "intrinsic") {
            const auto procedure = word == "external" ? Symbol::Role::procedure : Symbol::Role::intrinsic;
            m_attributes.role = word == "parameter" ? Symbol::Role::constant : procedure;
        } else if (!support::is_among(word, {"allocatable", "pointer", "target", "save", "optional", "value",
                                             "contiguous", "protected", "volatile", "asynchronous"})) {
            throw UnknownSyntax{};
        }
        if (support::is_among(word, {"volatile", "asynchronous", "bind"})) {
            m_special = word;
        }
        m_attributes.is_allocatable = m_attributes.is_allocatable || word == "allocatable";
        m_attributes.is_pointer = m_attributes.is_pointer || word == "pointer";
        m_attributes.is_target = m_attributes.is_target || word == "target";
        m_attributes.is_saved = m_attributes.is_saved || word == "save";
        m_attributes.is_optional = m_attributes.is_optional || word == "optional";
        m_attributes.is_contiguous = m_attributes.is_contiguous || word == "contiguous";
    }

    void entity()
    {
        const Token& token = m_cursor.take(Token::Kind::name);
        Expr expr{.kind = Expr::Kind::entity, .text = token.text, .span = token.span, .children = std::vector<Expr>(3)};
        if (m_cursor.sees("(")) {
            expr.children[0] = m_cursor.arguments();
        }
        if (m_cursor.accept("*")) {
            expr.children[1] = star_length(m_cursor);
        }
        if (m_cursor.accept("=") || m_cursor.accept("=>")) {
            expr.children[2] = m_cursor.expression();
        }
        m_statement.parts.push_back(std::move(expr));
    }

    /// Called once the parts are complete, since symbols point into them.
    void enter()
    {
        for (Expr& part : m_statement.parts) {
            if (!part.is(Expr::Kind::entity)) {
                continue;
            }
            Symbol& symbol = m_scope.declare(part.text, m_index);
            part.symbol = &symbol;
            const Expr* shared = m_shared_bounds ? &m_statement.parts[*m_shared_bounds] : nullptr;
            if (const Expr* bounds = part.children[0].is(Expr::Kind::list) ? part.children.data() : shared) {
                symbol.bounds = bounds;
                symbol.rank = static_cast<int>(bounds->children.size());
                symbol.entity = &part;
                symbol.declaration = m_index;
            }
            if (!part.children[2].is(Expr::Kind::absent)) {
                symbol.initial = &part.children[2];
                symbol.is_saved = true;
            }
            if (m_is_public) {
                m_scope.is_public[part.text] = *m_is_public;
            }
            take_attributes(symbol);
        }
    }

    void take_attributes(Symbol& symbol) const
    {
        if (m_attributes.type != Type::unknown) {
            symbol.type = m_attributes.type;
            symbol.type_name = m_attributes.type_name;
        }
        if (m_attributes.role != Symbol::Role::variable) {
            symbol.role = m_attributes.role;
        }
        for (const auto flag :
             {&Symbol::is_input, &Symbol::is_output, &Symbol::is_optional, &Symbol::is_saved, &Symbol::is_allocatable,
              &Symbol::is_pointer, &Symbol::is_target, &Symbol::is_contiguous, &Symbol::is_common}) {
            symbol.*flag = symbol.*flag || m_attributes.*flag;
        }
        if (!m_special.empty()) {
            symbol.uncertainty = IllegalRewrite{m_index, "'" + symbol.name + "' has the attribute " + m_special};
        }
    }

    Cursor& m_cursor;
    Statement& m_statement;
    Scope& m_scope;
    Index m_index;

    /// The type and attributes that the statement gives all its entities.
    Symbol m_attributes;
    std::optional<std::size_t> m_shared_bounds;
    std::optional<bool> m_is_public;
    std::string m_special;
};

} // namespace

bool parse_type(Cursor& cursor, Symbol& symbol, std::vector<Expr>& parts)
{
    if ((cursor.sees("type") || cursor.sees("class")) && cursor.sees("(", 1)) {
        cursor.take();
        Cursor inner = cursor;
        inner.take();
        symbol.type = Type::derived;
        symbol.type_name = inner.take().text;
        cursor.skip_group();
        return true;
    }
    const Type type = intrinsic_type(cursor);
    if (type == Type::unknown) {
        return false;
    }
    symbol.type = type;
    if (cursor.accept("*") || cursor.sees("(")) {
        parts.push_back(star_length(cursor));
    }
    return true;
}

Specified parse_specification(Cursor& cursor, Statement& statement, Index index)
{
    return SpecificationParser(cursor, statement, index).run();
}

} // namespace lamarck::tools::fortran
