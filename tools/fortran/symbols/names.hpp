#pragma once

#include "tools/fortran/syntax/program.hpp"

#include <map>
#include <string>
#include <utility>

namespace lamarck::tools::fortran {

/// Finds what a name means in a scope: through its declarations, its `use` statements and its hosts.
class Names {
public:
    /// Also enters each routine in its host, and ties external procedures to their bodies.
    explicit Names(Program& program);

    /// Null if nothing declares it. Where an unread module or include file might, the role is `unknown`.
    /// A name from a library has the library's module as its `type_name`.
    Symbol* find(const Scope& scope, const std::string& name);
    /// The external procedure of that name, with its body if that was read.
    Symbol& external(const std::string& name);
    Symbol& foreign(Symbol::Role role, const std::string& name, const std::string& module = "");

private:
    struct Found {
        Symbol* symbol = nullptr;
        /// It only has the form of a library's name, so a declaration in a host goes first.
        bool is_guess = false;
        bool is_open = false;
        bool is_conditional = false;
    };

    void enter_routine(Scope& routine);
    void link(Symbol& procedure);
    Found find_here(const Scope& scope, const std::string& name, int depth);
    Found find_used(const Scope& user, const Use& use, const std::string& name, int depth);
    const Scope* module_named(const std::string& name, const Scope& user) const;

    Program& m_program;
    std::multimap<std::string, Scope*> m_modules;
    std::multimap<std::string, Scope*> m_externals;
    std::map<std::pair<const Scope*, std::string>, Found> m_used;
};

} // namespace lamarck::tools::fortran
