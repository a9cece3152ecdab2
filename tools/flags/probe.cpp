#include "tools/flags/probe.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::tools::flags {
using namespace project;
namespace fs = std::filesystem;
namespace {

// With a loop, since some flags are refused only when their pass has work.
constexpr std::string_view k_c_source = "static double a[512];\n"
                                        "int main(int argc, char** argv)\n"
                                        "{\n"
                                        "    int i;\n"
                                        "    for (i = 0; i < argc; i++) { a[i] += 1; }\n"
                                        "    return a[0] > 1 && argv[0];\n"
                                        "}\n";
constexpr std::string_view k_fortran_source = "program probe\n"
                                              "  real :: a(512)\n"
                                              "  call random_number(a)\n"
                                              "  print *, sum(a)\n"
                                              "end program\n";

class Prober {
public:
    Prober(ScratchDir& scratch, const Compiler& compiler, const Words& baseline)
        : m_scratch(scratch), m_folder(scratch.fresh("probe"))
    {
        const bool is_fortran = compiler.language == Language::fortran;
        const std::string source = is_fortran                           ? "probe.f90"
                                   : compiler.language == Language::cpp ? "probe.cpp"
                                                                        : "probe.c";
        support::write_file(m_folder / source, is_fortran ? k_fortran_source : k_c_source);
        // The flags come last, so that one that is misread as `-o FILE` leaves no program.
        m_command = compiler.command + Words{source, "-o", "probe"} + baseline;
        const evaluator::ProcessResult result = m_scratch.run(m_command, m_folder);
        require_success(result, fmt::format("`{}`", support::shell_join(m_command)),
                        "correct --baseline-flags or --compiler");
        m_usual = result.out + result.err;
    }

    /// Those of the values that the compiler does not take.
    Words rejected(const Words& values)
    {
        const auto diagnostics = values.empty() ? std::nullopt : diagnostics_for(values);
        if (!diagnostics || values.size() == 1) {
            return diagnostics ? values : Words();
        }
        // Compilers mostly name the flag that they reject, which saves a bisection.
        Words named;
        Words others;
        for (const std::string& value : values) {
            (is_named(value, *diagnostics) ? named : others).push_back(value);
        }
        if (named.empty() || others.empty()) {
            const auto middle = values.begin() + std::ssize(values) / 2;
            named.assign(values.begin(), middle);
            others.assign(middle, values.end());
        }
        return rejected(named) + rejected(others);
    }

private:
    static bool is_named(const std::string& value, const std::string& diagnostics)
    {
        const Words flags = support::split_words(value);
        return std::any_of(flags.begin(), flags.end(), [&](const std::string& flag) {
            return flag != "-mllvm" && support::contains(diagnostics, flag.substr(0, flag.rfind('=')));
        });
    }

    std::optional<std::string> diagnostics_for(const Words& values)
    {
        fs::remove(m_folder / "probe");
        const auto result = m_scratch.run(m_command + support::split_words(support::join(values, " ")), m_folder);
        const std::string said = result.out + result.err;
        const bool is_fine = result.succeeded() && (said.empty() || said == m_usual) && fs::exists(m_folder / "probe");
        return is_fine ? std::nullopt : std::optional(said);
    }

    ScratchDir& m_scratch;
    fs::path m_folder;
    Words m_command;
    std::string m_usual;
};

/// The value at this position of each group that has one.
Words values_at(const std::vector<FlagGroup>& groups, std::size_t position)
{
    Words values;
    for (const FlagGroup& group : groups) {
        if (position < group.values.size()) {
            values.push_back(group.values[position]);
        }
    }
    return values;
}

} // namespace

ProbeResult probe(ScratchDir& scratch, const Compiler& compiler, const Words& baseline, std::vector<FlagGroup> groups)
{
    Prober prober(scratch, compiler, baseline);
    ProbeResult result;
    for (std::size_t position = 0; !values_at(groups, position).empty(); ++position) {
        result.rejected = result.rejected + prober.rejected(values_at(groups, position));
    }
    for (FlagGroup& group : groups) {
        std::erase_if(group.values,
                      [&](const std::string& value) { return support::is_among(value, result.rejected); });
        if (!group.values.empty()) {
            result.groups.push_back(std::move(group));
        }
    }
    return result;
}

} // namespace lamarck::tools::flags
