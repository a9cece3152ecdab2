#include "cli/reference/reference.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

#include <fmt/core.h>

namespace lamarck::cli {
namespace {

constexpr std::string_view k_closing_sections = R"roff(.SH EXIT STATUS
0 on success, 1 on failure, 2 for bad usage or input, and 128 plus the signal after an interruption.
.SH FILES
.TP
.I lamarck.db
The results database, unless \fB\-\-db\fR names another.
.TP
.I lamarck\-work/
The folders of evaluations and the build cache, unless \fB\-\-work\-dir\fR names another place.
.TP
.I PREFIX/share/lamarck/
The examples and presets, and \fIproblem.schema.json\fR for editors.
.SH SEE ALSO
The manual, with its guides, starts at \fIPREFIX/share/doc/lamarck/README.md\fR.
)roff";

/// Escapes text as one line that roff does not take for a request, and that can be pasted into a shell.
std::string roff(std::string_view text)
{
    std::string escaped = support::replace_all(text, "\\", "\\e");
    for (const auto& [from, to] :
         {std::pair{"-", "\\-"}, {"'", "\\(aq"}, {"`", "\\(ga"}, {"~", "\\(ti"}, {"\n", " "}}) {
        escaped = support::replace_all(escaped, from, to);
    }
    return "\\&" + escaped;
}

std::string usage_of(const CommandSpec& command)
{
    std::string usage = "\\fB" + roff(command.path) + "\\fR [\\fIoptions\\fR]";
    for (const CommandSpec::Option& argument : command.arguments) {
        const std::string word = "\\fI" + roff(argument.name) + "\\fR" + (argument.is_list ? "..." : "");
        usage += argument.is_required ? " " + word : " [" + word + "]";
    }
    return usage + (command.subcommands.empty() ? "" : " [\\fIcommand\\fR]") + "\n";
}

std::string entries_of(const CommandSpec& command, bool with_help)
{
    std::string text;
    for (const CommandSpec::Option& argument : command.arguments) {
        text += fmt::format(".TP\n\\fI{}\\fR\n{}\n", roff(argument.name), roff(argument.help));
    }
    for (const CommandSpec::Option& option : command.options) {
        if (with_help || option.name != "--help") {
            text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(option.name), roff(option.value),
                                roff(option.help));
        }
    }
    return text;
}

std::string example_of(const CommandSpec& command)
{
    std::string text = ".PP\nExample:\n.EX\n";
    for (const std::string_view line : support::split_lines(command.example)) {
        text += roff(line) + "\n";
    }
    return text + ".EE\n";
}

std::string sections_below(const CommandSpec& parent)
{
    std::string text;
    for (const CommandSpec& command : parent.subcommands) {
        text += fmt::format(".SS {}\n{}.PP\n{}.\n{}{}{}", roff(command.path), usage_of(command), roff(command.summary),
                            entries_of(command, false), example_of(command), sections_below(command));
    }
    return text;
}

} // namespace

std::string man_page(const CommandSpec& program)
{
    std::string overview;
    for (const CommandSpec& command : program.subcommands) {
        overview += fmt::format(".TP 14\n.B {}\n{}\n", roff(command.path.substr(program.path.size() + 1)),
                                roff(command.summary));
    }
    return fmt::format(
        ".TH LAMARCK 1 \"\" \"lamarck {}\" \"User Commands\"\n.nh\n.ad l\n"
        ".SH NAME\nlamarck \\- {}\n.SH SYNOPSIS\n{}.SH DESCRIPTION\n{}{}.SH OPTIONS\n{}.SH COMMANDS\n{}{}",
        support::version(), program.summary, usage_of(program), overview, example_of(program),
        entries_of(program, true), sections_below(program), k_closing_sections);
}

} // namespace lamarck::cli
