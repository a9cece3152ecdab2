#include "evaluator/outputs/lines.hpp"

#include "support/digest.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

namespace lamarck::evaluator {

std::vector<OutputLine> lines_of_output(std::string_view text)
{
    std::vector<OutputLine> lines;
    std::unordered_map<std::uint64_t, std::size_t> counts;
    std::size_t number = 0;
    for (const std::string_view line : support::split_lines(text)) {
        ++number;
        if (const std::vector<Field> fields = fields_of(line); !fields.empty()) {
            const std::uint64_t shape = shape_of(fields);
            const bool is_bare =
                std::none_of(fields.begin(), fields.end(), [](const Field& one) { return one.is_word(); });
            lines.push_back({line, number, shape, is_bare ? ++counts[shape] : 0});
        }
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

std::string regex_for(const OutputLine& line, std::size_t position)
{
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
