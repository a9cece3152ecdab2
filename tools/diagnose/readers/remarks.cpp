#include "tools/diagnose/readers/remarks.hpp"

#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <optional>

namespace lamarck::tools::diagnose {
using support::contains;
namespace {

/// The number that follows `words`; 1 if there is none.
std::size_t number_after(std::string_view text, std::string_view words)
{
    const std::size_t at = text.find(words);
    const std::string_view rest = at == std::string_view::npos ? "" : text.substr(at + words.size());
    const auto number = support::parse_integer(rest.substr(0, rest.find_first_not_of("0123456789")));
    return std::max<std::int64_t>(number.value_or(1), 1);
}

std::optional<Remark> remark_from(std::string_view text)
{
    using enum Remark::Kind;
    const auto remark = [&](Remark::Kind kind, std::size_t factor = 1) {
        return Remark{"", 0, kind, factor, std::string(support::trim(text.substr(0, text.find(" [-Rpass"))))};
    };
    if (text.starts_with("loop vectorized") || text.starts_with("vectorized loop")) {
        return remark(vectorized, number_after(text, "interleaved count: "));
    }
    if (contains(text, "completely unrolled")) {
        return remark(fully_unrolled);
    }
    if (text.starts_with("loop unrolled ")) {
        // GCC counts the added copies.
        return remark(unrolled, number_after(text, "loop unrolled ") + 1);
    }
    if (text.starts_with("unrolled loop") || text.starts_with("interleaved loop")) {
        return remark(unrolled, number_after(text, "factor of ") * number_after(text, "interleaved count: "));
    }
    // GCC reports why its last attempt failed, with the narrowest vectors, and this reason then only misleads.
    if (contains(text, "no vectype for stmt")) {
        return std::nullopt;
    }
    if (contains(text, "not vectorized") || contains(text, "couldn't vectorize loop") ||
        contains(text, "vectorization is not beneficial")) {
        return remark(not_vectorized);
    }
    return std::nullopt;
}

/// Takes the last `:NUMBER` off a place.
std::optional<std::int64_t> take_last_number(std::string_view& place)
{
    const std::size_t colon = place.rfind(':');
    const auto number =
        colon == std::string_view::npos ? std::nullopt : support::parse_integer(place.substr(colon + 1));
    place = number ? place.substr(0, colon) : place;
    return number;
}

} // namespace

std::vector<Remark> read_remarks(std::string_view report)
{
    std::vector<Remark> remarks;
    for (const std::string_view line : support::split_lines(report)) {
        for (const std::string_view label : {": optimized: ", ": missed: ", ": remark: "}) {
            const std::size_t at = line.find(label);
            auto remark = at == std::string_view::npos ? std::nullopt
                                                       : remark_from(support::trim(line.substr(at + label.size())));
            std::string_view place = line.substr(0, at);
            if (const auto column = remark ? take_last_number(place) : std::nullopt) {
                remark->line = std::max<std::int64_t>(take_last_number(place).value_or(*column), 0);
                remark->file = place;
                remarks.push_back(std::move(*remark));
            }
        }
    }
    return remarks;
}

} // namespace lamarck::tools::diagnose
