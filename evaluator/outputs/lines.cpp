#include "evaluator/outputs/lines.hpp"

#include "support/digest.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace {

constexpr std::size_t k_most_single_rows = 8; ///< In a longer table, a field stands for its whole column.
constexpr std::size_t k_most_fields_spelt = 100;

} // namespace

std::vector<OutputLine> lines_of_output(std::string_view text)
{
    std::vector<OutputLine> lines;
    std::unordered_map<std::uint64_t, std::size_t> counts;
    std::unordered_set<std::uint64_t> single_fields;
    std::size_t number = 0;
    // A progress meter ends its lines with carriage returns.
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find_first_of("\n\r", start), text.size());
        number += start == 0 || text[start - 1] == '\n' ? 1 : 0;
        const std::string_view line = text.substr(start, end - start);
        if (const std::vector<Field> fields = fields_of(line); !fields.empty()) {
            const std::uint64_t shape = shape_of(fields);
            lines.push_back({line, number, shape, ++counts[shape]});
            if (fields.size() == 1) {
                single_fields.insert(shape);
            }
        }
    }
    // A list of bare numbers is no table: its last may be a timing.
    for (OutputLine& line : lines) {
        line.instances = counts[line.shape];
        line.instance = line.instances > k_most_single_rows && !single_fields.contains(line.shape) ? 0 : line.instance;
    }
    return lines;
}

std::uint64_t source_key(const std::string& stage, const std::string& source)
{
    return support::digest_of(stage + "/" + source).low;
}

std::uint64_t field_key(std::uint64_t source, const OutputLine& line, std::size_t position)
{
    return support::digest_of(fmt::format("{} {} {} {}", source, line.shape, line.instance, position)).low;
}

std::uint64_t count_key(std::uint64_t source, const OutputLine& line)
{
    return support::digest_of(fmt::format("{} {}", source, line.shape)).low;
}

std::uint64_t order_key(std::uint64_t source)
{
    return source + 1;
}

std::uint64_t extra_lines_key(std::uint64_t source)
{
    return source + 2;
}

std::optional<double> variation_of(const OutputReference& reference, std::uint64_t source, const OutputLine& line,
                                   std::size_t position)
{
    if (const auto known = reference.varying.find(field_key(source, line, position));
        known != reference.varying.end()) {
        return known->second;
    }
    // Where most of a few rows vary in a column, the others show a clock that has not moved yet.
    std::size_t free_rows = 0;
    OutputLine row = line;
    for (row.instance = 1; line.instances <= k_most_single_rows && row.instance <= line.instances; ++row.instance) {
        const auto known = reference.varying.find(field_key(source, row, position));
        free_rows += known != reference.varying.end() && !known->second ? 1 : 0;
    }
    return 2 * free_rows > line.instances && !support::parse_real(support::trim(line.text)) ? std::nullopt
                                                                                            : std::optional(0.0);
}

std::string regex_for(const OutputLine& line, std::size_t position)
{
    if (position > k_most_fields_spelt) {
        return "";
    }
    const std::vector<Field> fields = fields_of(line.text);
    std::string regex = R"(^\h*)";
    for (std::size_t index = 0; index < std::min(position, fields.size()); ++index) {
        const Field& field = fields[index];
        const bool is_plain = field.is_word() || !support::contains(R"(\^$.|?*+()[]{})", field.text);
        regex += field.has_unit                     ? ".+?"
                 : field.value                      ? R"(\S+?)"
                 : field.text.front() == k_left_out ? ".*?"
                                                    : (is_plain ? "" : "\\") + std::string(field.text);
        const char* const end = field.text.data() + field.text.size();
        regex += index + 1 < fields.size() && fields[index + 1].text.data() != end ? R"(\h+)" : "";
    }
    if (position >= fields.size()) {
        return regex + R"(\h*$)";
    }
    return regex + (fields[position].has_unit ? R"(\K\S+(\h*[^\s\d]+)?)" : R"(\K[-+.\w]+)");
}

} // namespace lamarck::evaluator
