#include "tests/fuzz/target.hpp"
#include "tools/fortran/sources.hpp"

namespace lamarck::fuzz {
namespace {

/// A Fortran file, with all the rewrites that it allows.
const Target k_fortran("fortran", [](const std::string& input) {
    using tools::fortran::Sources;
    const Sources sources(std::vector<tools::fortran::SourceText>{{"input.f90", input}});
    std::vector<std::string> names;
    for (const auto& rewrite : sources.rewrites()) {
        require(!rewrite.places.empty(), "a rewrite has a place");
        if (!rewrite.refusal) {
            names.push_back(rewrite.name);
        }
    }
    require(Sources(sources.rewritten(names)).unreadable().empty(), "a rewritten file can be read");
});

} // namespace
} // namespace lamarck::fuzz
