#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

/// The command line. CLI11 does the work behind this one source file, since it is slow to compile.
namespace lamarck::cli {

/// Takes a value as it was typed. Throws InputError that says what is expected; the parser adds the option and the
/// value to the message.
using Setter = std::function<void(const std::string&)>;

/// Does a command's work and gives the exit status.
using Action = std::function<int()>;

/// A setter that takes one of a few words, which a shell can then complete.
struct Choice {
    std::vector<std::string> words;
    Setter take;

    void operator()(const std::string& text) const { take(text); }
};

/// A command's description, from which the man page and the completion are made.
struct CommandSpec {
    struct Option {
        std::string name;  ///< `--budget`, or `PROBLEM` for an argument.
        std::string value; ///< `N`; empty for a flag and for an argument.
        std::string help;
        std::vector<std::string> choices;
        bool is_required = false;
        bool is_list = false;
    };

    std::string path; ///< `lamarck knowledge export`.
    std::string summary;
    std::string example;
    std::vector<Option> arguments;
    std::vector<Option> options;
    std::vector<CommandSpec> subcommands;
};

class Command {
public:
    struct Given {
        std::string name;
        std::optional<std::string> value; ///< Nothing for a flag.
    };

    Command(CLI::App& app, Action& chosen) : m_app(&app), m_chosen(&chosen) {}

    Command subcommand(const std::string& name, const std::string& summary, const std::string& example) const;

    void argument(const std::string& name, const std::string& help, Setter setter) const;
    /// One or more, up to the end.
    void arguments(const std::string& name, const std::string& help, Setter setter) const;
    void optional_argument(const std::string& name, const std::string& help, Setter setter) const;
    /// Any number of them.
    void optional_arguments(const std::string& name, const std::string& help, Setter setter) const;
    void option(const std::string& name, const std::string& value, const std::string& help, Setter setter) const;
    /// May be given several times.
    void options(const std::string& name, const std::string& value, const std::string& help, Setter setter) const;
    void flag(const std::string& name, const std::string& help, bool& target) const;

    /// Of a command and its subcommand, only the subcommand's action runs.
    void action(Action action) const;

    /// The options that were typed, in the order in which they first appear. For the action to call.
    std::vector<Given> given() const;

    /// With the subcommands that have been added by now.
    CommandSpec spec() const;

private:
    CLI::App* m_app;
    Action* m_chosen;
};

/// Calls `add_commands`, then runs the subcommand that the arguments choose. Throws InputError for bad usage.
int parse_and_run(int argc, const char* const* argv, const std::function<void(const Command&)>& add_commands);

} // namespace lamarck::cli
