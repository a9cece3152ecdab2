#include "cli/parsing/parser.hpp"

#include "support/error.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

#include <set>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

namespace lamarck::cli {
using support::in_quotes;
namespace {

const std::string k_example_heading = "Example:\n";

CLI::Option* add(CLI::App& app, const std::string& name, const std::string& help, Setter setter)
{
    const auto take = [name, setter = std::move(setter)](const CLI::results_t& values) {
        for (const std::string& value : values) {
            try {
                setter(value);
            } catch (const support::InputError& error) {
                throw support::InputError(fmt::format("{} cannot be {}: {}", name, in_quotes(value), error.what()));
            }
        }
        return true;
    };
    return app.add_option(name, take, help);
}

/// The help shows `value`, which leaves the type's name free to carry the words of a choice.
CLI::Option* add_valued(CLI::App& app, const std::string& name, const std::string& value, const std::string& help,
                        Setter setter)
{
    const Choice* choice = setter.target<Choice>();
    const std::string words = choice != nullptr ? support::join(choice->words, " ") : "";
    return add(app, name, help, std::move(setter))->option_text(value)->type_name(words);
}

CommandSpec spec_of(CLI::App& app, const std::string& path)
{
    CommandSpec spec{path, app.get_description(), app.get_footer().substr(k_example_heading.size())};
    for (const CLI::Option* option : app.get_options()) {
        (option->nonpositional() ? spec.options : spec.arguments)
            .push_back({option->get_name(), option->get_option_text(), option->get_description(),
                        support::split_words(option->get_type_name()), option->get_required(),
                        option->get_expected_max() > 1});
    }
    for (CLI::App* subcommand : app.get_subcommands([](CLI::App*) { return true; })) {
        spec.subcommands.push_back(spec_of(*subcommand, path + " " + subcommand->get_name()));
    }
    return spec;
}

/// Later versions of CLI11 would break an example's lines, so that it could not be pasted.
template <typename Formatter>
void keep_examples_whole(Formatter& formatter)
{
    if constexpr (requires { formatter.enable_footer_formatting(false); }) {
        formatter.enable_footer_formatting(false);
    }
}

const CLI::App& innermost(const CLI::App& app, std::string& path)
{
    path += (path.empty() ? "" : " ") + app.get_name();
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    return chosen.empty() ? app : innermost(*chosen.front(), path);
}

/// What is wrong with the first word that the command does not know.
std::string describe_unknown_word(const CLI::App& command, const std::string& word)
{
    std::vector<std::string> known;
    if (word.starts_with('-')) {
        for (const CLI::Option* option : command.get_options([](const CLI::Option* o) { return o->nonpositional(); })) {
            known.push_back(option->get_name());
        }
        return fmt::format("unknown option {}; {}", in_quotes(word),
                           support::suggest(word.substr(0, word.find('=')), known));
    }
    for (const CLI::App* subcommand : command.get_subcommands([](const CLI::App*) { return true; })) {
        known.push_back(subcommand->get_name());
    }
    return command.get_parent() == nullptr || support::closest(word, known)
               ? fmt::format("unknown command {}; {}", in_quotes(word), support::suggest(word, known))
               : fmt::format("{} is one argument too many", in_quotes(word));
}

[[noreturn]] void refuse(const CLI::App& app, const CLI::ParseError& error)
{
    std::string path;
    const CLI::App& command = innermost(app, path);
    const std::vector<std::string> surplus = app.remaining(true);
    throw support::InputError(
        fmt::format("{}\nSee `{} --help`.",
                    surplus.empty() ? error.what() : describe_unknown_word(command, surplus.front()), path));
}

} // namespace

Command Command::subcommand(const std::string& name, const std::string& summary, const std::string& example) const
{
    CLI::App* app = m_app->add_subcommand(name, summary);
    app->footer(k_example_heading + "  " + example);
    return {*app, *m_chosen};
}

void Command::argument(const std::string& name, const std::string& help, Setter setter) const
{
    add(*m_app, name, help, std::move(setter))->required();
}

void Command::arguments(const std::string& name, const std::string& help, Setter setter) const
{
    add(*m_app, name, help, std::move(setter))->required()->expected(1, -1)->allow_extra_args();
}

void Command::optional_argument(const std::string& name, const std::string& help, Setter setter) const
{
    add(*m_app, name, help, std::move(setter));
}

void Command::optional_arguments(const std::string& name, const std::string& help, Setter setter) const
{
    add(*m_app, name, help, std::move(setter))->expected(1, -1)->allow_extra_args()->take_all();
}

void Command::option(const std::string& name, const std::string& value, const std::string& help, Setter setter) const
{
    CLI::Option* const option = add_valued(*m_app, name, value, help, std::move(setter))->take_last();
    option->each([name, first = std::optional<std::string>()](const std::string& text) mutable {
        if (first.value_or(text) != text) {
            throw support::InputError(
                fmt::format("{} is given twice, as {} and as {}; keep one", name, in_quotes(*first), in_quotes(text)));
        }
        first = text;
    });
}

void Command::options(const std::string& name, const std::string& value, const std::string& help, Setter setter) const
{
    add_valued(*m_app, name, value, help, std::move(setter))->take_all();
}

void Command::flag(const std::string& name, const std::string& help, bool& target) const
{
    m_app->add_flag(name, target, help);
}

void Command::action(Action action) const
{
    // CLI11 calls back the innermost command first.
    m_app->final_callback([chosen = m_chosen, action = std::move(action)] { *chosen = *chosen ? *chosen : action; });
}

std::vector<Command::Given> Command::given() const
{
    std::vector<Given> all;
    std::set<const CLI::Option*> seen;
    for (const CLI::Option* option : m_app->parse_order()) {
        if (!option->nonpositional() || !seen.insert(option).second) {
            continue;
        }
        if (option->get_expected_max() > 0) {
            for (const std::string& value : option->results()) {
                all.push_back({option->get_name(), value});
            }
        } else if (option->count() > 0 && option->as<bool>()) {
            all.push_back({option->get_name(), std::nullopt});
        }
    }
    return all;
}

CommandSpec Command::spec() const
{
    return spec_of(*m_app, m_app->get_name());
}

int parse_and_run(int argc, const char* const* argv, const std::function<void(const Command&)>& add_commands)
{
    CLI::App app("An autotuner for code generators, compilers and runtimes.", "lamarck");
    app.set_version_flag("--version", "lamarck " + support::version());
    app.require_subcommand(0, 1);
    keep_examples_whole(*app.get_formatter());
    app.footer(k_example_heading + "  lamarck demo\n  lamarck init && lamarck tune problem.json --budget 30");
    Action chosen;
    add_commands({app, chosen});
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        refuse(app, error);
    }
    if (!chosen) {
        throw support::InputError("name a command.\n" + app.help());
    }
    return chosen();
}

} // namespace lamarck::cli
