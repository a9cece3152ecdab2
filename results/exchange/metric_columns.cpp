#include "results/exchange/metric_columns.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

namespace lamarck::results {
namespace {

constexpr double k_missing_metric = std::numeric_limits<double>::quiet_NaN();

/// Finds a member in the text of a flat object of numbers. Parsing all of it would take twenty times as long.
double number_after(std::string_view key, std::string_view object)
{
    double value = k_missing_metric;
    for (std::size_t at = object.find(key, 1); at != std::string_view::npos; at = object.find(key, at + 1)) {
        // Within another name, the quote would follow a backslash.
        if (object[at - 1] != '\\') {
            std::from_chars(object.data() + at + key.size(), object.data() + object.size(), value);
            break;
        }
    }
    return value;
}

} // namespace

std::vector<std::vector<double>> metric_columns(const Reader& reader, const Selection& selection,
                                                std::span<const Reading> readings,
                                                const std::vector<std::string>& names)
{
    std::vector columns(names.size(), std::vector(readings.size(), k_missing_metric));
    std::vector<std::string> keys;
    keys.reserve(names.size());
    for (const std::string& name : names) {
        keys.push_back(support::Json(name).dump() + ':');
    }
    for (const Search& search : selection.searches) {
        for (Rows row = reader.connection().query("SELECT id, metrics FROM trial WHERE search = ?", {search.key});
             row.next();) {
            const TrialKey trial{row.integer(0)};
            const auto reading = std::partition_point(readings.begin(), readings.end(),
                                                      [&](const Reading& one) { return one.trial < trial; });
            for (std::size_t i = 0; reading != readings.end() && reading->trial == trial && i < keys.size(); ++i) {
                columns[i][reading - readings.begin()] = number_after(keys[i], row.text(1));
            }
        }
    }
    return columns;
}

} // namespace lamarck::results
