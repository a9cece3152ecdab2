#pragma once

#include <string>
#include <string_view>

namespace lamarck::problems {

/// `"omega": [0,5, 1,25]` is valid JSON for four integers, but probably means 0.5 and 1.25. Throws InputError for any
/// list that is unsorted and spaced like that.
void refuse_decimal_commas(std::string_view json, const std::string& source);

/// The same test for the text between a list's brackets.
bool looks_like_decimals(std::string_view list);

} // namespace lamarck::problems
