#include "tools/fortran/output/merging.hpp"

#include "support/text.hpp"
#include "tools/fortran/dataflow/aliasing.hpp"
#include "tools/fortran/output/formats.hpp"
#include "tools/fortran/output/units.hpp"

#include <algorithm>

namespace lamarck::tools::fortran {

namespace {

constexpr long long k_most_items = 1000000;

std::optional<std::string> format_text(SideEffects& side_effects, const Expr& format, const Statement& write)
{
    const Program& program = side_effects.program();
    if (format.is(Expr::Kind::literal) && format.type == Type::integer) {
        const Scope& routine = *write.scope->routine;
        std::vector<const Statement*> found;
        for (Index index = routine.first; index < routine.body_end; ++index) {
            if (program[index].label == format.text && program[index].keyword == "format") {
                found.push_back(&program[index]);
            }
        }
        return found.size() == 1 && found[0]->words.empty() ? std::optional(found[0]->text) : std::nullopt;
    }
    const Expr* literal = &format;
    if (format.is(Expr::Kind::name)) {
        const Symbol& symbol = *format.symbol;
        const bool is_fixed = symbol.role == Symbol::Role::constant ||
                              (!symbol.escape && !symbol.is_target && side_effects.writers_of(symbol).empty());
        literal =
            is_fixed && !symbol.uncertainty && symbol.initial != nullptr && program[symbol.declaration].region == 0
                ? symbol.initial
                : literal;
    }
    return literal->is(Expr::Kind::literal) && literal->type == Type::character ? std::optional(literal->text)
                                                                                : std::nullopt;
}

/// The number of elements of an array or section, or -1.
long long size_of(SideEffects& side_effects, const Expr& array)
{
    const auto shape = shape_of(side_effects, array);
    long long size = shape ? 1 : -1;
    for (const Polynomial& extent : shape.value_or(std::vector<Polynomial>())) {
        const long long count = extent.constant().value_or(0);
        size = size > 0 && count > 0 && count < k_most_items && size < k_most_items ? size * count : -1;
    }
    return size;
}

/// How many values the items give to a format, or -1.
long long values_in(SideEffects& side_effects, std::span<const Expr> items)
{
    long long total = 0;
    for (const Expr& item : items) {
        long long values = item.rank == 0 ? 1 : size_of(side_effects, item);
        if (item.is(Expr::Kind::implied_do)) {
            values = std::min(trips_of(item.children).value_or(0), k_most_items) *
                     values_in(side_effects, std::span(item.children).subspan(4));
        } else if (item.type == Type::complex) {
            values *= 2;
        }
        if (values <= 0 || (total += values) >= k_most_items) {
            return -1;
        }
    }
    return total;
}

void check_items(SideEffects& side_effects, Index write, std::span<const Expr> items)
{
    for (const Expr& item : items) {
        if (item.is(Expr::Kind::implied_do)) {
            check_items(side_effects, write, std::span(item.children).subspan(4));
        }
        const Effects effects = side_effects.of(write, item);
        if (effects.obstacle) {
            throw IllegalRewrite(*effects.obstacle);
        }
        if (item.type == Type::derived || item.type == Type::unknown) {
            throw IllegalRewrite{write, "an item is not known to be a number, a logical value or text"};
        }
    }
}

/// Whether each write ends its record.
bool advances(const Statement& statement, Index write)
{
    const auto& controls = statement.parts[0].children;
    for (const Expr& control : controls) {
        if (control.is(Expr::Kind::keyword) && !support::is_among(control.text, {"unit", "fmt", "advance"})) {
            throw IllegalRewrite{write, "'" + control.text + "=' applies to each write on its own"};
        }
    }
    const Expr* advance = find_argument(controls, "advance");
    if (advance != nullptr && !advance->is(Expr::Kind::literal)) {
        throw IllegalRewrite{write, "the value of 'advance=' is not known"};
    }
    return advance == nullptr || support::to_lower(support::trim(advance->text)) == "yes";
}

std::string new_format(const std::string& text, long long values, bool is_advancing, Index write)
{
    const FormatShape shape = shape_of_format(text);
    const auto taken = static_cast<long long>(shape.values);
    if (!shape.obstacle.empty()) {
        throw IllegalRewrite{write, "the format " + shape.obstacle};
    }
    if (values != taken && (taken == 0 || values <= 0 || values % taken != 0 || shape.has_groups || !is_advancing)) {
        const std::string given = values < 0 ? "an unknown number" : std::to_string(values);
        throw IllegalRewrite{write, "the format takes " + support::count_of(shape.values, "value") +
                                        " and each write gives " + given + ", so the lines would break elsewhere"};
    }
    if (!is_advancing && shape.has_slashes) {
        throw IllegalRewrite{write, "the format ends lines although the write does not advance"};
    }
    if (is_advancing && !shape.has_groups) {
        return "";
    }
    // An outer group makes all of it repeat. A star repeats it within one line, and the colon ends it there.
    const std::string_view whole = support::trim(text);
    const std::string format =
        is_advancing ? "(" + std::string(whole) + ")" : "(*" + std::string(whole.substr(0, whole.size() - 1)) + ", :))";
    return "'" + support::replace_all(format, "'", "''") + "'";
}

} // namespace

bool is_external_write(const Statement& statement)
{
    return statement.keyword == "print" || (statement.keyword == "write" && unit_of(statement) != nullptr &&
                                            unit_of(statement)->type != Type::character);
}

Merging merging_of(SideEffects& side_effects, Index write)
{
    const Statement& statement = side_effects.program()[write];
    const auto& controls = statement.parts[0].children;
    const auto items = std::span(statement.parts).subspan(1);
    const bool is_advancing = advances(statement, write);
    const Expr* format = statement.keyword == "print" ? controls.data() : find_argument(controls, "fmt", 1);
    if (items.empty() || !statement.words.empty()) {
        throw IllegalRewrite{write, "the write has no list of items that could grow"};
    }
    check_items(side_effects, write, items);
    if (format == nullptr) {
        if (!is_stream(side_effects, *unit_of(statement), write)) {
            throw IllegalRewrite{write,
                                 "each unformatted write makes a record with markers, unless the unit is known to be "
                                 "open with access='stream'"};
        }
        return {};
    }
    if (format->is(Expr::Kind::star)) {
        throw IllegalRewrite{write, "each list-directed write starts a new line, which one write would not"};
    }
    if (is_advancing && side_effects.program().overloads_output) {
        throw IllegalRewrite{write,
                             "the program defines 'write(formatted)', within which a write does not end its line"};
    }
    const auto text = format_text(side_effects, *format, statement);
    if (!text) {
        throw IllegalRewrite{write, "the format is not known before the program runs"};
    }
    if (support::contains(*text, "\n")) {
        throw IllegalRewrite{write,
                             "the format continues a string without a leading '&', which compilers read differently"};
    }
    return {format, new_format(*text, values_in(side_effects, items), is_advancing, write)};
}

} // namespace lamarck::tools::fortran
