#include "tools/fortran/messages/messages.hpp"

#include "tools/fortran/dataflow/aliasing.hpp"
#include "tools/fortran/symbols/intrinsics.hpp"
#include "tools/fortran/symbols/typing.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace lamarck::tools::fortran {

namespace {

/// Where a name from outside the program first stands.
Index first_mention(const Program& program, std::initializer_list<std::string_view> beginnings, std::string& name)
{
    for (const auto& [key, symbol] : program.foreign) {
        const auto begins = [&name = symbol.name](std::string_view beginning) { return name.starts_with(beginning); };
        if (!symbol.mentions.empty() && std::ranges::any_of(beginnings, begins)) {
            name = symbol.name;
            return symbol.mentions[0];
        }
    }
    return k_nowhere;
}

bool is_open_range(const Expr& subscript)
{
    return subscript.is(Expr::Kind::range) && subscript.children[0].is(Expr::Kind::absent) &&
           subscript.children[1].is(Expr::Kind::absent);
}

/// True if the compiler hands over the buffer itself. A copy would be gone when the call returns.
bool is_contiguous(const Expr& buffer)
{
    if (buffer.rank == 0) {
        return true;
    }
    const Symbol& array = *buffer.symbol;
    const Expr& whole = buffer.is(Expr::Kind::element) ? buffer.children[0] : buffer;
    if (buffer.is(Expr::Kind::substring) || array.bounds == nullptr ||
        (whole.is(Expr::Kind::component) && whole.children[0].rank != 0)) {
        return false;
    }
    const Expr& first = array.bounds->children[0];
    if (first.is(Expr::Kind::range) && first.children[1].is(Expr::Kind::absent) && !array.is_allocatable &&
        !array.is_contiguous) {
        return false;
    }
    bool may_extend = true;
    for (const Expr& subscript : buffer.is(Expr::Kind::element) ? buffer.arguments() : std::span<const Expr>()) {
        if (subscript.rank != 0 ||
            (subscript.is(Expr::Kind::range) && (!may_extend || !subscript.children[2].is(Expr::Kind::absent)))) {
            return false;
        }
        may_extend = is_open_range(subscript);
    }
    return true;
}

Footprint footprint_of(const Access& access)
{
    Footprint footprint{access, {}};
    for (const Expr* subscript :
         access.reference != nullptr ? subscripts_of(*access.reference) : std::vector<const Expr*>()) {
        const bool is_single = subscript != nullptr && !subscript->is(Expr::Kind::range) && subscript->rank == 0;
        footprint.subscripts.push_back(is_single ? std::optional(polynomial_of(*subscript)) : std::nullopt);
    }
    return footprint;
}

bool has_basic_type(const Message& message)
{
    return message.arguments[2]->is(Expr::Kind::name) && message.arguments[2]->symbol->role == Symbol::Role::library;
}

/// True if one item of the message's type is no larger than one element of its buffer.
bool fits_element(const Message& message)
{
    const std::string& type = message.arguments[2]->text;
    const bool is_real = type.starts_with("mpi_real") || type == "mpi_double_precision" || type == "mpi_double";
    return has_basic_type(message) && message.arguments[0]->type == (is_real ? Type::real : Type::integer) &&
           (is_real || type.starts_with("mpi_int"));
}

/// True if the message may be longer than the section that is its buffer. MPI forbids that, but nothing checks it. It
/// is assumed to fit only where the count and the section's size have no terms in common.
bool may_pass_section(SideEffects& side_effects, const Message& message)
{
    const auto shape = shape_of(side_effects, *message.arguments[0]);
    if (!shape) {
        return false;
    }
    const Polynomial size = std::accumulate(shape->begin(), shape->end(), Polynomial(1), std::multiplies<>());
    const Polynomial count = polynomial_of(*message.arguments[1]);
    if (const auto excess = (count - size).constant()) {
        return *excess > 0;
    }
    return std::ranges::any_of(count.symbols(), [&](const Symbol* symbol) { return size.depends_on(*symbol); });
}

/// How many of the buffer's dimensions the message may run along. It starts at the first element, whatever is passed.
std::size_t dimensions_covered(SideEffects& side_effects, const Message& message)
{
    const Expr& buffer = *message.arguments[0];
    if (!buffer.is(Expr::Kind::element) || !buffer.children[0].is(Expr::Kind::name) || !fits_element(message)) {
        return k_nowhere;
    }
    if (buffer.rank != 0) {
        return may_pass_section(side_effects, message) ? k_nowhere : 0;
    }
    const auto extents = extents_of(side_effects, *buffer.symbol);
    Polynomial needed = polynomial_of(*message.arguments[1]);
    Polynomial capacity = 1;
    for (std::size_t covered = 0;; ++covered) {
        if ((capacity - needed).constant().value_or(-1) >= 0) {
            return covered;
        }
        if (!extents || covered == extents->size()) {
            return k_nowhere;
        }
        needed = needed + (polynomial_of(buffer.arguments()[covered]) - (*extents)[covered].first) * capacity;
        capacity = capacity * (*extents)[covered].count;
    }
}

/// True if the variable stands only where MPI returns a status.
bool is_never_read(const Program& program, const Expr& status)
{
    const Symbol& symbol = *status.symbol;
    if (symbol.role == Symbol::Role::library) {
        return true;
    }
    const auto only_returns = [&](Index index) {
        const Statement& statement = program[index];
        if (!statement.is(Statement::Kind::call)) {
            return statement.is(Statement::Kind::declaration);
        }
        const Expr& call = statement.parts[0];
        const auto is_it = [&](const Expr& argument) {
            return argument.is(Expr::Kind::name) && argument.symbol == &symbol;
        };
        std::size_t count = 0;
        walk(call, [&](const Expr& part) { count += is_it(part) ? 1 : 0; });
        return calls_blocking_mpi(call) && count == 1 && call.children.size() > 7 &&
               std::ranges::any_of(call.arguments().subspan(6), is_it);
    };
    return status.is(Expr::Kind::name) && !symbol.is_dummy && !symbol.is_target && !symbol.is_pointer &&
           !symbol.escape && std::ranges::all_of(symbol.mentions, only_returns);
}

void hold(SideEffects& side_effects, Message& message, const Expr& variable, bool is_write, std::size_t free_dimensions)
{
    for (const Access& access : side_effects.of(message.statement, variable).accesses) {
        Footprint& footprint = message.held.emplace_back(footprint_of(access));
        if (access.reference == &variable) {
            footprint.access.is_write = is_write;
            std::fill_n(footprint.subscripts.begin(), std::min(free_dimensions, footprint.subscripts.size()),
                        std::nullopt);
        }
    }
}

/// True if the buffer is a component, and the message may run on into the components that follow it.
bool may_pass_component(const Message& message, bool is_single)
{
    const Expr& buffer = *message.arguments[0];
    const Expr& whole = buffer.is(Expr::Kind::element) ? buffer.children[0] : buffer;
    if (!whole.is(Expr::Kind::component) || whole.symbol->is_allocatable || whole.symbol->is_pointer) {
        return false;
    }
    const bool counts_elements = has_basic_type(message) && message.arguments[2]->text != "mpi_byte";
    return !counts_elements || (whole.symbol->rank == 0 && whole.type != Type::character && !is_single);
}

void check_buffer(const Program& program, const Message& message)
{
    const Expr& buffer = *message.arguments[0];
    const Expr* root = root_of(buffer);
    const auto refuse = [&](const std::string& reason) { throw IllegalRewrite{message.statement, reason}; };
    if (root == nullptr || root->symbol->role != Symbol::Role::variable) {
        refuse("the buffer is no variable, so it would not last until the wait");
    }
    if (!is_contiguous(buffer)) {
        refuse("the buffer '" + root->text + "' may not be contiguous, and its copy would not last until the wait");
    }
    std::string name;
    if (!has_basic_type(message) && first_mention(program, {"mpi_get_address", "mpi_address"}, name) != k_nowhere) {
        refuse("a type made from addresses may reach beyond '" + root->text + "'");
    }
    const bool is_single = polynomial_of(*message.arguments[1]).constant() == 1;
    if (root->symbol->is_common && buffer.rank == 0 && !is_single && root->symbol->rank == 0) {
        refuse("the message may reach beyond '" + root->text + "' in its common block");
    }
    if (may_pass_component(message, is_single)) {
        refuse("the message may reach beyond '" + buffer.text + "' into other components");
    }
    const auto is_only_passed = [&](Index index) {
        const Statement& statement = program[index];
        return statement.is(Statement::Kind::declaration) ||
               (statement.is(Statement::Kind::call) && calls_blocking_mpi(statement.parts[0])) ||
               (statement.is(Statement::Kind::assignment) && statement.parts[0].symbol == root->symbol &&
                statement.parts[1].is(Expr::Kind::literal));
    };
    const bool is_unread = !root->symbol->is_dummy && !root->symbol->escape && !root->symbol->is_target &&
                           !root->symbol->is_pointer && root->symbol->rank == 0 &&
                           std::ranges::all_of(root->symbol->mentions, is_only_passed);
    if (polynomial_of(*message.arguments[1]).constant() == 0 || (message.is_receive && is_unread)) {
        refuse("the message carries nothing that is used, so it may serve to synchronise");
    }
}

/// The send of MPI_Sendrecv gets its arguments when the receive may already have filled its buffer.
void check_late_arguments(SideEffects& side_effects, const Message& receive, const Message& send)
{
    std::vector<Footprint> footprints;
    for (const Expr* argument : send.arguments) {
        for (const Access& access : side_effects.of(send.statement, *argument).accesses) {
            if (access.reference != send.arguments[0]) {
                footprints.push_back(footprint_of(access));
            }
        }
    }
    if (conflict(side_effects.program(), receive, footprints)) {
        throw IllegalRewrite{send.statement, "the arguments of the send use what the receive changes"};
    }
}

bool are_apart(const Footprint& one, const Footprint& other)
{
    for (std::size_t at = 0; at < one.subscripts.size() && one.subscripts.size() == other.subscripts.size(); ++at) {
        if (one.subscripts[at] && other.subscripts[at] &&
            (*one.subscripts[at] - *other.subscripts[at]).constant().value_or(0) != 0) {
            return component_path(one.access.reference) == component_path(other.access.reference);
        }
    }
    return false;
}

} // namespace

std::vector<Message> messages_of(SideEffects& side_effects, Index statement)
{
    const Program& program = side_effects.program();
    const Expr& call = program[statement].parts[0];
    const auto given = call.arguments();
    const bool is_both = call.symbol->name == "mpi_sendrecv";
    const bool receives = is_both || call.symbol->name == "mpi_recv";
    const std::size_t communicator = is_both ? 10 : 5;
    const std::size_t error = communicator + (receives ? 2 : 1);
    if (given.size() < error || given.size() > error + 1 || !program[statement].words.empty() ||
        !program[statement].label.empty() || std::ranges::count(given, Expr::Kind::keyword, &Expr::kind) > 0) {
        throw IllegalRewrite{statement, "the call has a label, or arguments that are not the plain list"};
    }
    for (const Expr& argument : given) {
        const Effects effects = side_effects.of(statement, argument);
        if (effects.obstacle || std::ranges::any_of(effects.accesses, &Access::is_write)) {
            throw effects.obstacle.value_or(IllegalRewrite{statement, "evaluating an argument changes a variable"});
        }
    }
    std::vector<Message> messages(is_both ? 2 : 1);
    for (Message& message : messages) {
        message.statement = statement;
        message.is_receive = receives && &message == messages.data();
        const Expr* first = &given[is_both && message.is_receive ? 5 : 0];
        message.arguments = {first, first + 1, first + 2, first + 3, first + 4, &given[communicator]};
        message.error = given.size() > error ? &given[error] : nullptr;
        check_buffer(program, message);
        hold(side_effects, message, *first, message.is_receive, dimensions_covered(side_effects, message));
        if (message.is_receive) {
            message.status = &given[communicator + 1];
            if (root_of(*message.status) == nullptr) {
                throw IllegalRewrite{statement, "the status is no variable"};
            }
            message.needs_status = !is_never_read(program, *message.status);
        }
        if (message.needs_status) {
            hold(side_effects, message, *message.status, true, k_nowhere);
        }
    }
    if (is_both) {
        check_late_arguments(side_effects, messages[0], messages[1]);
    }
    return messages;
}

std::vector<Footprint> footprints_of(SideEffects& side_effects, Index statement, std::span<const Message> messages)
{
    std::vector<Footprint> footprints;
    for (const Access& access : side_effects.of(statement).accesses) {
        const auto is_buffer = [&](const Message& message) {
            return access.reference == message.arguments[0] ||
                   (access.is_write && access.symbol == root_of(*message.arguments[0])->symbol);
        };
        if (std::ranges::none_of(messages, is_buffer)) {
            footprints.push_back(footprint_of(access));
        }
    }
    for (const Message& message : messages) {
        footprints.insert(footprints.end(), message.held.begin(), message.held.end());
    }
    return footprints;
}

std::optional<IllegalRewrite> conflict(const Program& program, const Message& message,
                                       const std::vector<Footprint>& footprints)
{
    for (const Footprint& held : message.held) {
        for (const Footprint& other : footprints) {
            if (!held.access.is_write && !other.access.is_write) {
                continue;
            }
            const auto how = why_aliased(program, held.access, other.access);
            if (how || (share_a_name(held.access, other.access) && !are_apart(held, other))) {
                const std::string verb = other.access.is_write ? "may change '" : "needs '";
                return IllegalRewrite{other.access.statement,
                                      "this " + verb + held.access.symbol->name + "'" + (how ? " " + *how : "")};
            }
        }
    }
    return std::nullopt;
}

std::optional<IllegalRewrite> depends_on_timing(const Program& program)
{
    const std::initializer_list<std::string_view> beginnings{
        "mpi_any_source", "mpi_rsend", "mpi_irsend", "mpi_iprobe", "mpi_improbe",      "mpi_waitany",
        "mpi_waitsome",   "mpi_test",  "mpi_win_",   "mpi_cancel", "mpi_errors_return"};
    std::string name;
    if (const Index where = first_mention(program, beginnings, name); where != k_nowhere) {
        return IllegalRewrite{where, "with '" + name + "' the results may depend on when messages start and end"};
    }
    for (const std::string_view beginning : beginnings) {
        for (const auto* words : {&program.unread_words, &program.macro_words}) {
            if (const auto word = words->lower_bound(beginning);
                word != words->end() && word->first.starts_with(beginning)) {
                return IllegalRewrite{k_nowhere,
                                      program.files[word->second].name + " has '" + word->first +
                                          "', with which the results may depend on when messages start and end"};
            }
        }
    }
    return std::nullopt;
}

} // namespace lamarck::tools::fortran
