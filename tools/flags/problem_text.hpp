#pragma once

#include "tools/flags/space.hpp"

namespace lamarck::tools::flags {

/// The first line of a generated problem file.
constexpr std::string_view k_heading =
    "// Written by `lamarck flags`. To change it, edit a copy and give that to `lamarck tune`.\n";

std::string problem_text(const std::string& name, const Request& request, const ProgramSetup& setup,
                         const SearchSpace& space);

} // namespace lamarck::tools::flags
