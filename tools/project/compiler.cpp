#include "tools/project/compiler.hpp"

#include "support/error.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::tools::project {
namespace fs = std::filesystem;
using support::contains;
namespace {

std::optional<Family> family_of(std::string_view version)
{
    if (contains(version, "(ICC)") || contains(version, "(IFORT)")) {
        return Family::icc;
    }
    if (contains(version, "Intel(R)") || contains(version, "(IFX)")) {
        return Family::icx;
    }
    if (contains(version, "clang version") || contains(version, "flang")) {
        return Family::clang;
    }
    return contains(version, "Free Software Foundation") ? std::optional(Family::gcc) : std::nullopt;
}

std::string macros_of(ScratchDir& scratch, const Words& command)
{
    return scratch.run(command + Words{"-dM", "-E", "-x", "c", "/dev/null"}, scratch.fresh("probe")).out;
}

} // namespace

std::string Compiler::name() const
{
    return support::join(command, " ");
}

std::optional<Language> language_of(const fs::path& source)
{
    const std::string ending = source.extension();
    if (ending == ".c") {
        return Language::c;
    }
    if (support::is_among(ending, {".cpp", ".cc", ".cxx", ".c++", ".C"})) {
        return Language::cpp;
    }
    const bool is_fortran =
        support::is_among(support::to_lower(ending), {".f", ".for", ".f90", ".f95", ".f03", ".f08"});
    return is_fortran ? std::optional(Language::fortran) : std::nullopt;
}

bool is_compiler_name(const std::string& name)
{
    static const support::Pattern k_name(
        R"(\A(?:\w+-)*(?:mpi)?(?:cc|c\+\+|cxx|gcc|g\+\+|gfortran|f77|f90|f95|fort|ftn|)"
        R"(clang|clang\+\+|flang|flang-new|icc|icpc|icx|icpx|ifx|ifort)(?:-\d+)?\z)");
    return !k_name.matches(name).empty();
}

Words default_compiler(Language language)
{
    const auto named = [](std::string_view variable, const char* fallback) {
        const Words words =
            option_words(variable, evaluator::get_variable(evaluator::current_environment(), variable).value_or(""));
        return words.empty() ? Words{fallback} : words;
    };
    return language == Language::c     ? named("CC", "cc")
           : language == Language::cpp ? named("CXX", "c++")
                                       : named("FC", "gfortran");
}

Compiler identify(ScratchDir& scratch, Words command, Language language)
{
    if (contains(command.at(0), "/")) {
        command[0] = fs::absolute(command[0]).lexically_normal();
    }
    const evaluator::ProcessResult result = scratch.run(command + Words{"--version"}, scratch.fresh("probe"));
    require_success(result, fmt::format("`{} --version`", support::shell_join(command)),
                    "install that compiler, or name another with --compiler");
    const std::string version(support::trim(result.out.substr(0, result.out.find('\n'))));
    const auto family = family_of(result.out);
    if (!family) {
        throw support::InputError(
            fmt::format("{} is {}, but flags are known only for GCC, Clang and Intel's compilers; "
                        "name one with --compiler, or list your flags in a problem file",
                        support::shell_join(command), support::in_quotes(version)));
    }
    return {std::move(command), *family, language, version};
}

std::string version_macro(ScratchDir& scratch, const Compiler& compiler)
{
    static const support::Pattern k_version(R"re(^#define __VERSION__ "(.+)"$)re");
    const std::string macros = macros_of(scratch, compiler.command);
    const auto found = k_version.find_all(macros);
    return found.empty() ? "" : std::string(found.front());
}

bool has_fused_math(ScratchDir& scratch, const Compiler& compiler, const Words& flags)
{
    const std::string macros = macros_of(scratch, compiler.command + flags);
    return contains(macros, "__FP_FAST_FMA ") || contains(macros, "__FMA__ ") || contains(macros, "__ARM_FEATURE_FMA ");
}

} // namespace lamarck::tools::project
