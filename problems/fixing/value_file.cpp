#include "problems/fixing/value_file.hpp"

#include "problems/exastencils/setup.hpp"
#include "problems/fixing/conflicts.hpp"
#include "support/error.hpp"
#include "support/formats/json.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include <fmt/core.h>

namespace lamarck::problems {
using support::replace_all;
namespace {

std::string cmake_line(const std::string& name, Value value)
{
    if (value.type() == Value::Type::boolean) {
        return fmt::format("set({} {} CACHE BOOL \"\" FORCE)\n", name, value.truth() ? "ON" : "OFF");
    }
    std::string text = value.str();
    if (text.find_first_of("\r\n") != std::string::npos) {
        throw support::InputError(fmt::format("{} = {} cannot be written for CMake, whose cache cuts a value at its "
                                              "first line break; choose another format",
                                              name, support::in_quotes(text)));
    }
    // Under the old policies that hold for `cmake -C`, @NAME@ is a reference too.
    for (const std::string_view escaped : {"\\\\", "\\\"", "\\$", "\\@"}) {
        text = replace_all(text, escaped.substr(1), escaped);
    }
    return fmt::format("set({} \"{}\" CACHE STRING \"\" FORCE)\n", name, text);
}

std::string format_for_build(const Assignment& values, const ValueFileOptions& file_options, const std::string& title)
{
    // In C, a comment must not close or seem to open another.
    std::string text = file_options.format == FixedFormat::header ? "/* " + replace_all(title, "*", "x") + " */\n"
                                                                  : "# " + title + "\n";
    std::map<std::string, std::string> origins;
    for (const auto& [name, value] : values) {
        const std::string identifier = identifier_of(file_options.prefix + name);
        if (const auto [first, is_new] = origins.emplace(identifier, name); !is_new) {
            throw support::InputError(fmt::format("{} and {} would both be written as {}; rename one",
                                                  support::in_quotes(first->second), support::in_quotes(name),
                                                  identifier));
        }
        text += file_options.format == FixedFormat::cmake ? cmake_line(identifier, value)
                : file_options.format == FixedFormat::shell
                    ? fmt::format("export {}={}\n", identifier, support::shell_quote(value.str()))
                    : fmt::format("#define {} {}\n", identifier, c_literal(value));
    }
    return text;
}

/// Removes the marks of a base file that lamarck wrote earlier, since they describe other values.
std::string without_marks(std::string_view source)
{
    std::string text;
    for (const std::string_view line : support::split_lines(source)) {
        if (!line.starts_with(k_repaired_mark) && !line.starts_with(k_chosen_mark) && !line.starts_with(k_patch_mark) &&
            !(line.starts_with("//") && line.ends_with(k_tuned_mark))) {
            text.append(line) += '\n';
        }
    }
    return text;
}

/// `mark` is a line for `.knowledge` files alone.
std::string format_values(const Assignment& values, const ValueFileOptions& file_options, std::string_view title,
                          const std::string& mark)
{
    if (file_options.format == FixedFormat::json) {
        return values.json().pretty() + "\n";
    }
    const std::string line = support::printable(support::join(support::split_words(title), " "));
    if (file_options.format != FixedFormat::knowledge) {
        return format_for_build(values, file_options, line);
    }
    return "// " + line + "\n" + mark + without_marks(file_options.base.value_or(KnowledgeSource()).with(values));
}

std::string mark_line(std::string_view mark, const Assignment& values)
{
    std::string line(mark);
    for (const auto& [name, value] : values) {
        line += " " + name;
    }
    return line + "\n";
}

} // namespace

std::string identifier_of(std::string name)
{
    std::replace_if(
        name.begin(), name.end(),
        [](char c) { return !support::is_name_part(c) || static_cast<unsigned char>(c) >= 0x80; }, '_');
    return name.empty() || support::is_digit(name.front()) ? "_" + name : name;
}

std::string c_literal(Value value)
{
    if (value.type() == Value::Type::boolean) {
        return value.truth() ? "1" : "0";
    }
    if (value.type() == Value::Type::integer && value.integer() == std::numeric_limits<std::int64_t>::min()) {
        return fmt::format("({} - 1)", value.integer() + 1);
    }
    if (value.is_number()) {
        return value.str().starts_with('-') ? "(" + value.str() + ")" : value.str();
    }
    std::string literal = "\"";
    for (const char c : value.text()) {
        // Two question marks may start a trigraph.
        const bool is_special = c == '"' || c == '\\' || c == '?';
        const auto code = static_cast<unsigned char>(c);
        literal +=
            code < 0x20 || code == 0x7F ? fmt::format("\\{:03o}", code) : (is_special ? "\\" : "") + std::string{c};
    }
    return literal + '"';
}

std::optional<FixedFormat> fixed_format_of(const std::filesystem::path& file)
{
    static const std::map<std::string, FixedFormat> k_endings{
        {".json", FixedFormat::json}, {".knowledge", FixedFormat::knowledge}, {".sh", FixedFormat::shell},
        {".env", FixedFormat::shell}, {".cmake", FixedFormat::cmake},         {".h", FixedFormat::header},
        {".hpp", FixedFormat::header}};
    const auto found = k_endings.find(support::to_lower(file.extension().native()));
    return found == k_endings.end() ? std::nullopt : std::optional(found->second);
}

FixedText format_fixed(const FixedParameters& fixed_parameters, const Space* space,
                       const ValueFileOptions& file_options, std::string_view title)
{
    if (file_options.format == FixedFormat::json) {
        return {fixed_parameters.json().pretty() + "\n"};
    }
    Assignment options = fixed_parameters.single_values();
    options.set_all(space != nullptr ? derived_from(*space, fixed_parameters) : Assignment());
    const Assignment written = space != nullptr ? written_options(*space, options) : options;
    FixedText result{
        format_values(written, file_options, title, file_options.base ? mark_line(k_chosen_mark, written) : ""),
        written};
    const auto reread = space != nullptr ? std::optional(narrowed(*space, written)) : std::nullopt;
    for (const auto& [name, values] : fixed_parameters) {
        const auto slot = reread ? reread->find_parameter(name) : std::nullopt;
        if (slot ? reread->parameters()[*slot].domain.size() > values.size() : written.get(name).is_none()) {
            result.lost.push_back(name);
        }
    }
    return result;
}

std::string format_tuned(const Space& space, const Configuration& asked, const Assignment& repairs,
                         const ValueFileOptions& file_options, const std::string& title)
{
    if (file_options.format == FixedFormat::json) {
        return format_values(space.searched(space.inherit(asked, repairs)), file_options, title, "");
    }
    Assignment values = written_options(space, space.options(asked));
    // Repairs of keys that the file does not hold are the generator's to make again, and some are platform keys.
    Assignment repaired;
    for (const auto& [name, value] : repairs) {
        if (!values.get(name).is_none() || (file_options.base && file_options.base->content.find(name) != nullptr)) {
            repaired.set(name, value);
        }
    }
    values.set_all(repaired);
    return format_values(values, file_options, title + std::string(k_tuned_mark),
                         repaired.empty() ? "" : mark_line(k_repaired_mark, repaired));
}

} // namespace lamarck::problems
