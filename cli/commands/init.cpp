#include "cli/commands/commands.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "service/starter.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::cli {
using support::Json;
namespace {

struct InitOptions {
    std::filesystem::path output = "problem.json";
    bool overwrites = false;
    bool as_json = false;
};

int run_init(const InitOptions& options)
{
    const std::vector<service::NewFile> files = service::starter_files(options.output);
    service::write_new_files(files, options.overwrites);
    std::vector<std::string> names;
    names.reserve(files.size());
    for (const service::NewFile& file : files) {
        names.push_back(file.path);
    }
    if (options.as_json) {
        print_json(Json::object({{"problem", options.output.native()}, {"files", Json::array_of(names)}}));
    } else {
        print(fmt::format("Wrote {0}. Next:\n  lamarck check {1} --try\n  lamarck tune {1} --budget 30",
                          support::join(names, " and "), support::shell_quote(options.output.native())));
    }
    return 0;
}

} // namespace

void add_init(const Command& root)
{
    const Command command =
        root.subcommand("init", "Write a working problem file to start from", "lamarck init my.json");
    const auto options = std::make_shared<InitOptions>();
    command.optional_argument("FILE", "Its name (default: problem.json)", path_into(options->output));
    command.option("--output", "FILE", "The same as the argument", path_into(options->output));
    command.flag("--force", "Replace files that exist", options->overwrites);
    add_json(command, options->as_json);
    command.action([options] { return run_init(*options); });
    add_init_exastencils(command);
}

} // namespace lamarck::cli
