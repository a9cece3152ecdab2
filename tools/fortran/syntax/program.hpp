#pragma once

#include "tools/fortran/syntax/expression.hpp"
#include "tools/fortran/syntax/facts.hpp"
#include "tools/fortran/syntax/rewrite.hpp"
#include "tools/fortran/syntax/source_text.hpp"

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lamarck::tools::fortran {

/// The position of a statement in `Program::statements`.
using Index = std::size_t;
constexpr Index k_nowhere = static_cast<Index>(-1);

/// Why a rewrite is illegal, and the statement that makes it so. The legality checks throw it.
struct IllegalRewrite {
    Index statement = k_nowhere;
    std::string reason;
};

struct Scope;

struct Symbol {
    enum class Role {
        variable,
        constant,
        procedure,
        intrinsic,
        type,
        /// From MPI, OpenMP or an intrinsic module.
        library,
        /// Its declaration may be in a module or include file that was not read.
        unknown,
    };

    std::string name;
    Role role = Role::variable;
    Scope* scope = nullptr;
    Type type = Type::unknown;
    std::string type_name;
    int rank = 0;

    /// The statement that gives its bounds, or else the first that declares it.
    Index declaration = k_nowhere;
    /// Parts of declarations: the entity that has or takes the bounds, their list, and the initial value.
    const Expr* entity = nullptr;
    const Expr* bounds = nullptr;
    const Expr* initial = nullptr;
    std::optional<long long> value;

    bool is_dummy = false;
    bool is_result = false;
    bool is_input = false;
    bool is_output = false;
    bool is_optional = false;
    bool is_saved = false;
    bool is_allocatable = false;
    bool is_pointer = false;
    bool is_target = false;
    bool is_contiguous = false;
    bool is_common = false;
    bool is_equivalenced = false;
    bool is_generic = false;

    /// The body of a procedure, or the components of a type.
    Scope* definition = nullptr;
    /// The variable of which an associate name is a part, and that part.
    Symbol* selector = nullptr;
    const Expr* selected = nullptr;
    /// Set if nothing can be proved of a statement that uses it.
    std::optional<IllegalRewrite> uncertainty;
    /// Set if it escapes the analysis: it is reached in ways that `mentions` does not show, or its layout in memory
    /// matters.
    std::optional<IllegalRewrite> escape;
    /// The statements that name it, in order.
    std::vector<Index> mentions;

    bool is_data() const { return role == Role::variable || role == Role::constant; }
};

struct Use {
    std::string module;
    bool has_only = false;
    /// It stands in a conditional of the preprocessor.
    bool is_conditional = false;
    /// The local name, and the name in the module.
    std::vector<std::pair<std::string, std::string>> names;
};

struct Call {
    Index statement = k_nowhere;
    const Expr* expr = nullptr;
};

struct Scope {
    enum class Kind { module, main, subroutine, function, interface, type, construct };

    Kind kind = Kind::main;
    /// For an interface, its generic name.
    std::string name;
    Scope* host = nullptr;
    /// The main program, subroutine or function that it is or lies in.
    Scope* routine = nullptr;
    /// The type that this one extends.
    std::string base;

    std::map<std::string, Symbol, std::less<>> symbols;
    std::vector<Use> uses;
    /// By first letter.
    std::array<Type, 26> implicit{};
    bool is_private = false;
    std::map<std::string, bool, std::less<>> is_public;
    bool saves_all = false;
    /// It may hold declarations that were not read.
    bool is_open = false;
    /// Becomes the uncertainty of every symbol that it declares.
    std::optional<IllegalRewrite> uncertainty;

    std::vector<Symbol*> dummies;
    Symbol* result = nullptr;
    bool is_elemental = false;
    std::vector<Call> calls;
    /// Set if `calls` may be incomplete.
    std::optional<IllegalRewrite> escape;
    /// The interface bodies that describe it.
    std::vector<const Scope*> interfaces;

    /// Its first statement, its first executable one, its `contains` or else its end, and its end.
    Index first = k_nowhere;
    Index body = k_nowhere;
    Index body_end = k_nowhere;
    Index last = k_nowhere;

    /// The Statement::region of its first statement.
    std::size_t region = 0;

    bool is_interface_body() const { return host != nullptr && host->kind == Kind::interface; }
    /// Finds or adds a name of its own.
    Symbol& declare(const std::string& symbol_name, Index statement);
};

struct Statement {
    enum class Kind {
        /// It computes nothing: `continue`, `use`, `format`, the first and last statements of a routine.
        inert,
        declaration,
        /// A line for the preprocessor or the compiler.
        directive,
        /// The parts are the target and the value.
        assignment,
        /// The only part is the call.
        call,
        /// The parts are the list of controls, and the items.
        input_output,
        /// `allocate`, pointer assignment, `stop` and others of which only the parts are known.
        action,
        exit,
        cycle,
        go_to,
        /// `return`.
        leave,
        unknown,

        // These open constructs.
        /// The parts are the variable, the first value, the last and the step.
        loop,
        /// `do while`, `do concurrent` and plain `do`.
        open_loop,
        /// `if`, `select` and `where`.
        choice,
        /// `block`, `associate`, `forall` and `critical`.
        group,

        /// `else`, `case` and their like.
        branch,
        end,
    };

    Kind kind = Kind::inert;
    std::string keyword;
    std::vector<Expr> parts;
    /// The names in it, where `parts` does not have them.
    std::vector<std::string> words;
    /// The text of a format or directive, or the name of a construct.
    std::string text;
    std::string label;

    std::size_t file = 0;
    std::size_t line = 0;
    std::size_t last_line = 0;
    /// Without the label. Empty for the end that a one-line `if` or a labelled loop implies.
    Span span;
    /// Which branch of the preprocessor's conditionals it is in. Zero outside them.
    std::size_t region = 0;
    /// It follows an `if`, `where` or `forall` on the same line.
    bool is_inline = false;

    Scope* scope = nullptr;
    /// The construct that it is in. Branches and the end are in the construct that they belong to.
    Index parent = k_nowhere;
    /// The end of the construct that it opens; otherwise the statement itself.
    Index end = k_nowhere;
    /// For a choice or branch, the next branch or the end. For `exit` and `cycle`, their construct.
    Index target = k_nowhere;

    bool is(Kind other) const { return kind == other; }
    bool is_loop() const { return is(Kind::loop) || is(Kind::open_loop); }
};

/// All files, as one list of statements. Its parts point at each other, so it stays where it was made.
struct Program {
    std::vector<SourceText> files;
    std::vector<Refusal> unreadable;
    /// The files that others include.
    std::set<std::size_t> included;
    std::deque<Statement> statements;
    std::deque<Scope> scopes;
    /// The names that no scope declares: intrinsics, external procedures, names from libraries.
    std::map<std::string, Symbol, std::less<>> foreign;

    /// The preprocessor's macros as they are spelled, with the type of those that are plain numbers.
    std::map<std::string, Type, std::less<>> macros;
    /// Names that may be used in ways unseen: those in macros, and those in unreadable files. With their file.
    std::map<std::string, std::size_t, std::less<>> macro_words;
    std::map<std::string, std::size_t, std::less<>> unread_words;
    /// Set if an include file is missing, which could use any variable of a module or host.
    std::optional<IllegalRewrite> missing_include;
    /// A call of a generic name or procedure pointer, or the like, that passes one variable twice.
    Index ambiguous_call = k_nowhere;
    bool overloads_operators = false;
    /// It has a routine for the formatted output of a type.
    bool overloads_output = false;
    bool has_threads = false;
    bool has_threadprivate = false;
    /// Unlike the modules, `mpif.h` gives the routines of MPI no interfaces.
    bool includes_mpi_header = false;

    const Statement& operator[](Index index) const { return statements[index]; }
    std::string_view text(std::size_t file, Span span) const
    {
        return std::string_view(files[file].bytes).substr(span.begin, span.end - span.begin);
    }
    Place place(Index first, Index last) const
    {
        return {files[statements[first].file].name, statements[first].line, statements[last].last_line};
    }
};

} // namespace lamarck::tools::fortran
