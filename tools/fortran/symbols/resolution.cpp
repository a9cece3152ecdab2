#include "tools/fortran/symbols/resolution.hpp"

#include "support/text.hpp"
#include "tools/fortran/symbols/intrinsics.hpp"
#include "tools/fortran/symbols/polynomial.hpp"
#include "tools/fortran/symbols/typing.hpp"

#include <algorithm>

namespace lamarck::tools::fortran {

namespace {

using Role = Symbol::Role;

Type implicit_type(const Scope& scope, const std::string& name)
{
    return name[0] >= 'a' && name[0] <= 'z' ? scope.implicit[name[0] - 'a'] : Type::unknown;
}

void mark_escaping(Symbol& symbol, const IllegalRewrite& why)
{
    auto& escape = symbol.definition != nullptr ? symbol.definition->escape : symbol.escape;
    escape = escape ? escape : why;
}

void note_call(Scope& routine, const Call& call)
{
    routine.calls.push_back(call);
    const auto renames = [&](const Scope* interface) {
        return !std::ranges::equal(interface->dummies, routine.dummies, {}, &Symbol::name, &Symbol::name);
    };
    if (call.expr->children.back().is(Expr::Kind::keyword) && std::ranges::any_of(routine.interfaces, renames)) {
        routine.uncertainty = routine.escape =
            IllegalRewrite{call.statement, "the interface of '" + routine.name + "' has other keywords than its body"};
    }
}

class Resolver {
public:
    Resolver(Program& program, Names& names) : m_program(program), m_names(names) {}

    void run()
    {
        for (Scope& scope : m_program.scopes) {
            if (scope.kind == Scope::Kind::construct) {
                m_constructs.emplace(scope.first, &scope);
            }
            for (auto& [name, symbol] : scope.symbols) {
                complete(symbol);
            }
        }
        for (m_index = 0; m_index < m_program.statements.size(); ++m_index) {
            if (statement().scope != nullptr) {
                resolve_statement();
            }
        }
        for (m_index = 0; m_index < m_program.statements.size(); ++m_index) {
            if (statement().scope != nullptr) {
                resolve_words();
            }
        }
        for (Scope& scope : m_program.scopes) {
            note_hidden_uses(scope);
        }
        fold_constants();
    }

private:
    Statement& statement() { return m_program.statements[m_index]; }

    void complete(Symbol& symbol) const
    {
        const Scope& scope = *symbol.scope;
        if (symbol.type == Type::unknown && symbol.is_data() && !scope.is_open) {
            symbol.type = implicit_type(scope, symbol.name);
        }
        symbol.uncertainty = symbol.uncertainty ? symbol.uncertainty : scope.uncertainty;
    }

    void mention(Symbol& symbol) const
    {
        if (symbol.mentions.empty() || symbol.mentions.back() != m_index) {
            symbol.mentions.push_back(m_index);
        }
    }

    void resolve_statement()
    {
        Statement& here = statement();
        if (support::is_among(here.keyword, {"data", "equivalence", "namelist"})) {
            std::for_each(here.words.begin() + 1, here.words.end(),
                          [this](const std::string& word) { variable(word); });
        }
        for (Expr& part : here.parts) {
            resolve(part);
        }
        if (here.is(Statement::Kind::declaration)) {
            finish_declaration();
        } else if (here.is(Statement::Kind::assignment) && here.parts[0].is(Expr::Kind::call)) {
            statement_function();
        } else if (support::is_among(here.keyword, {"associate", "select type"})) {
            associate();
        }
    }

    void finish_declaration()
    {
        const Statement& here = statement();
        const bool is_conditional = here.region != here.scope->region;
        for (const Expr& part : here.parts) {
            const auto found = here.scope->symbols.find(part.text);
            if (found == here.scope->symbols.end() || !(part.is(Expr::Kind::entity) || part.is(Expr::Kind::keyword))) {
                continue;
            }
            Symbol& symbol = found->second;
            if (is_conditional) {
                m_conditional.emplace(symbol.name, m_index);
                if (symbol.role != Role::constant || symbol.rank > 0) {
                    symbol.uncertainty =
                        IllegalRewrite{m_index, "the preprocessor decides how '" + symbol.name + "' is declared"};
                }
            } else if (symbol.role == Role::constant && symbol.type == Type::integer && symbol.initial != nullptr &&
                       symbol.rank == 0) {
                m_constants.push_back(&symbol);
            }
        }
    }

    /// One may need another from a later file, so it takes several rounds.
    void fold_constants()
    {
        constexpr int k_most_rounds = 10;
        const auto folds = [](Symbol* constant) {
            return (constant->value = polynomial_of(*constant->initial).constant()).has_value();
        };
        for (int round = 0; round < k_most_rounds && std::erase_if(m_constants, folds) > 0; ++round) {
        }
    }

    /// What it reads is read wherever it is called.
    void statement_function()
    {
        const Expr& target = statement().parts[0];
        if (target.symbol->role != Role::unknown && target.children[0].is(Expr::Kind::name)) {
            statement().scope->declare(target.text, m_index).role = Role::unknown;
            walk(statement().parts[1], [this](const Expr& part) {
                if (part.symbol != nullptr) {
                    mark_escaping(*part.symbol, {m_index, "a statement function uses '" + part.symbol->name + "'"});
                }
            });
        }
    }

    void associate()
    {
        const auto construct = m_constructs.find(m_index);
        if (construct == m_constructs.end()) {
            return;
        }
        Scope& scope = *construct->second;
        scope.is_open = statement().parts.empty();
        for (const Expr& pair : scope.is_open ? std::span<const Expr>() : statement().parts[0].children) {
            if (!pair.is(Expr::Kind::keyword)) {
                continue;
            }
            Symbol& name = scope.declare(pair.text, m_index);
            name.type = pair.type;
            name.rank = pair.rank;
            name.role = pair.rank == k_unknown_rank || pair.type == Type::unknown ? Role::unknown : Role::variable;
            if (const Expr* root = root_of(pair.value())) {
                name.selector = root->symbol->selector != nullptr ? root->symbol->selector : root->symbol;
                name.selected = &pair.value();
                name.type_name = pair.value().symbol->type_name;
                name.is_pointer = passes_pointer(pair.value());
                name.uncertainty = root->symbol->uncertainty;
                name.escape = IllegalRewrite{m_index, "'" + name.name + "' is another name for '" + root->text + "'"};
                mark_escaping(*root->symbol, *name.escape);
            } else if (pair.value().is(Expr::Kind::call) && pair.value().symbol->role != Role::intrinsic) {
                name.role = Role::unknown;
            }
        }
    }

    Symbol* macro(const Expr& name)
    {
        const auto found = m_program.macros.find(m_program.text(statement().file, name.span));
        if (found == m_program.macros.end()) {
            return nullptr;
        }
        Symbol& symbol =
            m_names.foreign(found->second == Type::unknown ? Role::unknown : Role::constant, found->first, "#");
        symbol.type = found->second;
        return &symbol;
    }

    Symbol& variable(const std::string& name)
    {
        Scope* scope = statement().scope;
        if (Symbol* found = m_names.find(*scope, name)) {
            return *found;
        }
        const Type type = implicit_type(*scope, name);
        if (type == Type::unknown) {
            return m_names.foreign(Role::unknown, name);
        }
        Symbol& symbol = (scope->routine != nullptr ? scope->routine : scope)->declare(name, m_index);
        symbol.type = type;
        symbol.uncertainty = symbol.scope->uncertainty;
        return symbol;
    }

    Symbol& callee(const std::string& name, Symbol* found)
    {
        if (found != nullptr && found->is_dummy) {
            found->role = Role::procedure;
        }
        if (found != nullptr && found->role == Role::unknown) {
            mark_escaping(m_names.external(name), {m_index, "this may be a call of '" + name + "'"});
        }
        if (found != nullptr && !found->is_data()) {
            return *found;
        }
        const bool is_intrinsic = !statement().is(Statement::Kind::call) || m_depth > 1;
        return is_intrinsic && intrinsic_named(name) ? m_names.foreign(Role::intrinsic, name) : m_names.external(name);
    }

    Symbol& member(const Expr& component)
    {
        const Symbol* holder = component.children[0].symbol;
        holder = holder != nullptr && holder->type == Type::derived ? holder : nullptr;
        Symbol* type = holder != nullptr ? m_names.find(*holder->scope, holder->type_name) : nullptr;
        for (int generation = 0; type != nullptr && type->role == Role::type && generation < 50; ++generation) {
            Scope& members = *type->definition;
            if (const auto found = members.symbols.find(component.text); found != members.symbols.end()) {
                return found->second;
            }
            type = members.base.empty() ? nullptr : m_names.find(members, members.base);
        }
        return m_names.foreign(Role::unknown, component.text);
    }

    void resolve_applied(Expr& expr)
    {
        Expr& base = expr.children[0];
        Symbol* symbol = nullptr;
        if (base.is(Expr::Kind::name)) {
            symbol = macro(base);
            symbol = symbol != nullptr ? symbol : m_names.find(*statement().scope, base.text);
        } else {
            resolve(base);
            symbol = base.symbol;
        }
        const auto arguments = expr.arguments();
        const bool is_data = symbol != nullptr && symbol->is_data() && !base.is(Expr::Kind::call);
        if (is_data && symbol->rank > 0 && !base.is(Expr::Kind::element)) {
            expr.kind = Expr::Kind::element;
            if (static_cast<int>(arguments.size()) != symbol->rank) {
                symbol->uncertainty =
                    IllegalRewrite{m_index, "'" + symbol->name + "' has the wrong number of subscripts"};
            }
        } else if (is_data && arguments.size() == 1 && arguments[0].is(Expr::Kind::range)) {
            expr.kind = Expr::Kind::substring;
        } else {
            expr.kind = Expr::Kind::call;
            symbol =
                base.is(Expr::Kind::name) ? &callee(base.text, symbol) : &m_names.foreign(Role::unknown, base.text);
            if (symbol->role == Role::procedure && symbol->definition != nullptr) {
                note_call(*symbol->definition, {m_index, &expr});
            } else if ((symbol->scope != nullptr || symbol->role == Role::unknown) && repeats_an_array(expr)) {
                m_program.ambiguous_call = m_index;
            }
        }
        expr.symbol = symbol;
        if (base.is(Expr::Kind::name)) {
            base.symbol = symbol;
            mention(*symbol);
            infer_type(base, false);
        }
    }

    void resolve(Expr& expr)
    {
        ++m_depth;
        const bool is_applied = expr.is(Expr::Kind::applied);
        std::for_each(expr.children.begin() + (is_applied ? 1 : 0), expr.children.end(),
                      [this](Expr& child) { resolve(child); });
        if (is_applied) {
            resolve_applied(expr);
        } else if (expr.is(Expr::Kind::component)) {
            expr.symbol = &member(expr);
        } else if (expr.is(Expr::Kind::entity)) {
            mention(*expr.symbol);
        } else if (expr.is(Expr::Kind::name)) {
            expr.symbol = macro(expr);
            expr.symbol = expr.symbol != nullptr ? expr.symbol : &variable(expr.text);
            mention(*expr.symbol);
            if (expr.symbol->role == Role::procedure) {
                mark_escaping(*expr.symbol, {m_index, "'" + expr.text + "' is passed on as a procedure"});
            }
        }
        infer_type(expr, m_program.overloads_operators);
        --m_depth;
    }

    /// Conditional code may do anything with a name. Other directives matter only where they give subscripts.
    std::vector<std::string> directive_words()
    {
        const std::string_view text = statement().text;
        if (text.starts_with('$') && !text.starts_with("$omp") && !text.starts_with("$acc")) {
            return words_in(text);
        }
        std::vector<std::string> words;
        for (std::size_t begin = 0, open = 0; (open = text.find('(', begin)) != std::string::npos; begin = open + 1) {
            if (const auto before = words_in(text.substr(begin, open - begin)); !before.empty()) {
                words.push_back(before.back());
            }
        }
        return words;
    }

    void resolve_words()
    {
        const Statement& here = statement();
        const bool is_listed = here.is(Statement::Kind::declaration);
        const std::string place = is_listed
                                      ? "this '" + here.keyword + "' statement"
                                      : (here.keyword == "!" ? "a directive" : "a statement that is not understood");
        for (const std::string& word : here.keyword == "!" ? directive_words() : here.words) {
            Symbol* symbol = m_names.find(*here.scope, word);
            const IllegalRewrite why{m_index, ("'" + word + "' stands in ").append(place)};
            mark_escaping(symbol != nullptr && symbol->role != Role::unknown && (symbol->rank > 0 || !symbol->is_data())
                              ? *symbol
                              : m_names.external(word),
                          why);
            if (symbol == nullptr || symbol->role != Role::variable) {
                continue;
            }
            mark_escaping(*symbol, why);
            symbol->is_saved = symbol->is_saved || here.keyword == "data";
            symbol->is_equivalenced = symbol->is_equivalenced || here.keyword == "equivalence";
            if (support::is_among(here.keyword, {"declaration", "volatile", "asynchronous", "bind"})) {
                symbol->uncertainty = why;
            }
        }
    }

    std::optional<IllegalRewrite> hidden_use(const Scope& scope, const std::string& name, Index at,
                                             bool is_global) const
    {
        if (const auto found = m_program.macro_words.find(name); found != m_program.macro_words.end()) {
            return IllegalRewrite{at, "a macro in " + m_program.files[found->second].name + " names '" + name + "'"};
        }
        if (const auto found = m_program.unread_words.find(name); is_global && found != m_program.unread_words.end()) {
            return IllegalRewrite{at, m_program.files[found->second].name + " may use '" + name +
                                          "', and was not understood"};
        }
        const bool is_visible_elsewhere = is_global || scope.body_end != scope.last;
        if (const auto found = m_conditional.find(name); is_visible_elsewhere && found != m_conditional.end()) {
            return IllegalRewrite{found->second,
                                  "the preprocessor decides whether this declaration hides another '" + name + "'"};
        }
        return is_visible_elsewhere ? m_program.missing_include : std::nullopt;
    }

    void note_hidden_uses(Scope& scope) const
    {
        const bool is_module = scope.kind == Scope::Kind::module;
        if (!scope.escape && scope.routine == &scope) {
            const bool is_global = scope.host == nullptr || scope.host->kind == Scope::Kind::module;
            scope.escape = hidden_use(is_global ? scope : *scope.host, scope.name, scope.first, is_global);
        }
        for (auto& [name, symbol] : scope.symbols) {
            if (symbol.role != Role::variable || symbol.escape) {
                continue;
            }
            symbol.escape = hidden_use(scope, name, symbol.declaration, is_module);
            if (symbol.is_common) {
                symbol.escape = IllegalRewrite{symbol.declaration, "'" + name + "' is in a common block"};
            } else if (is_module && scope.escape) {
                symbol.escape = scope.escape;
            }
        }
    }

    Program& m_program;
    Names& m_names;
    Index m_index = 0;
    int m_depth = 0;
    std::map<Index, Scope*> m_constructs;
    std::map<std::string, Index> m_conditional;
    std::vector<Symbol*> m_constants;
};

} // namespace

void resolve(Program& program, Names& names)
{
    Resolver(program, names).run();
}

} // namespace lamarck::tools::fortran
