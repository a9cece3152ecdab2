#include "support/formats/missing.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <initializer_list>

namespace lamarck::support {
namespace {

bool spells_one_of(std::string_view cell, std::initializer_list<std::string_view> words)
{
    // Nearly all cells are numbers, which need no copy.
    return !cell.empty() && !is_digit(cell.front()) &&
           std::find(words.begin(), words.end(), to_lower(cell)) != words.end();
}

} // namespace

bool is_gap_word(std::string_view cell)
{
    return spells_one_of(cell, {"na", "n/a", "#n/a", "nan", "null"});
}

bool means_missing(std::string_view cell)
{
    return cell.empty() || is_gap_word(cell) || spells_one_of(cell, {"-", "none", "<not supported>", "<not counted>"});
}

} // namespace lamarck::support
