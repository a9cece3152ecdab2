#include "tests/cli/diagnose/fixtures.hpp"

#include "evaluator/process/environment.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::testing {

void write_program(const Scratch& scratch, const std::string& program, ProgramForm form, const std::string& compiler,
                   const std::string& launcher)
{
    const std::string source = support::read_file(source_folder() / "tests/cli/diagnose/programs" / program, 1U << 20U);
    std::string text;
    for (const std::string_view line : support::split_lines(source)) {
        const std::size_t mark = form == ProgramForm::sound ? line.find(" sound: ") : std::string_view::npos;
        text += fmt::format("{}\n", mark == std::string_view::npos ? line : line.substr(mark + 8));
    }
    scratch.write(program, text);
    scratch.write("problem.json",
                  fmt::format(R"({{"parameters": {{"opt": [2, 3]}}, "baseline": {{"opt": 2}}, "stages": [
        {{"run": ["{}", "-O{{opt}}", "-fopenmp", "{{problem_dir}}/{}", "-o", "app"], "produces": "app"}},
        {{"shell": "{} ./app"}}]}})",
                              compiler, program, launcher));
}

support::Json diagnose(const Scratch& scratch, const std::string& options)
{
    return succeed(scratch, "diagnose problem.json --json " + options).json();
}

std::vector<support::Json> findings_of(const support::Json& diagnosis, const std::string& rule)
{
    std::vector<support::Json> findings = *diagnosis.find("findings")->as<support::Json::Array>();
    std::erase_if(findings,
                  [&](const support::Json& finding) { return *finding.find("rule")->as<std::string>() != rule; });
    return findings;
}

std::string marked_line(const Scratch& scratch, const std::string& file)
{
    const Words lines = lines_of(scratch, file);
    const auto marked = std::find_if(lines.begin(), lines.end(), [](const std::string& line) {
        return line.ends_with("/* here */") || line.ends_with("! here");
    });
    return std::to_string(marked - lines.begin() + 1);
}

std::string path_with_forbidden_perf(const Scratch& tools)
{
    tools.script("perf", "echo 'Access to performance monitoring is limited.' >&2; exit 255");
    return tools.path().native() + ":" + evaluator::get_variable(evaluator::current_environment(), "PATH").value_or("");
}

std::map<std::filesystem::path, std::string> contents_below(const std::filesystem::path& folder)
{
    std::map<std::filesystem::path, std::string> files;
    for (const std::filesystem::path& file : support::glob_files(folder)) {
        files[file] = support::read_file(file, 1U << 25U);
    }
    return files;
}

} // namespace lamarck::testing
