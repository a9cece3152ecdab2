#include "support/text.hpp"
#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/variable.hpp"

using namespace lamarck;
using namespace lamarck::testing;

namespace {

enum class Saved { plain, marked, crlf, utf16, utf16_big, windows, padded };

/// `text` may hold ASCII and é.
std::string saved_as(Saved form, const std::string& text)
{
    std::string narrow = support::replace_all(support::replace_all(text, "é", "\xE9"), "\n", "\r\n");
    std::string wide = form == Saved::utf16 ? "\xFF\xFE" : "\xFE\xFF";
    for (const char c : narrow) {
        wide += form == Saved::utf16 ? std::string{c, '\0'} : std::string{'\0', c};
    }
    switch (form) {
    case Saved::plain:
        return text;
    case Saved::marked:
        return "\xEF\xBB\xBF" + text;
    case Saved::crlf:
        return support::replace_all(text, "\n", "\r\n");
    case Saved::windows:
        return narrow;
    case Saved::padded:
        return "\n\n" + support::replace_all(text, "\n", " \t\n\n");
    default:
        return wide;
    }
}

constexpr const char* k_problem = R"json({"deterministic": true,
"parameters": {"mode": {"values": ["café", "tea"]}, "tile": {"values": [2, 4]}},
"stages": [{"run": ["cat", "{problem_dir}/output"], "env": {"A": "{mode}{tile}"},
            "metrics": {"time": {"regex": "^durée: (\\S+)"}}}]}
)json";

} // namespace

TEST_CASE("a problem, fixed values and relevance read the same however they were saved")
{
    const Saved form =
        GENERATE(Saved::plain, Saved::marked, Saved::crlf, Saved::utf16, Saved::utf16_big, Saved::padded);
    const Scratch scratch;
    scratch.write("p.json", saved_as(form, k_problem));
    scratch.write("fixed.knowledge", saved_as(form, "mode = \"café\"\ntile = 4.0\n"));
    scratch.write("output", "stray \xFF\ndurée: 1,5\nend\n");
    succeed(scratch, "tune p.json --fix fixed.knowledge");
    const support::Json best = succeed(scratch, "best --json").json();
    CHECK(at(best, "config") == R"({"mode":"café","tile":4})");
    CHECK(at(best, "metrics.time") == "1.5");

    scratch.write("a.relevance", saved_as(form, "Title\n#Relevance\n9.0: mode: \"café\"\n3: flag: TRUE\n"));
    CHECK(succeed(scratch, "analyze a.relevance --format relevance").out ==
          "#relevance\n9: mode: \"café\"\n3: flag: true\n");
}

TEST_CASE("a relevance file that went through a spreadsheet reads the same")
{
    const std::string gap = GENERATE("\t", ";");
    const Scratch scratch;
    scratch.write("a", support::replace_all("#relevance||\n9|tile|4\n||\n5|mode|\"a:b\"\n", "|", gap));
    CHECK(succeed(scratch, "analyze a --format relevance").out == "#relevance\n9: tile: 4\n5: mode: \"a:b\"\n");
}

TEST_CASE("a file in another encoding is refused with its line and the remedy")
{
    const Scratch scratch;
    scratch.write("p.json", saved_as(Saved::windows, k_problem));
    const ProgramResult ended = run(scratch, "check p.json");
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has("p.json:2:") && has("iconv"));
}

TEST_CASE("valid JSON means what it says")
{
    const Scratch scratch;
    scratch.write("p.json", R"({"parameters": {"a": [0,5, 1,25]}})");
    CHECK_THAT(succeed(scratch, "check p.json").out, has("0, 1, 5, 25"));
}

TEST_CASE("paths with spaces and accents work in any locale")
{
    const std::string name = GENERATE("mes données", "de\u0301compose\u0301 1", "latin \xE9");
    const Variable locale("LC_ALL", GENERATE("C", "C.UTF-8", "xx_XX.ISO-8859-1"));
    const Scratch scratch;
    scratch.write(name + "/output", "durée: 2\n");
    const std::string problem = scratch.write(name + "/" + name + ".json", k_problem);
    const std::string database = scratch / name / (name + ".db");
    for (const Words& words : {Words{"tune", problem, "--budget", "2", "--work-dir", name + "/work here"},
                               Words{"resume", "--budget", "4"}, Words{"report", "--output", name + ".html"}}) {
        Words line = words;
        line.insert(line.end(), {"--db", database});
        const ProgramResult ended = Program(scratch, line).wait();
        INFO(ended.err);
        CHECK(ended.status == 0);
    }
    CHECK(at(Program(scratch, {"best", "--db", database, "--json"}).wait().json(), "statuses") == R"({"ok":4})");
}
