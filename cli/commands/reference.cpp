#include "cli/reference/reference.hpp"
#include "cli/commands/commands.hpp"
#include "cli/printing/output.hpp"

namespace lamarck::cli {

void add_reference(const Command& root)
{
    const auto printing = [root](std::string (*write)(const CommandSpec&)) {
        return [root, write] {
            print_raw(write(root.spec()));
            return 0;
        };
    };
    root.subcommand("manual", "Print the man page", "lamarck manual | man -l -").action(printing(man_page));
    root.subcommand("completion", "Print the bash completion script", "source <(lamarck completion)")
        .action(printing(bash_completion));
}

} // namespace lamarck::cli
