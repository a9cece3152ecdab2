#include "tests/cli/inputs/shell.hpp"

#include "support/text.hpp"

#include <cstdlib>
#include <stdexcept>

namespace lamarck::testing {

std::string shell(const Scratch& scratch, const std::string& script)
{
    // Its own files lie elsewhere, since a stage may list the scratch folder.
    const Scratch aside;
    const std::string file = aside.write("script", "set -e; PROGRAM=" + support::shell_quote(LAMARCK_PROGRAM) +
                                                       "\ncd " + support::shell_quote(scratch.path().native()) +
                                                       "\nlamarck() { \"$PROGRAM\" \"$@\"; }\n" + script);
    const std::string quoted = support::shell_quote(file);
    if (std::system(("sh " + quoted + " < /dev/null > " + quoted + ".out 2> " + quoted + ".err").c_str()) != 0) {
        throw std::runtime_error(script + "\nfails:\n" + aside.read("script.out") + aside.read("script.err"));
    }
    return std::string(support::trim(aside.read("script.out")));
}

void write_timed_problem(const Scratch& scratch, const std::string& build, const std::string& run,
                         const std::string& more)
{
    scratch.write("p.json", R"({"parameters": {"n": [1, 2, 3]}, )" + more + R"(, "stages": [)" + build +
                                (build.empty() ? "{" : ", {") + run +
                                R"(, "metrics": {"time": {"regex": "t=(.+)$"}}}]})");
}

std::string times(const Scratch& scratch, const std::string& options)
{
    std::map<std::string, std::string> by_value;
    const std::string table = shell(scratch, "lamarck export " + options);
    const auto lines = support::split_lines(table);
    for (const std::string_view line : std::span(lines).subspan(1)) {
        Words cells = support::split_words(support::replace_all(line, ",", " "));
        // The mark of a trial outside the space.
        std::erase(cells, "yes");
        by_value[cells.at(0)] = cells.at(1) == "ok" ? support::replace_all(cells.back(), ".0", "") : cells.at(1);
    }
    Words all;
    for (const auto& [value, time] : by_value) {
        all.push_back(time);
    }
    return support::join(all, " ");
}

} // namespace lamarck::testing
