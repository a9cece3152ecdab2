#include "tools/predict/input/nsight.hpp"

#include "support/error.hpp"
#include "support/formats/table.hpp"
#include "support/numbers.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"
#include "tools/predict/input/nvprof.hpp"

#include <algorithm>

namespace lamarck::tools::predict {
namespace {

constexpr std::string_view k_nsight_header = R"("ID","Process ID",)";

/// ncu scales each figure by itself, as in `Kbyte`, `Gbyte/s` and `cycle/nsecond`.
double nsight_factor(const std::string& unit)
{
    const auto factor_of = [](const std::string& part) {
        const auto known = support::find_unit(part);
        const auto prefix = part.size() > 1 ? support::find_unit(part.substr(0, 1) + "B") : std::nullopt;
        return known ? known->factor : prefix && part.front() != 'k' ? prefix->factor : 1;
    };
    const std::size_t slash = unit.find('/');
    return factor_of(unit.substr(0, slash)) / (slash == std::string::npos ? 1 : factor_of(unit.substr(slash + 1)));
}

} // namespace

bool looks_like_nsight(std::string_view text)
{
    return support::contains(text, k_nsight_header);
}

std::map<std::string, Run> read_nsight(std::string_view text, const std::string& source)
{
    // The program's own output comes first. Empty lines in its place keep the numbers of the others.
    const std::size_t start = text.find(k_nsight_header);
    const std::string blanks(std::count(text.begin(), text.begin() + start, '\n'), '\n');
    auto table =
        support::Table::find(support::share(blanks + std::string(text.substr(start))), {"Kernel Name"}, source);
    const auto kernel = table ? table->find_column("Kernel Name") : std::nullopt;
    if (!kernel) {
        throw support::InputError(source + R"(: has no column "Kernel Name"; measure again with `ncu --csv`)");
    }
    const auto name = table->find_column("Metric Name");
    const auto unit = table->find_column("Metric Unit");
    const auto value = table->find_column("Metric Value");
    // ncu groups thousands as the locale does, so `1,234` is a whole number unless another figure has a decimal comma.
    table->observe_all();
    const bool has_decimal_commas = table->mark().parse("0,5").has_value();
    LaunchFigures figures;
    const auto add = [&](const support::CsvRow& row, const std::string& metric, const std::string& own_unit,
                         const std::string& cell) {
        const std::string ungrouped = support::replace_all(cell, has_decimal_commas ? "." : ",", "");
        if (const auto number = support::parse_real(support::replace_all(ungrouped, ",", "."))) {
            const bool is_time = metric == "Duration" || metric == "gpu__time_duration.sum";
            // The pages name two throughputs alike, in percent and in bytes.
            figures.add(row.cells[*kernel], is_time ? "" : metric + (own_unit == "%" ? " pct" : ""),
                        *number * nsight_factor(own_unit));
        }
    };
    std::vector<std::string> units(table->headings().size());
    table->each_row([&](const support::CsvRow& row) {
        if (row.cells[*kernel].empty()) {
            units = row.cells.front().empty() ? row.cells : units;
        } else if (name && unit && value) {
            add(row, row.cells[*name], row.cells[*unit], row.cells[*value]);
        } else {
            for (std::size_t column = 0; column < row.cells.size(); ++column) {
                if (const std::string& heading = table->headings()[column]; support::contains(heading, "__")) {
                    add(row, heading, units[column], row.cells[column]);
                }
            }
        }
    });
    return figures.runs();
}

} // namespace lamarck::tools::predict
