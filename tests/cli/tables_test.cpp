#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;
using namespace lamarck::testing;

namespace {

const char* const k_table_problem = R"j({"table": "t.csv", "parameters": {"n": [1, 2], "flag": ["=cmd()", "-O2, \"x\""],
                                   "on": {"values": [false, true], "when": "n == 2"}}})j";

const char* const k_table = "n,flag,on,status,time,power\n"
                            "1,=cmd(),,ok,2.5,10\n"
                            "1,\"-O2, \"\"x\"\"\",,build_failed,,\n"
                            "2,=cmd(),false,ok,0.30000000000000004,11\n"
                            "2,=cmd(),true,timeout,60,\n";

} // namespace

TEST_CASE("an imported table is exported safely, imports again unchanged, and is never doubled")
{
    const Scratch scratch;
    scratch.write("p.json", k_table_problem);
    scratch.write("t.csv", k_table);
    CHECK(at(succeed(scratch, "import t.csv --problem p.json --json").json(), "trials") == "4");
    CHECK_THAT(succeed(scratch, "import t.csv").out, has("nothing was added"));
    const support::Json best = succeed(scratch, "best --json").json();
    CHECK(at(best, "config") == R"j({"n":2,"flag":"=cmd()","on":false})j");
    CHECK(at(best, "platform") == "unknown");

    succeed(scratch, "export --output out.csv");
    CHECK_THAT(scratch.read("out.csv"), !has(",=") && has("0.30000000000000004"));
    succeed(scratch, "import out.csv --problem p.json --db second.db");
    CHECK(succeed(scratch, "export --db second.db").out == scratch.read("out.csv"));
    CHECK(run(scratch, "export --output lamarck.db").status == 2);
}

TEST_CASE("a table with a bad row names it and changes nothing")
{
    const Scratch scratch;
    scratch.write("p.json", k_table_problem);
    scratch.write("t.csv", k_table);
    succeed(scratch, "import t.csv --problem p.json");
    scratch.write("bad.csv", "n,flag,on,time\n2,=cmd(),false,1\n3,=cmd(),,1\n");
    const ProgramResult ended = run(scratch, "import bad.csv --problem p.json");
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has("bad.csv:3") && has("'3'"));
    scratch.write("empty.csv", "n,flag,on,time\n");
    CHECK_THAT(run(scratch, "import empty.csv").err, has("no rows"));
    scratch.write("renamed.csv", "n,flag,on,Verdict,time\n2,=cmd(),false,wrong_output,0.001\n");
    CHECK_THAT(run(scratch, "import renamed.csv").err, has("'Verdict'") && has("status"));
    CHECK(exported(scratch).size() == 4);
}

TEST_CASE("rows of one configuration become samples of one trial")
{
    const Scratch scratch;
    scratch.write("p.json", k_table_problem);
    scratch.write("t.csv", "n;flag;on;time\r\n1;=cmd();;1,5\r\n1;=cmd();;9,5\r\n1;=cmd();;2,5\r\n");
    succeed(scratch, "import t.csv --problem p.json");
    const support::Json best = succeed(scratch, "best --json").json();
    CHECK(at(best, "sample_count") == "3");
    CHECK(at(best, "metrics.time") == "2.5");

    scratch.write("t.csv", scratch.read("t.csv") + "1;=cmd();;9,5\r\n1;=cmd();;8,5\r\n");
    CHECK(at(succeed(scratch, "import t.csv --json").json(), "known_rows") == "3");
    CHECK(exported(scratch).size() == 1);
    CHECK(at(succeed(scratch, "best --json").json(), "metrics.time") == "8.5");
}

TEST_CASE("a problem is evaluated by replaying its table")
{
    const Scratch scratch;
    scratch.write("p.json", k_table_problem);
    scratch.write("t.csv", k_table);
    const support::Json answer = succeed(scratch, "tune p.json --jobs 4 --json").json();
    CHECK(at(answer, "ended") == "exhausted");
    CHECK(at(answer, "statuses") == R"({"ok":2,"build_failed":1,"run_failed":2,"timeout":1})");
    CHECK(at(answer, "metrics.power") == "11.0");
    CHECK_FALSE(std::filesystem::exists(scratch / "lamarck-work"));
}

TEST_CASE("of several problems one must be named, by its name or its file")
{
    const Scratch scratch;
    scratch.write("t.csv", k_table);
    for (const std::string name : {"first", "second"}) {
        scratch.write(name + ".json", k_table_problem);
        succeed(scratch, "import t.csv --problem " + name + ".json");
    }
    CHECK_THAT(run(scratch, "best").err, has("--problem from: first, second"));
    CHECK_THAT(run(scratch, "best --problem secnd").err, has("did you mean 'second'"));
    CHECK(at(succeed(scratch, "best --problem first --json").json(), "problem") == "first");
    CHECK(at(succeed(scratch, "best --problem second.json --json").json(), "problem") == "second");
}
