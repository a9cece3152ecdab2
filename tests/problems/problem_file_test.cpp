#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include "problems/file/problem_file.hpp"
#include "support/text.hpp"

using namespace lamarck;
using namespace lamarck::problems;
using testing::has;
using testing::problem_from;
using testing::Scratch;

namespace {

using Words = std::vector<std::string>;
using Cases = std::vector<std::pair<std::string, std::string>>;

std::string problem_with(const std::string& members)
{
    return R"({"parameters": {"n": [1, 2]}, )" + members + "}";
}

Procedure procedure_with(const std::string& members)
{
    return read_procedure(problem_from(problem_with(members)));
}

Words arguments(std::string_view text, const Assignment& values)
{
    return Template::strict(text, {"a", "b", "off"}).render_arguments(values);
}

} // namespace

TEST_CASE("only parameters are required")
{
    const Problem problem = problem_from(R"({"parameters": {"n": [1, 2]}})");
    CHECK(problem.name == "problem");
    CHECK(problem.family == "problem");
    CHECK(problem.goal.objective.formula.text() == "time");
    CHECK(problem.goal.objective.direction == Direction::minimize);
    CHECK_FALSE(problem.baseline);
    CHECK_FALSE(problem.is_deterministic);
    CHECK(read_procedure(problem).stages.empty());
    CHECK(problem_from(problem_with(R"("table": "t.csv")")).is_deterministic);
}

TEST_CASE("a problem saved by a Windows editor reads like a clean one, with the same line numbers")
{
    const std::string clean = "// Größe\n{\"parameters\": {\"größe\": [\"ä\"]},\n\"constraints\": \"größe == 'ä'\"}\n";
    std::string wide = "\xFF\xFE";
    const std::string ansi = support::replace_all(support::replace_all(clean, "öß", "\xF6\xDF"), "ä", "\xE4");
    for (const char c : support::replace_all(ansi, "\n", "\r\n")) {
        wide += {c, '\0'};
    }
    for (const std::string& bytes : {"\xEF\xBB\xBF" + support::replace_all(clean, "\n", "\r\n"), wide}) {
        const Problem problem = problem_from(bytes);
        CHECK(problem.definition.document.dump() == problem_from(clean).definition.document.dump());
        CHECK_THAT(problem.space.constraints().at(0).place(), has("problem.json:3: constraints"));
    }
}

TEST_CASE("an unknown key or name gets a suggestion at every level")
{
    const Cases cases{
        {R"("constraint": [])", "constraint: unknown key 'constraint'; did you mean 'constraints'?"},
        {R"("Baseline": {})", "did you mean 'baseline'?"},
        {R"("objective": {"minimze": "time"})", "did you mean 'minimize'?"},
        {R"("baseline": {"N": 1})", "baseline.N: 'N' is no parameter; did you mean 'n'?"},
        {R"("fixed": {"size": 1}, "constraints": "n < sise")", "unknown name 'sise'; did you mean 'size'?"},
        {R"("stages": [{"run": ["a"], "timout": 1}])",
         "stages[0].timout: unknown key 'timout'; did you mean 'timeout'?"},
        {R"("stages": [{"run": ["{problemdir}/a"]}])",
         "stages[0].run[0]: unknown placeholder '{problemdir}'; did you mean 'problem_dir'?"},
        {R"("stages": [{"run": ["a"], "metrics": {"t": {"regexp": "x"}}}])", "did you mean 'regex'?"},
        {R"("stages": [{"run": ["a"], "metrics": {"t": {"csv": "x", "colum": 1}}}])", "did you mean 'column'?"},
        {R"("stages": [{"run": ["a"], "files": {"f": {"templat": "x"}}}])", "did you mean 'template'?"},
        {R"("stages": [{"run": ["a"]}], "check": "tmie < 1")", "no stage measures 'tmie'"}};
    for (const auto& [members, complaint] : cases) {
        CHECK_THROWS_WITH(procedure_with(members), has("problem.json:1: ") && has(complaint));
    }
}

TEST_CASE("a malformed problem is refused with a remedy")
{
    CHECK_THROWS_WITH(problem_from(""), has("problem.json:1: not valid JSON"));
    CHECK_THROWS_WITH(problem_from("[]"), has("expected an object"));
    CHECK_THROWS_WITH(problem_from("{}"), has("\"parameters\" is missing"));
    CHECK_THROWS_WITH(problem_from(R"({"parameters": {}})"), has("at least one parameter"));
    const Cases cases{{R"("name": " ")", "a name that is not empty"},
                      {R"("fixed": {"n": 1})", "'n' is defined twice"},
                      {R"("fixed": {"a{b}": 1})", "cannot be a name"},
                      {R"("fixed": {"work_dir": 1})", "'work_dir' is reserved"},
                      {R"("fixed": {"time": 10})", "'time' is reserved"},
                      {R"("derived": {"status": 1})", "'status' is reserved"},
                      {R"("baseline": {"n": 3})", "baseline: 'n' cannot be 3; use one of its values (1, 2)"},
                      {R"("baseline": {"n": 1}, "constraints": "n > 1")", "n=1 violates the constraint 'n > 1'"},
                      {R"("objective": "time")", R"(either {"minimize": "time"} or)"},
                      {R"("objective": {"minimize": ["a", "b"], "maximize": "c"})", "a list of two"},
                      {R"("objective": [])", R"(either {"minimize": "time"} or)"},
                      {R"("cutoff": 3)", "true, false, or an object"},
                      {R"("cutoff": {"factor": 0.5})", "at least 1.1"},
                      {R"("output": "exact")", R"(give the problem a "baseline")"},
                      {R"("reduce": true)", R"(give the problem a "baseline")"},
                      {R"("confirm": {"rounds": 2})", "from 6 to 40"},
                      {R"("warmup": 1, "deterministic": true)", "runs each configuration once"},
                      {R"("deterministic": "true")", "without quotes"},
                      {R"("repetitions": 0)", "from 1 to 1000"},
                      {R"("repetitions": 2, "deterministic": true)", "runs each configuration once"},
                      {R"("stages": [], "table": "t.csv")", "only one of"}};
    for (const auto& [members, complaint] : cases) {
        CHECK_THROWS_WITH(procedure_with(members), has("problem.json:1: ") && has(complaint));
    }
}

TEST_CASE("a malformed stage is refused with a remedy")
{
    const Cases cases{{R"("name": "a")", "the stage runs nothing"},
                      {R"("run": "./a 1")", "a line for the shell goes under \"shell\""},
                      {R"("run": ["a"], "shell": "a")", "either \"run\" or \"shell\""},
                      {R"("run": ["-D{n*}"])", "an argument of its own"},
                      {R"("shell": "echo ${HOME}")", "literal braces are written {{ and }}"},
                      {R"("shell": "a", "name": "a/b")", "without a slash"},
                      {R"("shell": "a", "timeout": "1,5m")", "a duration like"},
                      {R"("shell": "a", "timeout": 0)", "a positive number"},
                      {R"("shell": "a", "memory": 512)", "with its unit"},
                      {R"("shell": "a", "env": {"A=": "1"})", "cannot name a variable"},
                      {R"("shell": "a", "env": {"A": "{n*}"})", "without the star"},
                      {R"("shell": "a", "inputs": "*.c")", "no file matches '*.c'"},
                      {R"("shell": "a", "files": {"a/../../b": ""})", "outside the evaluation's folder"},
                      {R"("shell": "a", "files": {"a/": ""})", "names no file"},
                      {R"("shell": "a", "files": {"a/..": ""})", "names no file"},
                      {R"("shell": "a", "files": {"a": {"template": "absent"}})", "absent: cannot be read"},
                      {R"("shell": "a", "metrics": {"n": "wall"})", "cannot name a metric"},
                      {R"("shell": "a", "metrics": {"t": {}})", R"(one of "regex", "json", "csv")"},
                      {R"("shell": "a", "metrics": {"t": {"regex": "("}})", "is not a regular expression"},
                      {R"("shell": "a", "metrics": {"t": {"regex": "\btime"}})", "as a backspace"},
                      {R"("shell": "a", "metrics": {"t": {"json": "f", "scale": 0}})", "other than zero"}};
    for (const auto& [members, complaint] : cases) {
        CHECK_THROWS_WITH(procedure_with(R"("stages": [{)" + members + "}]"),
                          has("problem.json:1: stages[0]") && has(complaint));
    }
}

TEST_CASE("stages get their defaults, and the last one is timed alone")
{
    const Procedure procedure = procedure_with(R"("stages": [
        {"run": ["cc", 2, true], "timeout": "2m", "memory": "1.5G", "output_limit": 4096, "produces": "a.out"},
        {"name": "measure", "shell": "./a.out", "metrics": {"rate": {"csv": "r.csv", "column": 2, "pick": "Mean"}}}])");
    const Stage& build = procedure.stages.at(0);
    const Stage& measure = procedure.stages.at(1);
    CHECK(build.name == "stage1");
    CHECK(build.run.at(2).render({}) == "true");
    CHECK(build.limits.seconds == 120);
    CHECK(build.limits.memory == 3U << 29U);
    CHECK(build.limits.output == 4096);
    CHECK_FALSE(build.is_exclusive);
    CHECK(measure.is_exclusive);
    CHECK(measure.limits.seconds == 3600);
    CHECK(measure.metrics.at(0).pick == MetricSource::Pick::mean);
    CHECK(measure.metrics.at(1).name == "time");
    CHECK(
        procedure_with(R"("stages": [{"shell": "a", "metrics": {"time": {"regex": "x"}}}])").stages[0].metrics.size() ==
        1);
}

TEST_CASE("a problem file is refused past its limits")
{
    CHECK_THROWS_WITH(problem_from(std::string(k_max_problem_bytes + 1, ' ')), has("larger than the limit of 4 MiB"));
    const std::string stages = support::join(Words(101, R"({"shell": "a"})"), ",");
    CHECK_THROWS_WITH(procedure_with(R"("stages": [)" + stages + "]"), has("limit of 100 stages"));
    Words chain{R"("p0": [0, 1])"};
    while (chain.size() < k_max_options) {
        chain.push_back("\"p" + std::to_string(chain.size()) + R"(": {"values": [0, 1], "when": "p)" +
                        std::to_string(chain.size() - 1) + "\"}");
    }
    const std::string largest = R"({"parameters": {)" + support::join(chain, ",");
    CHECK(problem_from(largest + "}}").space.groups().size() == 1);
    CHECK_THROWS_WITH(problem_from(largest + R"(, "more": [1]}})"), has("limit of 2000 entries"));
}

TEST_CASE("a template puts each value in once, as text")
{
    const Assignment values({{"a", Value(" {b}  $(x); 'y' ")}, {"b", Value(true)}});
    CHECK(arguments("-a={a}", values) == Words{"-a= {b}  $(x); 'y' "});
    CHECK(arguments("{a*}", values) == Words{"{b}", "$(x);", "'y'"});
    CHECK(arguments("{{{b}}}{{b}}", values) == Words{"{true}{b}"});
    CHECK(arguments("", values) == Words{""});
    CHECK(arguments("{b}{off}", values).empty());
    CHECK(arguments("{a*}", Assignment({{"a", Value("")}})).empty());
    CHECK(arguments("{a} {b}", Assignment({{"a", Value(2.0)}, {"b", Value(1e-7)}})) == Words{"2.0 1e-07"});
    for (const char* text : {"{a", "a}", "{a{b}}", "{a}}"}) {
        CHECK_THROWS_WITH(arguments(text, values), has("without its partner"));
    }
}

TEST_CASE("in a file only the names of options are placeholders")
{
    const Scratch scratch;
    scratch.write("k.in", "int a[] = {{n}}; {x} {n*}\r\nf() { return {n}; }");
    const Procedure procedure = read_procedure(
        scratch.problem(problem_with(R"("stages": [{"shell": "a", "files": {"k.c": {"template": "k.in"}}}])")));
    const FileTemplate& file = procedure.stages.at(0).files.at(0);
    const Assignment values({{"n", Value(2)}});
    CHECK(file.source == scratch / "k.in");
    REQUIRE(file.lines.size() == 2);
    CHECK(file.lines[0].render(values) == "int a[] = {2}; {x} {n*}\r\n");
    CHECK(file.lines[1].render(values) == "f() { return 2; }");
    CHECK_FALSE(file.lines[1].render({}));
}
