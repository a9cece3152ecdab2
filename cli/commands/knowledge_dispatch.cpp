#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/output.hpp"
#include "knowledge/generate/dispatch_request.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::cli {
namespace {

struct DispatchCommandOptions {
    knowledge::DispatchRequest request;
    bool as_json = false;
};

std::string describe_range(const std::string& aspect, const knowledge::DispatchTable::Range& range)
{
    if (range.low == range.high) {
        return fmt::format("{}={}", aspect, range.low);
    }
    if (std::isinf(range.low)) {
        return std::isinf(range.high) ? "any " + aspect : fmt::format("{} up to {:.7g}", aspect, range.high);
    }
    return fmt::format("{} from {:.7g}", aspect, range.low) +
           (std::isinf(range.high) ? "" : fmt::format(" to {:.7g}", range.high));
}

void print_dispatch_table(const knowledge::DispatchTable& table)
{
    std::vector<std::vector<std::string>> rows;
    for (const knowledge::DispatchTable::Row& row : table.rows) {
        std::vector<std::string>& cells = rows.emplace_back();
        for (const auto& [aspect, label] : row.labels) {
            cells.push_back(fmt::format("{}={}", aspect, label));
        }
        for (const auto& [aspect, range] : row.ranges) {
            cells.push_back(describe_range(aspect, range));
        }
        cells.insert(cells.end(), {row.is_measured ? "measured" : "predicted", row.settings.str()});
    }
    print(fmt::format("Settings for the family {} on {}:", table.family, table.platform));
    print_table(rows, "  ");
}

int run_knowledge_dispatch(const DispatchCommandOptions& options)
{
    const knowledge::DispatchTable table = knowledge::export_dispatch_table(options.request);
    if (options.as_json) {
        print_json(table.json());
    } else if (options.request.output.empty()) {
        print_dispatch_table(table);
    } else {
        const auto measured = std::ranges::count(table.rows, true, &knowledge::DispatchTable::Row::is_measured);
        print(fmt::format("Wrote {} to {}: {} measured, and {} predicted.", support::count_of(table.rows.size(), "row"),
                          options.request.output.string(), measured, std::ssize(table.rows) - measured));
    }
    std::for_each(table.gaps.begin(), table.gaps.end(), remark);
    return 0;
}

} // namespace

void add_knowledge_dispatch(const Command& parent)
{
    const Command command =
        parent.subcommand("dispatch", "Write a table from a family's aspects to settings, as a C header or as JSON",
                          "lamarck knowledge dispatch family.json --db results.db --output tuned.h");
    const auto options = std::make_shared<DispatchCommandOptions>();
    knowledge::DispatchRequest& request = options->request;
    command.optional_argument("PROBLEM", "The file with the family's variants (default: the stored problems)",
                              path_into(request.problem));
    add_database(command, request.database);
    command.option("--family", "NAME", "The family to use, if the database holds several", text_into(request.family));
    command.option("--platform", "TEXT",
                   "The platform whose name contains this text (default: the problem's, or the one used last)",
                   text_into(request.platform));
    command.option("--output", "FILE", "The file to write: .h or .json", path_into(request.output));
    command.option("--prefix", "TEXT", "Prefix for the names in the header (default: the family's name and _)",
                   [&request](const std::string& text) { request.prefix = text; });
    add_json(command, options->as_json);
    command.action([options] { return run_knowledge_dispatch(*options); });
}

} // namespace lamarck::cli
