#include "tests/cli/campaign/fixtures.hpp"

#include "evaluator/process/environment.hpp"
#include "evaluator/process/launch.hpp"
#include "support/text.hpp"
#include "tests/harness/variable.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

namespace lamarck::testing {

void write_counting_problem(const Scratch& scratch, const std::string& name, int size, const std::string& before)
{
    scratch.script(name + ".sh", fmt::format(R"sh(folder=$PWD
cd "$(dirname "$0")"
echo {} $1 >> calls
if test -e .ccache/hang && test $(wc -l < calls) -ge $(cat .ccache/hang); then echo $$ >> pids; exec sleep 1000; fi
{}
echo t=$((1 + $1 % 17)))sh",
                                             name, before));
    scratch.write(name + ".json", fmt::format(R"({{"deterministic": true, "parameters": {{"x": {{"range": [1, {}]}}}},
        "stages": [{{"name": "measure", "run": ["{{problem_dir}}/{}.sh", "{{x}}"], "exclusive": false,
                     "metrics": {{"time": {{"regex": "t=(.+)$"}}}}}}]}})",
                                              size, name));
}

std::unique_ptr<Program> start_until_call(const Scratch& scratch, const std::string& arguments, int call)
{
    scratch.write(".ccache/hang", std::to_string(call));
    scratch.write("pids", "");
    auto program = std::make_unique<Program>(scratch, support::split_words(arguments));
    if (!eventually([&] { return !lines_of(scratch, "pids").empty(); })) {
        throw std::runtime_error(arguments + " did not come to that call:\n" + program->wait().err);
    }
    std::filesystem::remove(scratch / ".ccache/hang");
    return program;
}

std::string trials_by_search(const Scratch& scratch, const std::string& options)
{
    const support::Json status = succeed(scratch, "status --json " + options).json();
    Words parts;
    for (const support::Json& search : *status.find("searches")->as<support::Json::Array>()) {
        parts.push_back(at(search, "problem") + " " + at(search, "trials"));
    }
    return support::join(parts, ", ");
}

std::string run_script(const Scratch& scratch, const std::string& body, Words wrapper)
{
    // Commands outside the script must have the same PATH, or their results would be kept apart.
    static const Variable k_path("PATH", std::filesystem::path(LAMARCK_PROGRAM).parent_path().native() + ":" +
                                             std::getenv("PATH"));
    const auto script = scratch.script("script.sh", "exec > script.out 2>&1\n" + body);
    scratch.write("script.out", "");
    wrapper.insert(wrapper.begin(), "env");
    wrapper.push_back(script);
    const pid_t shell =
        evaluator::launch({"/usr/bin/env", std::move(wrapper), evaluator::current_environment(), scratch.path()}).pid;
    ::waitpid(shell, nullptr, 0);
    return scratch.read("script.out");
}

} // namespace lamarck::testing
