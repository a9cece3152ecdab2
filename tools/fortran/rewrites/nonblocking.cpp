#include "support/text.hpp"
#include "tools/fortran/messages/waits.hpp"
#include "tools/fortran/rewrites/proposal.hpp"
#include "tools/fortran/symbols/intrinsics.hpp"
#include "tools/fortran/symbols/typing.hpp"

#include <algorithm>

namespace lamarck::tools::fortran {

namespace {

/// `stem` with as many underscores as make it new to the program.
std::string unused_name(const Program& program, std::string stem)
{
    const auto lists = [&](const Use& use) {
        return std::ranges::any_of(use.names, [&](const auto& names) { return names.first == stem; });
    };
    const auto declares = [&](const Scope& scope) {
        return scope.symbols.contains(stem) || scope.name == stem || std::ranges::any_of(scope.uses, lists);
    };
    const auto is_foreign = [&](const auto& entry) { return entry.second.name == stem; };
    while (std::ranges::any_of(program.scopes, declares) || std::ranges::any_of(program.foreign, is_foreign) ||
           std::ranges::count(program.statements, stem, &Statement::text) > 0 || program.macros.contains(stem) ||
           program.unread_words.contains(stem)) {
        stem += "_";
    }
    return stem;
}

/// True for `!$ use omp_lib`, which no declaration may precede.
bool is_conditional_use(const Statement& directive)
{
    const std::vector<std::string> words = words_in(directive.text);
    return !words.empty() && words[0] == "use";
}

/// True for an element that gfortran lets stand for an array. One of a pointer or assumed shape is a scalar to it.
bool may_start_array(const Expr& buffer)
{
    if (!buffer.is(Expr::Kind::element) || buffer.rank != 0 || buffer.symbol->bounds == nullptr) {
        return false;
    }
    const Expr& first = buffer.symbol->bounds->children[0];
    return buffer.symbol->is_allocatable || !first.is(Expr::Kind::range) || !first.children[1].is(Expr::Kind::absent);
}

/// Without interfaces, gfortran refuses a file that gives one routine buffers of different types, or both scalars and
/// arrays. These files do not do that yet, and so may be built without the flag that allows it, but the rewrite could.
std::set<std::size_t> files_of_mixed_buffers(const Program& program)
{
    using Forms = std::map<std::pair<std::size_t, std::string>, std::set<int>>;
    Forms before;
    Forms after;
    for (const Statement& statement : program.statements) {
        if (!program.includes_mpi_header || !statement.is(Statement::Kind::call) || !calls_mpi(statement.parts[0])) {
            continue;
        }
        const std::string& name = statement.parts[0].symbol->name;
        const auto given = statement.parts[0].arguments();
        const auto add = [&](Forms& forms, const std::string& routine, std::size_t at) {
            if (at + 2 >= given.size()) {
                return;
            }
            forms[{statement.file, routine + " type"}].insert(static_cast<int>(given[at].type));
            // Such an element may go with scalars as well, so it proves no mixture in the original.
            if (const bool is_start = may_start_array(given[at]); !is_start || &forms == &after) {
                forms[{statement.file, routine + " rank"}].insert(given[at].rank == 0 && !is_start ? 0 : 1);
            }
            // Kinds are not read, but the type that MPI is told shows them.
            const bool is_single =
                support::is_among(given[at + 2].text, {"mpi_real", "mpi_real4", "mpi_integer", "mpi_complex"});
            if (is_single || support::is_among(given[at + 2].text, {"mpi_double_precision", "mpi_real8", "mpi_integer8",
                                                                    "mpi_double_complex"})) {
                forms[{statement.file, routine + " kind"}].insert(is_single ? 4 : 8);
            }
        };
        add(before, name, 0);
        if (support::is_among(name, {"mpi_send", "mpi_isend", "mpi_sendrecv"})) {
            add(after, "mpi_isend", 0);
        }
        if (support::is_among(name, {"mpi_recv", "mpi_irecv", "mpi_sendrecv"})) {
            add(after, "mpi_irecv", name == "mpi_sendrecv" ? 5 : 0);
        }
    }
    std::set<std::size_t> files;
    for (const auto& [key, forms] : after) {
        if (forms.size() > 1) {
            files.insert(key.first);
        }
    }
    for (const auto& [key, forms] : before) {
        if (forms.size() > 1) {
            files.erase(key.first);
        }
    }
    return files;
}

struct NewNames {
    std::string requests;
    std::string error;
};

class NonblockingEditor {
public:
    NonblockingEditor(const Program& program, Names& names, const NewNames& new_names, std::vector<Wait> waits)
        : m_program(program), m_names(names), m_new(new_names), m_waits(std::move(waits)),
          m_first(m_waits[0].message.statement), m_routine(*program[m_first].scope->routine)
    {
    }

    std::vector<Edit> run()
    {
        find_binding();
        for (std::size_t at = 0; at < m_waits.size(); ++at) {
            if (m_program[m_waits[at].message.statement].parts[0].symbol->name != "mpi_sendrecv") {
                start(at);
            } else if (m_waits[at].message.is_receive) {
                start_both(at);
            }
            finish(at);
        }
        declare();
        return std::move(m_edits);
    }

private:
    std::string styled(const std::string& text) const { return in_style_of(m_program, m_first, text); }

    std::string request(std::size_t at) const { return styled(m_new.requests + "(" + std::to_string(at + 1) + ")"); }

    /// A name from MPI. One that the routine cannot see yet will be imported.
    std::string from_mpi(const std::string& name)
    {
        const Symbol* symbol = m_names.find(m_routine, support::to_lower(name));
        if (symbol == nullptr || symbol->role == Symbol::Role::unknown) {
            m_imports.insert(name);
        } else if (symbol->role != Symbol::Role::library) {
            throw IllegalRewrite{m_first, "the program has its own '" + name + "'"};
        }
        return styled(name);
    }

    void find_binding()
    {
        const Message& message = m_waits[0].message;
        const Symbol* known = m_names.find(m_routine, "mpi_status_ignore");
        for (const Expr* part : {&m_program[m_first].parts[0], message.arguments[2], message.arguments[5]}) {
            known = part->symbol != nullptr && part->symbol->role == Symbol::Role::library ? part->symbol : known;
        }
        if (known == nullptr || known->role != Symbol::Role::library || m_routine.uncertainty) {
            throw m_routine.uncertainty.value_or(
                IllegalRewrite{m_first, "none of 'use mpi', 'use mpi_f08' and 'mpif.h' was found"});
        }
        m_module = known->type_name;
    }

    void start(std::size_t at)
    {
        const Message& message = m_waits[at].message;
        const Expr& callee = m_program[message.statement].parts[0].children[0];
        const std::string name =
            message.is_receive ? "MPI_Irecv" : (callee.symbol->name == "mpi_ssend" ? "MPI_Issend" : "MPI_Isend");
        m_edits.push_back(replacing(m_program, message.statement, callee.span) << from_mpi(name));
        if (message.is_receive) {
            m_edits.push_back(replacing(m_program, message.statement, message.status->span) << request(at));
        } else {
            const std::size_t end = message.arguments[5]->span.end;
            m_edits.push_back(replacing(m_program, message.statement, {end, end}) << ", " << request(at));
        }
    }

    void start_both(std::size_t receive)
    {
        const Index index = m_waits[receive].message.statement;
        const bool is_inline = m_program[index].is_inline;
        const Statement& first = m_program[is_inline ? m_program[index].parent : index];
        const std::string line = "\n" + indent_of(m_program, is_inline ? m_program[index].parent : index);
        const std::string inner = is_inline ? line + "  " : line;
        // `then` belongs beside the condition, even if the call is on a line of its own.
        const Span span{is_inline && !first.parts.empty() ? first.parts[0].span.end : m_program[index].span.begin,
                        m_program[index].span.end};
        Edit edit = replacing(m_program, index, span) << (is_inline ? styled(" then") + inner : "");
        const auto given = m_program[index].parts[0].arguments();
        for (const std::size_t at : {receive, receive + 1}) {
            const Message& message = m_waits[at].message;
            edit << (at == receive ? "" : inner);
            if (at == receive) {
                keep_comments(m_program, edit, {given[9].span.end, span.end}, inner);
            } else {
                keep_comments(m_program, edit, {span.begin, given[0].span.begin}, inner);
                keep_comments(m_program, edit, {given[4].span.end, given[5].span.begin}, inner);
            }
            edit << styled("call ") << from_mpi(at == receive ? "MPI_Irecv" : "MPI_Isend") << "(";
            edit << Span{message.arguments[0]->span.begin, message.arguments[4]->span.end} << ", "
                 << message.arguments[5]->span << ", " << request(at);
            if (message.error != nullptr) {
                edit << ", " << message.error->span;
            }
            edit << ")";
        }
        m_edits.push_back(edit << (is_inline ? line + styled("end if") : ""));
    }

    void finish(std::size_t at)
    {
        const auto& [message, after, choice] = m_waits[at];
        const std::string indent = indent_of(m_program, choice != k_nowhere ? choice : message.statement);
        // The compiler cannot know that the wait fills the buffer, unless any call might.
        const bool must_sync = message.is_receive && root_of(*message.arguments[0])->symbol->scope->routine != nullptr;
        const bool is_guarded = choice != k_nowhere && (must_sync || message.needs_status);
        const std::string line = "\n" + indent + (is_guarded ? "  " : "");
        if (choice != k_nowhere) {
            const std::size_t begin = m_program[choice].span.begin;
            m_edits.push_back(replacing(m_program, choice, {begin, begin})
                              << request(at) << " = " << from_mpi("MPI_REQUEST_NULL") << "\n"
                              << indent);
        }
        Edit edit = line_after(m_program, after, indent);
        if (is_guarded) {
            const std::string value = m_module == "mpi_f08" ? "%MPI_VAL" : "";
            edit << styled("if (") << request(at) << value << " /= " << from_mpi("MPI_REQUEST_NULL") << value
                 << styled(") then") << line;
        }
        edit << styled("call ") << from_mpi("MPI_Wait") << "(" << request(at) << ", ";
        message.is_receive ? edit << message.status->span : edit << from_mpi("MPI_STATUS_IGNORE");
        edit << (m_module == "mpi_f08" ? "" : styled(", " + m_new.error)) << ")";
        if (must_sync) {
            edit << line << styled("call ") << from_mpi("MPI_F_sync_reg") << "(" << message.arguments[0]->span << ")";
        }
        m_edits.push_back(edit << (is_guarded ? "\n" + indent + styled("end if") : ""));
    }

    /// What is not understood may be executable, unless a declaration follows it.
    void check_end_of_declarations() const
    {
        for (Index index = m_routine.body; index-- > m_routine.first;) {
            const Statement& statement = m_program[index];
            if (statement.is(Statement::Kind::unknown)) {
                throw IllegalRewrite{index, "this is not understood, so it is not known where the declarations end"};
            }
            if (statement.is(Statement::Kind::declaration) && statement.keyword != "data") {
                return;
            }
        }
    }

    /// The last declaration, or the `#endif` behind it. Other directives may be executable, or stand within a comment
    /// or statement.
    Index end_of_declarations() const
    {
        check_end_of_declarations();
        Index last = std::max(m_routine.body, m_routine.first + 1) - 1;
        while (last > m_routine.first && m_program[last].is(Statement::Kind::directive) &&
               !is_conditional_use(m_program[last])) {
            --last;
        }
        while (m_program[last].region != m_routine.region && m_program[last + 1].keyword == "#") {
            ++last;
        }
        if (m_routine.body == m_routine.first || m_program[last].region != m_routine.region) {
            throw IllegalRewrite{m_routine.body, "there is no place for the declaration of the requests"};
        }
        return last;
    }

    void declare()
    {
        if (m_routine.saves_all && m_routine.kind != Scope::Kind::main && m_program.has_threads) {
            throw IllegalRewrite{m_first, "the routine saves all its variables, so threads would share the requests"};
        }
        const std::size_t region = m_routine.region;
        const Index last = end_of_declarations();
        const std::string indent = indent_of(m_program, m_routine.body);
        const bool is_modern = m_module == "mpi_f08";
        const std::string type = is_modern ? styled("type(") + from_mpi("MPI_Request") + ")" : styled("integer");
        Edit declaration = line_after(m_program, last, indent) << type << " :: " << request(m_waits.size() - 1)
                                                               << (is_modern ? "" : styled(", " + m_new.error));
        const auto is_conditional = [&](const Wait& wait) {
            return m_program[wait.message.statement].region != region;
        };
        if ((is_modern || !m_imports.empty()) && std::ranges::all_of(m_waits, is_conditional)) {
            throw IllegalRewrite{m_first, "the new declarations would need MPI in a build that leaves this call out"};
        }
        if (!m_imports.empty()) {
            const std::string names = support::join({m_imports.begin(), m_imports.end()}, ", ");
            m_edits.push_back(line_after(m_program, m_routine.first, indent)
                              << styled("use " + m_module + ", only: " + names));
        }
        m_edits.push_back(std::move(declaration));
    }

    const Program& m_program;
    Names& m_names;
    const NewNames& m_new;
    std::vector<Wait> m_waits;
    Index m_first;
    const Scope& m_routine;

    std::string m_module;
    std::set<std::string> m_imports;
    std::vector<Edit> m_edits;
};

} // namespace

std::vector<Proposal> propose_nonblocking(SideEffects& side_effects, Names& names)
{
    const Program& program = side_effects.program();
    std::map<Index, std::vector<Index>> by_routine;
    for (Index index = 0; index < program.statements.size(); ++index) {
        if (program[index].is(Statement::Kind::call) && calls_blocking_mpi(program[index].parts[0])) {
            by_routine[program[index].scope->routine->first].push_back(index);
        }
    }
    const NewNames new_names{unused_name(program, "requests"), unused_name(program, "wait_error")};
    const std::optional<IllegalRewrite> timing = depends_on_timing(program);
    const std::set<std::size_t> mixed = files_of_mixed_buffers(program);
    std::vector<Proposal> proposals;
    for (const auto& [routine, calls] : by_routine) {
        Proposal& proposal = proposals.emplace_back();
        proposal.rewrite = {name_at(program, "nonblocking", calls[0]),
                            RewriteKind::nonblocking,
                            "make the sends and receives non-blocking, and wait late",
                            {program.place(calls.front(), calls.back())}};
        try {
            if (timing) {
                throw IllegalRewrite{timing->statement != k_nowhere ? timing->statement : calls[0], timing->reason};
            }
            if (mixed.contains(program[calls[0]].file)) {
                throw IllegalRewrite{calls[0],
                                     "one routine would get buffers of different types, which gfortran refuses "
                                     "under 'mpif.h'; 'use mpi' allows it"};
            }
            proposal.edits = NonblockingEditor(program, names, new_names, place_waits(side_effects, calls)).run();
        } catch (const IllegalRewrite& illegal) {
            proposal.illegal = illegal;
        }
    }
    return proposals;
}

} // namespace lamarck::tools::fortran
