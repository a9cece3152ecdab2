#include "tools/fortran/symbols/names.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace lamarck::tools::fortran {

namespace {

constexpr int k_longest_use_chain = 100;

/// Whether a library's module may offer the name. Nothing if the module is no library that we know.
std::optional<bool> library_offers(const std::string& module, const std::string& name)
{
    if (module == "iso_fortran_env") {
        return support::is_among(name, {"int8", "int16", "int32", "int64", "real32", "real64", "real128", "input_unit",
                                        "output_unit", "error_unit", "iostat_end", "iostat_eor"});
    }
    if (support::is_among(module,
                          {"mpi", "mpi_f08", "omp_lib", "ieee_arithmetic", "ieee_exceptions", "ieee_features"})) {
        return name.starts_with(module.substr(0, module.find('_')) + "_");
    }
    return module == "iso_c_binding" ? std::optional(name.starts_with("c_")) : std::nullopt;
}

/// The name in the module that `local` stands for, or null.
const std::string* remote_name(const Scope& user, const Use& use, const std::string& local)
{
    for (const auto& [here, there] : use.names) {
        if (here == local) {
            return &there;
        }
    }
    const auto renames = [&](const Use& other) {
        return other.module == use.module && std::ranges::any_of(other.names, [&](const auto& pair) {
                   return pair.second == local && pair.first != local;
               });
    };
    return use.has_only || std::ranges::any_of(user.uses, renames) ? nullptr : &local;
}

/// Used for a name whose meaning the preprocessor decides.
void mark_both_uncertain(Symbol& one, Symbol* other, const Scope& scope)
{
    if (other == nullptr || other == &one || other->role == Symbol::Role::unknown) {
        return;
    }
    for (Symbol* symbol : {&one, other}) {
        symbol->uncertainty = IllegalRewrite{scope.first, "'" + one.name + "' may come from more than one place here"};
        if (symbol->role == Symbol::Role::procedure && symbol->definition != nullptr) {
            symbol->definition->uncertainty = symbol->definition->escape = symbol->uncertainty;
        }
    }
}

void make_ambiguous(Scope& scope)
{
    scope.escape = IllegalRewrite{scope.first, "'" + scope.name + "' is defined more than once"};
}

} // namespace

Names::Names(Program& program) : m_program(program)
{
    for (Scope& scope : program.scopes) {
        if (scope.kind == Scope::Kind::module) {
            m_modules.emplace(scope.name, &scope);
        } else if (scope.kind == Scope::Kind::interface && !scope.name.empty()) {
            Symbol& generic = scope.host->declare(scope.name, scope.first);
            generic.role = generic.role == Symbol::Role::type ? generic.role : Symbol::Role::procedure;
            generic.is_generic = true;
        } else if (scope.routine == &scope && scope.kind != Scope::Kind::main) {
            enter_routine(scope);
        }
    }
    for (auto* table : {&m_modules, &m_externals}) {
        for (const auto& [name, scope] : *table) {
            if (table->count(name) > 1) {
                make_ambiguous(*scope);
            }
        }
    }
    for (Scope& scope : program.scopes) {
        for (auto& [name, symbol] : scope.symbols) {
            link(symbol);
        }
        Scope* body = scope.is_interface_body() ? external(scope.name).definition : nullptr;
        if (body != nullptr) {
            body->interfaces.push_back(&scope);
            if (!scope.host->name.empty()) {
                body->escape = IllegalRewrite{scope.first, "'" + scope.name + "' can be called by a generic name"};
            }
        }
    }
}

void Names::enter_routine(Scope& routine)
{
    if (routine.host == nullptr) {
        m_externals.emplace(routine.name, &routine);
        return;
    }
    Symbol& symbol =
        (routine.is_interface_body() ? routine.host->host : routine.host)->declare(routine.name, routine.first);
    symbol.role = Symbol::Role::procedure;
    if (routine.is_interface_body()) {
        // With `bind`, the body may have any name and language.
        symbol.is_pointer = symbol.is_pointer || routine.escape;
        return;
    }
    if (symbol.definition != nullptr) {
        make_ambiguous(*symbol.definition);
        make_ambiguous(routine);
        symbol.is_generic = true;
    }
    symbol.definition = &routine;
}

void Names::link(Symbol& procedure)
{
    if (procedure.role != Symbol::Role::procedure) {
        return;
    }
    if (procedure.is_generic || procedure.is_pointer || procedure.is_dummy) {
        procedure.definition = nullptr;
    } else if (procedure.definition == nullptr) {
        procedure.definition = external(procedure.name).definition;
    }
}

Symbol& Names::foreign(Symbol::Role role, const std::string& name, const std::string& module)
{
    Symbol& symbol = m_program.foreign[static_cast<char>('a' + static_cast<int>(role)) + module + " " + name];
    symbol.name = name;
    symbol.role = role;
    symbol.type_name = module;
    return symbol;
}

Symbol& Names::external(const std::string& name)
{
    Symbol& symbol = foreign(Symbol::Role::procedure, name);
    symbol.definition = m_externals.count(name) == 1 ? m_externals.find(name)->second : nullptr;
    return symbol;
}

const Scope* Names::module_named(const std::string& name, const Scope& user) const
{
    const auto [first, last] = m_modules.equal_range(name);
    if (first != last && std::next(first) == last) {
        return first->second;
    }
    const auto is_beside = [&](const auto& entry) {
        return m_program[entry.second->first].file == m_program[user.first].file;
    };
    return std::count_if(first, last, is_beside) == 1 ? std::find_if(first, last, is_beside)->second : nullptr;
}

Names::Found Names::find_used(const Scope& user, const Use& use, const std::string& name, int depth)
{
    const std::string* remote = remote_name(user, use, name);
    if (remote == nullptr) {
        return {};
    }
    const bool is_listed = remote != &name;
    if (const Scope* module = module_named(use.module, user); module != nullptr && depth < k_longest_use_chain) {
        const auto stated = module->is_public.find(*remote);
        const bool is_public = stated != module->is_public.end() ? stated->second : !module->is_private;
        // A type's own `public` is not recorded, and a name in an `only` list is public if the program compiles.
        const auto own = module->symbols.find(*remote);
        const bool is_type = own != module->symbols.end() && own->second.role == Symbol::Role::type;
        Found found = is_public || is_listed || is_type ? find_here(*module, *remote, depth + 1) : Found{};
        found.is_guess = found.is_guess || (is_type && !is_public && !is_listed);
        found.is_open = found.is_open || (is_listed && found.symbol == nullptr);
        return found;
    }
    const std::optional<bool> offers = library_offers(use.module, *remote);
    if (offers && (*offers || is_listed)) {
        return {&foreign(Symbol::Role::library, *remote, use.module), !is_listed};
    }
    return {.is_open = !offers};
}

Names::Found Names::find_here(const Scope& scope, const std::string& name, int depth)
{
    if (const auto own = scope.symbols.find(name); own != scope.symbols.end()) {
        return {const_cast<Symbol*>(&own->second)};
    }
    if (scope.uses.empty()) {
        return {.is_open = scope.is_open};
    }
    // The entry is added before the search, so that a cycle of modules ends.
    const auto [entry, is_new] = m_used.try_emplace({&scope, name});
    if (!is_new) {
        return entry->second;
    }
    Found result{.is_open = scope.is_open};
    for (const Use& use : scope.uses) {
        const Found found = find_used(scope, use, name, depth);
        result.is_open = result.is_open || found.is_open;
        if (found.symbol == nullptr || found.symbol == result.symbol) {
            continue;
        }
        if (result.symbol == nullptr || result.is_guess) {
            result.symbol = found.symbol;
            result.is_guess = found.is_guess;
            result.is_conditional = found.is_conditional || use.is_conditional;
        } else if (!found.is_guess && found.symbol->role != Symbol::Role::library) {
            mark_both_uncertain(*found.symbol, result.symbol, scope);
        }
    }
    return entry->second = result;
}

Symbol* Names::find(const Scope& scope, const std::string& name)
{
    Symbol* guess = nullptr;
    const Scope* open = nullptr;
    for (const Scope* within = &scope; within != nullptr; within = within->host) {
        const Found found = within->kind == Scope::Kind::type ? Found{} : find_here(*within, name, 0);
        if (found.symbol != nullptr && !found.is_guess) {
            if (open == nullptr) {
                if (found.is_conditional && within->host != nullptr) {
                    mark_both_uncertain(*found.symbol, find(*within->host, name), *within);
                }
                return found.symbol;
            }
            const IllegalRewrite hidden{open->first, "a declaration that was not read may hide '" + name + "' here"};
            (found.symbol->definition != nullptr ? found.symbol->definition->escape : found.symbol->escape) = hidden;
            return &foreign(Symbol::Role::unknown, name);
        }
        guess = guess != nullptr ? guess : found.symbol;
        open = open == nullptr && found.is_open ? within : open;
    }
    return guess != nullptr || open == nullptr ? guess : &foreign(Symbol::Role::unknown, name);
}

} // namespace lamarck::tools::fortran
