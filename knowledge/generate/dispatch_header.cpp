#include "knowledge/generate/dispatch_header.hpp"

#include "problems/fixing/value_file.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::knowledge {
using problems::Value;
namespace {

/// Those of C and C++, and what the header itself uses.
constexpr std::string_view k_reserved_words =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
    "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
    "default "
    "delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long "
    "mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch "
    "template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void "
    "volatile wchar_t while xor xor_eq NULL strcmp linux unix";

/// Spells names for one scope. A reserved word gets an underscore at its end.
class CScope {
public:
    std::string declare(const std::string& name)
    {
        std::string identifier = problems::identifier_of(name);
        identifier += support::is_among(identifier, support::split_words(k_reserved_words)) ? "_" : "";
        if (const auto first = m_names.emplace(identifier, name).first; first->second != name) {
            throw support::InputError(fmt::format("{} and {} would both be written as {}; rename one",
                                                  support::in_quotes(first->second), support::in_quotes(name),
                                                  identifier));
        }
        return identifier;
    }

private:
    std::map<std::string, std::string> m_names;
};

/// The type that holds all values of a parameter is the last of theirs.
enum class CType : std::uint8_t { boolean, integer, real, text };

struct CMember {
    std::string parameter;
    CType type = CType::boolean;
};

std::vector<CMember> members_of(const DispatchTable& table)
{
    std::vector<CMember> members;
    for (const DispatchTable::Row& row : table.rows) {
        for (const problems::Assignment::Entry& entry : row.settings) {
            auto member = std::ranges::find(members, entry.first, &CMember::parameter);
            member = member == members.end() ? members.insert(member, {entry.first}) : member;
            const Value::Type type = entry.second.type();
            member->type = std::max(member->type, type == Value::Type::text      ? CType::text
                                                  : type == Value::Type::real    ? CType::real
                                                  : type == Value::Type::integer ? CType::integer
                                                                                 : CType::boolean);
        }
    }
    return members;
}

std::string struct_of(const std::vector<CMember>& members, const std::string& name)
{
    constexpr std::array k_types{"int ", "long long ", "double ", "const char *"};
    std::string text = fmt::format("struct {} {{\n", name);
    CScope scope;
    for (const CMember& member : members) {
        text += fmt::format("    {}{};\n", k_types.at(static_cast<std::size_t>(member.type)),
                            scope.declare(member.parameter));
    }
    return text + "};\n";
}

std::string initialiser_of(const std::vector<CMember>& members, const problems::Assignment& settings)
{
    std::vector<std::string> literals;
    for (const CMember& member : members) {
        const Value value = settings.get(member.parameter);
        const bool is_text = member.type == CType::text;
        literals.push_back(value.is_none() ? (is_text ? "NULL" : "0")
                                           : problems::c_literal(is_text ? Value(value.str()) : value));
    }
    return "{" + support::join(literals, ", ") + "}";
}

bool are_booleans(const std::vector<std::string>& values)
{
    return std::ranges::all_of(values, [](const std::string& value) { return value == "true" || value == "false"; });
}

std::string condition_of(const DispatchTable::Row& row, const VariantGrid& grid, CScope& arguments)
{
    std::vector<std::string> tests;
    for (const auto& [name, label] : row.labels) {
        const std::string argument = arguments.declare(name);
        tests.push_back(are_booleans(grid.at(name))
                            ? (label == "true" ? argument : "!" + argument)
                            : fmt::format("strcmp({}, {}) == 0", argument, problems::c_literal(Value(label))));
    }
    for (const auto& [name, range] : row.ranges) {
        for (const auto& [bound, relation] : {std::pair(range.low, ">="), std::pair(range.high, "<=")}) {
            if (std::isfinite(bound)) {
                tests.push_back(
                    fmt::format("{} {} {}", arguments.declare(name), relation, problems::c_literal(Value(bound))));
            }
        }
    }
    return tests.empty() ? "1" : support::join(tests, " && ");
}

/// It must not close, or seem to open another, or hold a trigraph.
std::string c_comment(const std::string& text)
{
    const std::string line = support::printable(support::join(support::split_words(text), " "));
    return "/* " + support::replace_all(support::replace_all(line, "*", "x"), "??", "?") + " */";
}

} // namespace

std::string dispatch_header(const DispatchTable& table, const std::string& prefix)
{
    const std::vector<CMember> members = members_of(table);
    const std::string type = problems::identifier_of(prefix + "settings");
    const std::string rows = problems::identifier_of(prefix + "rows");
    CScope arguments;
    std::vector<std::string> declarations;
    std::string body;
    for (const auto& [name, values] : table.grid) {
        declarations.push_back((as_numbers(values)     ? "double "
                                : are_booleans(values) ? "int "
                                                       : "const char *") +
                               arguments.declare(name));
        body += as_numbers(values) && values.size() == 1 ? fmt::format("    (void){};\n", arguments.declare(name)) : "";
    }
    std::string initialisers;
    for (std::size_t index = 0; index < table.rows.size(); ++index) {
        const DispatchTable::Row& row = table.rows[index];
        initialisers += fmt::format("        {}, {}\n", initialiser_of(members, row.settings),
                                    c_comment(row.variant + (row.is_measured ? ": measured" : "")));
        body += fmt::format("    if ({})\n        return &{}[{}];\n", condition_of(row, table.grid, arguments), rows,
                            index);
    }
    return fmt::format(
        "{0}\n#ifndef {1}\n#define {1}\n\n#include <string.h>\n\n"
        "/* A parameter that is inactive is 0 or NULL. */\n{2}\n"
        "/* NULL if the table has no row for these aspects. */\n"
        "static inline const struct {3} *{4}({5})\n{{\n"
        "    static const struct {3} {6}[] = {{\n{7}    }};\n{8}    return NULL;\n}}\n\n#endif\n",
        c_comment(fmt::format("Settings for the family {} on {}, by lamarck.", table.family, table.platform)),
        problems::identifier_of(prefix + "DISPATCH_H"), struct_of(members, type), type,
        problems::identifier_of(prefix + "dispatch"), support::join(declarations, ", "), rows, initialisers, body);
}

} // namespace lamarck::knowledge
