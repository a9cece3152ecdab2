#include "tools/flags/other_compilers.hpp"

#include "support/error.hpp"
#include "support/text.hpp"
#include "tools/project/compiler_wrappers.hpp"

#include <array>

#include <fmt/core.h>

namespace lamarck::tools::flags {
using namespace project;
namespace {

struct Drivers {
    Family family;
    std::array<std::string_view, 3> names; ///< In the order of Language.
};

constexpr std::array k_drivers{Drivers{Family::gcc, {"gcc", "g++", "gfortran"}},
                               Drivers{Family::clang, {"clang", "clang++", "flang"}},
                               Drivers{Family::icx, {"icx", "icpx", "ifx"}}};

Words installed_other_compilers(const Compiler& own)
{
    const Words installed =
        compilers_on(evaluator::get_variable(evaluator::current_environment(), "PATH").value_or(""));
    Words names;
    for (const Drivers& drivers : k_drivers) {
        const std::string_view name = drivers.names.at(static_cast<std::size_t>(own.language));
        if (drivers.family != own.family && support::is_among(name, installed)) {
            names.emplace_back(name);
        }
    }
    return names;
}

} // namespace

void add_other_compilers(ProgramSetup& setup, const Request& request, ScratchDir& scratch, search::Listener& listener,
                         const TryCompiler& try_compiler)
{
    const bool are_named = !request.compilers.empty();
    for (const std::string& name : are_named ? Words(request.compilers.begin() + 1, request.compilers.end())
                                             : installed_other_compilers(setup.compiler)) {
        std::optional<std::string> fault;
        try {
            Compiler other = identify(scratch, option_words("--compiler", name), setup.compiler.language);
            const bool are_plain = support::split_words(other.name() + " " + setup.compiler.name()) ==
                                   other.command + setup.compiler.command;
            fault = are_plain ? try_compiler(other) : "the path of one of the compilers has a space";
            if (!fault) {
                setup.other_compilers.push_back(std::move(other));
            }
        } catch (const support::InputError& error) {
            fault = error.what();
        }
        if (fault && are_named) {
            throw support::InputError(fmt::format("--compiler {} cannot be searched, since {}", name, *fault));
        }
        if (fault) {
            listener.on_note(fmt::format("{} is not searched, since {}.", name, fault->substr(0, fault->find('\n'))));
        }
    }
}

std::vector<std::pair<std::string, std::string>> variables_for(const Compiler& compiler)
{
    constexpr std::array k_variables{"CC", "CXX", "FC"};
    const auto own = static_cast<std::size_t>(compiler.language);
    std::vector<std::pair<std::string, std::string>> variables{{k_variables.at(own), compiler.name()}};
    // Projects in C++ often have files in C, and CMake asks for both compilers.
    for (const Drivers& drivers : k_drivers) {
        if (const std::size_t at = compiler.name().rfind(drivers.names.at(own));
            drivers.family == compiler.family && compiler.language != Language::fortran && at != std::string::npos) {
            variables.emplace_back(k_variables.at(1 - own), compiler.name().replace(at, drivers.names.at(own).size(),
                                                                                    drivers.names.at(1 - own)));
        }
    }
    // A Makefile's own assignments win over the environment, but not over these.
    std::string overrides = evaluator::get_variable(evaluator::current_environment(), "MAKEFLAGS").value_or("");
    for (const auto& [name, value] : variables) {
        overrides += fmt::format(" {}={}", name, support::replace_all(value, " ", "\\ "));
    }
    variables.emplace_back("MAKEFLAGS", support::trim(overrides));
    return variables;
}

std::optional<std::string> with_compiler(const std::string& line, const std::string& name,
                                         const std::string& replacement)
{
    const auto is_edge = [&](std::size_t at) {
        return at >= line.size() || support::contains(" \t\n'\"=;&|(", line.substr(at, 1));
    };
    std::string result;
    std::size_t done = 0;
    for (std::size_t at = line.find(name); at != std::string::npos; at = line.find(name, at + name.size())) {
        if (is_edge(at - 1) && is_edge(at + name.size())) {
            result += line.substr(done, at - done) + replacement;
            done = at + name.size();
        }
    }
    return done == 0 ? std::nullopt : std::optional(result + line.substr(done));
}

} // namespace lamarck::tools::flags
