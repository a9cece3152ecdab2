// Which results belong together, in import and in merge.

#include "support/text.hpp"
#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;
using namespace lamarck::testing;

TEST_CASE("a name alone joins no two tables, and each offered command works", "[exchange]")
{
    const Scratch scratch;
    scratch.write("a/results.csv", "n,time\n1,10\n2,6\n");
    scratch.write("b/results.csv", "n,time\n4,0.5\n8,0.25\n");
    succeed(scratch, "import a/results.csv");
    const ProgramResult refused = run(scratch, "import b/results.csv --minimize time");
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, has("lamarck import b/results.csv --minimize time --name NAME"));
    const auto [option, trials] =
        GENERATE(std::pair("--name other", 2U), std::pair("--platform arm", 2U), std::pair("--problem results", 4U));
    CHECK(at(succeed(scratch, std::string("import b/results.csv --json ") + option).json(), "trials") == "2");
    CHECK(exported(scratch, "--revision 1").size() == trials);
}

TEST_CASE("a table that has grown by a repeated measurement is still the same one", "[exchange]")
{
    const Scratch scratch;
    scratch.write("t.csv", "n,time\n1,10\n2,6\n");
    succeed(scratch, "import t.csv");
    scratch.write("t.csv", "n,time\n1,10\n2,6\n2,7\n");
    succeed(scratch, "import t.csv");
    CHECK(at(succeed(scratch, "best --json").json(), "sample_count") == "2");
}

TEST_CASE("the results of two machines are not mixed", "[exchange]")
{
    const Scratch scratch;
    scratch.write("p.json", R"({"parameters": {"n": [1, 2, 4]}})");
    scratch.write("both.csv", "n,time,host\n1,10,ant\n2,1,bee\n");
    CHECK_THAT(run(scratch, "import both.csv --problem p.json").err, has("several machines") && has("--ignore host"));
    succeed(scratch, "import both.csv --problem p.json --ignore host --db alike.db");
    scratch.write("one.csv", "n,time,host\n1,10,ant\n");
    CHECK(at(succeed(scratch, "import one.csv --problem p.json --db one.db --json").json(), "platform") == "ant");

    scratch.write("a.csv", "n,time\n1,10\n2,6\n");
    scratch.write("again.csv", "n,time\n1,10.5\n2,5.9\n");
    scratch.write("slow.csv", "n,time\n1,31\n2,17\n4,9\n");
    succeed(scratch, "import a.csv --problem p.json");
    succeed(scratch, "import again.csv --problem p.json");
    CHECK_THAT(run(scratch, "import slow.csv --problem p.json").err,
               has("times the stored ones") && has("--platform NAME"));
    CHECK(exported(scratch).size() == 2);
    succeed(scratch, "import slow.csv --problem p.json --platform unknown");
    CHECK(exported(scratch).size() == 3);
}

TEST_CASE("the row that is truly the best wins, however a table gives units and failures", "[exchange]")
{
    const Scratch scratch;
    scratch.write("p.json", R"({"parameters": {"n": [1, 2, 4]}})");
    scratch.write("t.csv", GENERATE("n,state,time\n1,ok,3.1\n2,Done,2.5\n4,failed,0.1\n",
                                    "n,time,exit code\n1,3.1,0\n2,2.5,0\n4,0.1,139\n",
                                    "n,correct,time\n1,true,3.1\n2,true,2.5\n4,false,0.1\n",
                                    "n,unit,time\n1,s,3.1\n2,ms,900\n4,s,2.5\n"));
    succeed(scratch, GENERATE("import t.csv", "import t.csv --problem p.json"));
    CHECK(at(succeed(scratch, "best --json").json(), "config") == R"({"n":2})");
}

TEST_CASE("a problem without units takes those of the first file, and converts the next", "[exchange]")
{
    const Scratch scratch;
    scratch.write("p.json", R"({"parameters": {"n": [1, 2]}})");
    scratch.write("a.csv", GENERATE("n,time,unit\n1,9,s\n",
                                    "command,mean,stddev,median,user,system,min,max,parameter_n\nx,9,0,9,0,0,9,9,1\n"));
    scratch.write("b.csv", "n,time,unit\n2,2100,ms\n");
    succeed(scratch, "import a.csv --problem p.json");
    succeed(scratch, "import b.csv --problem p.json");
    CHECK(at(succeed(scratch, "best --json").json(), "metrics.time") == "2.1");
}

TEST_CASE("a table with two readings is refused, and a host is not another whose name it begins", "[exchange]")
{
    const Scratch scratch;
    for (const char* table :
         {"n,status,energy,time\n8,ok,5.5,3.1\n16,ok,7.5,2.1\n", "power,n,result\n100,8,31\n200,16,21\n"}) {
        scratch.write("t.csv", table);
        CHECK_THAT(run(scratch, "import t.csv").err, has("several columns could be the objective"));
    }
    scratch.write("a.csv", "n,time,host\n1,3.1,node1\n2,2.1,node1\n");
    scratch.write("b.csv", "n,time,host\n1,9,node12\n2,8,node12\n");
    scratch.write("c.csv", "n,time\n1,90\n2,80\n");
    succeed(scratch, "import a.csv --name p");
    CHECK(at(succeed(scratch, "import b.csv --name p --json").json(), "platform") == "node12");
    CHECK_THAT(run(scratch, "import c.csv --name p").err, has("--platform node12"));
    CHECK_THAT(succeed(scratch, "report --output -").out, !has("node1"));
}

TEST_CASE("merging keeps namesakes and units apart", "[exchange]")
{
    const Scratch scratch;
    const auto [first, second, revisions] =
        GENERATE(std::tuple("ms", "ms", "1"), std::tuple("ms", "s", "2"), std::tuple("", "", "2"));
    for (const auto& [database, unit] : {std::pair("a", first), std::pair("b", second)}) {
        scratch.write("p.json", std::string(R"({"parameters": {"n": [1, 2]}, "units": {"time": ")") + unit + R"("}})");
        scratch.write("t.csv", std::string("n,time\n") + (*database == 'a' ? "1,300\n" : "2,0.7\n"));
        succeed(scratch, std::string("import t.csv --db ") + database + (*unit == 0 ? ".db" : ".db --problem p.json"));
    }
    succeed(scratch, "merge a.db b.db");
    CHECK(at(succeed(scratch, "status --json").json(), "searches.1.revision") == revisions);
}

TEST_CASE("after a merge the larger confirmed gain wins, whatever the load of its night", "[exchange]")
{
    const Scratch scratch;
    // A stage that writes the file of the load makes it no input.
    scratch.write(
        "r.sh",
        R"(read s <"$2"; echo $s >"$2"; case $1 in 9) t=600;; 2) t=950;; *) t=1000;; esac; echo time $((s * t)))");
    for (const auto& [load, values] : {std::pair("1", "2"), std::pair("2", "2, 9")}) {
        scratch.write("load", std::string(load) + "\n");
        scratch.write("p.json",
                      std::string(R"({"baseline": {"n": 1}, "parameters": {"n": [1, )") + values + R"j(]}, "stages": [
            {"run": ["sh", "{problem_dir}/r.sh", "{n}", "{problem_dir}/load"], "metrics": {"time": {"regex": "time (\\S+)"}}}]})j");
        succeed(scratch, std::string("tune p.json --db night") + load);
    }
    succeed(scratch, GENERATE("merge night1 night2", "merge night2 night1"));
    CHECK(at(succeed(scratch, "best --json").json(), "config.n") == "9");
}

TEST_CASE("an export imports again after the space was narrowed, but a slip is still refused", "[exchange]")
{
    const Scratch scratch;
    scratch.write("p.json", R"({"parameters": {"n": [1, 2, 4]}, "units": {"time": "s"}})");
    scratch.write("t.csv", "n,status,time\n1,ok,3\n2,ok,2\n4,ok,1\n");
    succeed(scratch, "import t.csv --problem p.json");
    scratch.write("p.json", R"({"parameters": {"n": [1, 2]}, "units": {"time": "s"}})");
    const std::string file = GENERATE("out.csv", "out.T4.json");
    succeed(scratch, "export --output " + file);
    CHECK_THAT(succeed(scratch, "import " + file + " --problem p.json --db copy.db").err, has("left out 1 row"));
    CHECK(exported(scratch, "--db copy.db").size() == 2);
    succeed(scratch, "import " + file + " --db whole.db");
    CHECK(exported(scratch, "--db whole.db").size() == 3);
    CHECK_THAT(run(scratch, "import t.csv --problem p.json --db slip.db").err,
               has("t.csv:4:") && has("--skip-outside"));
    succeed(scratch, "import t.csv --problem p.json --db slip.db --skip-outside");
}

TEST_CASE("a T4 export states no unit that it does not know", "[exchange]")
{
    const Scratch scratch;
    scratch.write("t.csv", "n,time\n1,300\n");
    succeed(scratch, "import t.csv");
    CHECK_THAT(succeed(scratch, "export --output t.T4.json").err, has("--time-unit"));
    CHECK_THAT(scratch.read("t.T4.json"), has("300") && !has("seconds") && !has("timeunit"));
    CHECK(at(succeed(scratch, "export --format t4 --time-unit ms").json(), "metadata.timeunit") == "milliseconds");
}

TEST_CASE("templates and outputs stay bytes, and valid JSON means what it says", "[exchange]")
{
    const Scratch scratch;
    scratch.write("k.in", "caf\xE9\r\nsolve {x} µs\r\n");
    scratch.write("p.json", R"j({"deterministic": true, "parameters": {"x": [4,1, 8,2]}, "stages": [
        {"files": {"k": {"template": "k.in"}}, "shell": "cat k; echo bytes $(wc -c < k)",
         "metrics": {"time": {"regex": "solve (\\S+) µs"}, "bytes": {"regex": "bytes (\\d+)"}}}]})j");
    const support::Json best = succeed(scratch, "tune p.json --json").json();
    CHECK(at(best, "trials") + " " + at(best, "metrics") == R"(4 {"bytes":19.0,"time":1.0})");
    scratch.write("t.csv", "mode,time\nfast,1\ncaf\xE9,2\n");
    CHECK_THAT(run(scratch, "import t.csv").err, has("t.csv:3: the byte 0xE9 is not UTF-8"));
}
