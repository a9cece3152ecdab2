#include "cli/reference/reference.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::cli {
namespace {

/// The rest of the function, after the tables. Their keys are commands, or a command and one of its options.
constexpr std::string_view k_completer = R"bash(
    local command=lamarck current=${COMP_WORDS[COMP_CWORD]} option= index word offer
    for ((index = 1; index < COMP_CWORD; index++)); do
        word=${COMP_WORDS[index]}
        if [[ $option ]]; then
            # Bash makes three words of --option=value.
            [[ $word == = ]] || option=
        elif [[ ${values["$command $word"]+is_set} ]]; then
            option=$word
        elif [[ ${options["$command $word"]+is_set} ]]; then
            command+=" $word"
        fi
    done
    [[ $option && $current == = ]] && current=
    if [[ $option ]]; then
        offer=${values["$command $option"]}
    elif [[ $current == -* ]]; then
        offer=${options[$command]}
    else
        offer=${words[$command]:-${options[$command]}}
    fi
    mapfile -t COMPREPLY < <(compgen -W "${offer%@*}" -- "$current")
    # Bash lists and quotes the paths itself.
    case ${#COMPREPLY[@]}$offer in
    0*@files) compopt -o default ;;
    0*@folders) compopt -o dirnames ;;
    esac
    return 0
}
complete -F _lamarck lamarck
)bash";

struct CompletionTables {
    std::string words;
    std::string options;
    std::string values;
};

std::string offer_for(const CommandSpec::Option& option)
{
    if (option.value == "DIR") {
        return "@folders";
    }
    const bool is_path = option.value == "FILE" || option.value == "PATH" || option.name == "--problem";
    return is_path ? "@files" : support::join(option.choices, " ");
}

void add_rows(const CommandSpec& command, CompletionTables& tables)
{
    const auto row = [](const std::string& key, const std::string& offer) {
        return fmt::format("        [{}]={}\n", support::shell_quote(key), support::shell_quote(offer));
    };
    std::vector<std::string> options;
    for (const CommandSpec::Option& option : command.options) {
        options.push_back(option.name);
        if (!option.value.empty()) {
            tables.values += row(command.path + " " + option.name, offer_for(option));
        }
    }
    std::string words;
    for (const CommandSpec& subcommand : command.subcommands) {
        words += subcommand.path.substr(command.path.size() + 1) + " ";
        add_rows(subcommand, tables);
    }
    tables.words += row(command.path, words + (command.arguments.empty() ? "" : "@files"));
    tables.options += row(command.path, support::join(options, " "));
}

} // namespace

std::string bash_completion(const CommandSpec& program)
{
    CompletionTables tables;
    add_rows(program, tables);
    return fmt::format(
        "# Completion for bash, as `lamarck completion` prints it.\n_lamarck() {{\n"
        "    local -A words=(\n{}    )\n    local -A options=(\n{}    )\n    local -A values=(\n{}    ){}",
        tables.words, tables.options, tables.values, k_completer);
}

} // namespace lamarck::cli
