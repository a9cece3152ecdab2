#pragma once

#include "tools/diagnose/readers/region.hpp"

#include <string_view>
#include <vector>

namespace lamarck::tools::diagnose {

/// The functions and loops of a C or C++ file, each before what it holds. The facts are estimates from the tokens
/// alone, with no types and no macros: enough for findings, but no basis for a rewrite. Throws InputError that names
/// the line if the text cannot be understood.
std::vector<Region> read_c_regions(std::string_view source, const std::string& file);

} // namespace lamarck::tools::diagnose
