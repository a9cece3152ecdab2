#include "support/text.hpp"
#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

#include <algorithm>
#include <cstdlib>

using namespace lamarck;
using namespace lamarck::testing;
using support::replace_all;

namespace {

const std::string k_running_cache = R"({"device_name": "GPU One", "kernel_name": "k", "problem_size": 8,
"tune_params_keys": ["x", "c"], "tune_params": {"x": [1, 2, 4], "c": [5]}, "cache": {
"1,5": {"x": 1, "c": 5, "time": 250.0, "GB/s": 4},
"2,5": {"x": 2, "c": 5, "time": "RuntimeFailedConfig"},
)";
const std::string k_closed_cache = k_running_cache + R"("4,5": {"x": 4, "c": 5, "time": 125.0, "GB/s": 8}}})";

const std::string k_same_as_t4 = R"({"metadata": {"timeunit": "miliseconds"}, "results": [
{"configuration": {"x": 1, "c": 5}, "invalidity": "correct", "measurements": [{"name": "time", "value": 250.0}]},
{"configuration": {"x": 2, "c": 5}, "invalidity": "runtime"},
{"configuration": {"x": 4, "c": 5}, "invalidity": "correct", "measurements": [{"name": "time", "value": 125.0}]}]})";

const std::string k_space = R"j({"ConfigurationSpace": {"TuningParameters": [
{"Name": "x", "Type": "int", "Values": "[2**i for i in range(3)]"}, {"Name": "c", "Type": "int", "Values": "[5]"}]}})j";

void shell(const Scratch& scratch, const std::string& line)
{
    REQUIRE(std::system(("cd " + support::shell_quote(scratch.path().native()) + " && " + line).c_str()) == 0);
}

std::string new_trials(const Scratch& scratch, const std::string& arguments)
{
    return at(succeed(scratch, "import --json " + arguments).json(), "trials");
}

} // namespace

TEST_CASE("a cache, its later state and the same results as T4 are stored once, in any order", "[exchange]")
{
    for (const std::string problem : {"", " --problem space.json"}) {
        const Scratch scratch;
        scratch.write("space.json", k_space);
        scratch.write("run.json", k_running_cache + R"("4,5": {"x": 4, "c": 5, "time": 12)");
        CHECK_THAT(succeed(scratch, "import run.json" + problem).err, has("cut off within the entry at line 5"));
        scratch.write("run.json", k_closed_cache);
        shell(scratch, "gzip -k run.json");
        CHECK(new_trials(scratch, "run.json.gz" + problem) == "1");
        scratch.write("twin.json", k_same_as_t4);
        CHECK_THAT(succeed(scratch, "import twin.json" + problem).out, has("nothing was added"));
        const support::Json best = succeed(scratch, "best --json").json();
        CHECK(at(best, "metrics") == R"({"GB/s":8.0,"time":125.0})");
        CHECK(at(best, "sample_count") + at(best, "trials") + at(best, "platform") == "13GPU One");

        scratch.write("other.json", replace_all(k_closed_cache, "GPU One", "GPU Two"));
        CHECK(new_trials(scratch, "other.json" + problem) == "3");
        CHECK(new_trials(scratch, "twin.json --db second.db" + problem) == "3");
        CHECK_THAT(succeed(scratch, "import run.json --db second.db" + problem).out, has("nothing was added"));
    }
}

TEST_CASE("results are fitted to a problem's units and parameters, or refused", "[exchange]")
{
    const Scratch scratch;
    scratch.write("run.json", k_closed_cache);
    scratch.write("seconds.json", R"({"parameters": {"x": [1, 2, 4]}, "fixed": {"c": 5}, "units": {"time": "s"}})");
    succeed(scratch, "import run.json --problem seconds.json");
    CHECK(at(succeed(scratch, "best --json").json(), "metrics.time") == "0.125");
    scratch.write("t.csv", "x,C,Time (ms)\n2,5.0,100\n");
    succeed(scratch, "import t.csv --problem seconds.json --db table.db");
    CHECK(succeed(scratch, "export --db table.db").out == "x,status,time\n2,ok,0.1\n");

    scratch.write("six.csv", "x,c,time\n2,5,1\n4,6,1\n");
    scratch.write("six.json", replace_all(k_same_as_t4, "4, \"c\": 5", "4, \"c\": 6"));
    scratch.write("bare.json", R"({"parameters": {"x": [1, 2, 4]}})");
    scratch.write("energy.json", R"({"extends": "bare.json", "objective": {"minimize": "energy"}})");
    const std::map<std::string, std::string> complaints{
        {"six.csv --problem seconds.json", "six.csv:3: 'c' is '6' here, but the problem fixes it at '5'"},
        {"six.json --problem seconds.json", "six.json:4: 'c' is '6' here, but the problem fixes"},
        {"six.json --problem bare.json", "six.json:4: 'c' is '6' here and '5' before"},
        {"run.json --problem energy.json", "no result has the metric 'energy'"},
        {"six.csv --output bare.json", "exists already"}};
    for (const auto& [arguments, complaint] : complaints) {
        const ProgramResult ended = run(scratch, "import --db new.db " + arguments);
        CHECK(ended.status == 2);
        CHECK_THAT(ended.err, has(complaint));
        CHECK_FALSE(std::filesystem::exists(scratch / "new.db"));
    }
    CHECK(new_trials(scratch, "six.csv --problem seconds.json --ignore c --db new.db") == "2");
}

TEST_CASE("an inferred problem is announced, widened, overruled and written", "[exchange]")
{
    const Scratch scratch;
    const std::string table = "unroll;simd;Time (ms);yield\n1;no;4,5;3\n2;no;2,5;1\n";
    scratch.write("a.csv", table);
    CHECK_THAT(succeed(scratch, "import a.csv").out,
               has("Inferred the problem a, with 2 parameters") && has("time (ms), yield") && has("minimize time"));
    scratch.write("copy.csv", table + "4;yes;3,5;2\n");
    CHECK(new_trials(scratch, "copy.csv") == "1");
    scratch.write("more.csv", "SIMD,unroll,time (s)\nno,8,0.002\n");
    CHECK(new_trials(scratch, "more.csv --problem a --output a.json") == "1");
    CHECK(succeed(scratch, "export").out ==
          "unroll,simd,status,time,yield\n1,no,ok,4.5,3.0\n2,no,ok,2.5,1.0\n4,yes,ok,3.5,2.0\n8,no,ok,2.0,\n");
    CHECK(at(succeed(scratch, "check a.json --json").json(), "size") == "8");

    succeed(scratch, "import a.csv --maximize yield");
    CHECK(at(succeed(scratch, "best --json").json(), "config.unroll") == "1");
    CHECK_THAT(succeed(scratch, "import a.csv").out, has("nothing was added"));
    CHECK_THAT(succeed(scratch, "import a.csv --family f").out, has("new labels"));

    scratch.write("slips.csv", "m,w,time\nfast,1,1\nFAST,2,2\nfast,#DIV/0!,3\n");
    CHECK_THAT(succeed(scratch, "import slips.csv").err, has("both 'fast' and 'FAST'") && has("one text '#DIV/0!'"));
    scratch.write("b.csv", replace_all(table, ",5", ",7"));
    CHECK(at(succeed(scratch, "import b.csv --json").json(), "problem") == "b");
}

TEST_CASE("zero bytes in a table are refused with their line", "[exchange]")
{
    const Scratch scratch;
    scratch.write("t.csv", "kernel,device,time\na,cpu,1\na," + std::string(8, '\0') + ",2\n");
    for (const char* command : {"import t.csv", "predict t.csv --from cpu"}) {
        CHECK_THAT(run(scratch, command).err, has("t.csv:3: has a zero byte"));
    }
}

TEST_CASE("versions that would pass for one number are not mixed", "[exchange]")
{
    const Scratch scratch;
    scratch.write("t.csv", "mpi,n,time\n4.1,1,1\n4.10,1.0,2\n4.2,2,3\n");
    CHECK_THAT(run(scratch, "import t.csv").err, has("t.csv: column 'mpi' has both '4.1' and '4.10'"));
    scratch.write("p.json", R"({"parameters": {"mpi": ["4.1", "4.2", "4.10"], "n": [1, 2]}})");
    succeed(scratch, "import t.csv --problem p.json");
    CHECK(succeed(scratch, "export").out == "mpi,n,status,time\n4.1,1,ok,1.0\n4.10,1,ok,2.0\n4.2,2,ok,3.0\n");
}

TEST_CASE("every command works on an inferred problem, and its family learns from it", "[exchange]")
{
    const Scratch scratch;
    std::string table = "tile,mode,GFLOP/s\n";
    for (int tile = 1; tile <= 40; ++tile) {
        table += std::to_string(tile) + ",slow," + std::to_string(10 + tile % 3) + "\n";
        table += std::to_string(tile) + ",fast," + std::to_string(tile == 7 ? 40 : 30 + tile % 2) + "\n";
    }
    scratch.write("t.csv", table);
    succeed(scratch, "import t.csv --family f --output t.json");
    CHECK_THAT(succeed(scratch, "analyze --format relevance").out, has("9: mode: \"fast\""));
    succeed(scratch, "report --output r.html");
    CHECK_THAT(scratch.read("r.html"), has("GFLOP/s"));
    scratch.write("new.json", R"({"extends": "t.json"})");
    CHECK(at(succeed(scratch, "recommend new.json --json").json(), "config.mode") == "fast");
    Program search(scratch, {"ask-tell", "new.json", "--budget", "3"});
    CHECK_THAT(search.read_line(), has("\"fast\""));
}

TEST_CASE("exports import again unchanged, with and without the problem", "[exchange]")
{
    const Scratch scratch;
    scratch.write("p.json", R"j({"parameters": {"opt level": ["-O2", "=cmd()", "@x", "a,\"b\"", "007", "none"],
        "n": [-1, 2], "w": {"values": [0.5, 1.0], "when": "n > 0"}, "grid": ["1,2", "2,1"]},
        "objective": {"minimize": "time * power"}, "units": {"time": "ms"}})j");
    scratch.write("t.csv", "opt level;n;w;grid;status;time;power;cpi;node\n-O2;-1;;1,2;ok;1.5;2;-0.25;n1\n"
                           "=cmd();2;0.5;2,1;ok;0.1;3;;n2\n@x;2;1;1,2;timeout;60;;;n1\n"
                           "\"a,\"\"b\"\"\";-1;;1,2;out_of_memory;;;;n1\n007;2;1;2,1;wrong_output;;;;n2\n"
                           "none;-1;;2,1;build_failed;;;;n2\n");
    succeed(scratch, "import t.csv --problem p.json");
    succeed(scratch, "export --output out.csv");
    succeed(scratch, "export --output out.T4.json");
    for (const auto& row : exported(scratch)) {
        CHECK(row.at("opt level").find_first_of("=+-@") != 0);
    }
    for (const std::string options : {"--db with.db --problem p.json", "--db without.db"}) {
        succeed(scratch, "import out.csv " + options);
        CHECK(succeed(scratch, "export " + options).out == scratch.read("out.csv"));
    }
    succeed(scratch, "import out.T4.json --db t4.db");
    auto rows = exported(scratch, "--db t4.db");
    auto originals = exported(scratch);
    std::for_each(rows.begin(), rows.end(), [](auto& row) { row.erase("time * power"); });
    std::for_each(originals.begin(), originals.end(), [](auto& row) { row.erase("node"); });
    CHECK(rows == originals);
    CHECK(at(succeed(scratch, "best --json --db t4.db").json(), "config.n") == "2");

    const support::Json t4 = support::parse_json(scratch.read("out.T4.json"), "T4");
    CHECK(at(t4, "schema_version") + " " + at(t4, "metadata.timeunit") == "1.0.0 milliseconds");
    std::string verdicts;
    for (const support::JsonField& result : support::JsonField(t4).at("results").items()) {
        verdicts += result.at("invalidity").text() + result.at("correctness").json().dump() + " ";
        CHECK_NOTHROW(result.at("times").members(), result.at("configuration").members());
        for (const support::JsonField& measurement : result.list_of("measurements")) {
            CHECK_NOTHROW(measurement.at("value").number(), measurement.at("unit").text());
        }
    }
    CHECK(verdicts == "correct1 correct1 timeout0 runtime0 correctness0 compile0 ");
}

TEST_CASE("long tables keep each row with its trial, among failures and repeats", "[exchange]")
{
    const Scratch scratch;
    std::string table = "n,status,time\n";
    std::string expected = table;
    for (int n = 1; n <= 4500; ++n) {
        const std::string row = std::to_string(n) + (n == 220 ? ",build_failed," : ",ok," + std::to_string(n) + ".5");
        table += row + (n == 330 ? "\n5,ok,1\n5,ok,9\n330,ok,330.5\n" : "\n");
        expected += row + "\n";
    }
    scratch.write("t.csv", table);
    succeed(scratch, "import t.csv");
    CHECK(succeed(scratch, "export").out == expected);
    const support::Json all = succeed(scratch, "export --json").json();
    CHECK(at(all, "trials.4.samples") == R"([{"time":5.5},{"time":1.0},{"time":9.0}])");
    CHECK(at(all, "trials.329.sample_count") + at(all, "trials.4499.samples") == R"(2[{"time":4500.5}])");
    CHECK(at(succeed(scratch, "import t.csv --json").json(), "known_rows") == "4503");
}

TEST_CASE("importing a T1 file writes a problem file that can be given stages", "[exchange]")
{
    const Scratch scratch;
    scratch.write("k.T1.json", k_space);
    CHECK(at(succeed(scratch, "import k.T1.json --json").json(), "size") == "3");
    const ProgramResult again = succeed(scratch, "import k.T1.json");
    CHECK_THAT(again.out, has("Wrote k.problem.json"));
    CHECK_THAT(again.err, has("Defaults are no valid configuration"));
    const std::string staged =
        replace_all(scratch.read("k.problem.json"), "\"name\": \"k\",", R"j("deterministic": true,
        "stages": [{"run": ["echo", "{x}{c}"], "metrics": {"time": {"regex": "(\\d+)"}}}],)j");
    scratch.write("k.problem.json", staged);
    CHECK(at(succeed(scratch, "tune k.problem.json --json").json(), "metrics.time") == "15.0");
    CHECK(run(scratch, "import k.T1.json").status == 2);
    CHECK(scratch.read("k.problem.json") == staged);
}

TEST_CASE("truncated gzip data and gzip bombs are refused, except for a truncated cache", "[exchange]")
{
    const Scratch scratch;
    scratch.write("c", k_closed_cache);
    shell(scratch, "gzip <c | head -c -12 >cache.gz && (echo a,time; seq 900 | sed 's/$/,15/') | gzip | head -c 900 "
                   ">table.gz && head -c 40000000 /dev/zero | gzip >bomb.gz");
    CHECK_THAT(run(scratch, "import table.gz").err, has("ends too early"));
    CHECK_THAT(run(scratch, "import bomb.gz").err, has("limit"));
    CHECK(new_trials(scratch, "cache.gz") == "2");
}

TEST_CASE("the real files of other tools import with their known counts", "[exchange]")
{
    const auto folder = reference_data("samples/exchange");
    if (!folder) {
        return;
    }
    const Scratch scratch;
    std::filesystem::create_directory_symlink(*folder, scratch / "real");
    const std::string counts = R"({"ok":4201,"build_failed":6,"run_failed":155})";
    CHECK(at(succeed(scratch, "import real/convolution-A100.cache.json.gz --json").json(), "statuses") == counts);
    CHECK(at(succeed(scratch, "import real/convolution-A100.T4.json.gz --json").json(), "known_rows") == "4362");
    CHECK(at(succeed(scratch, "import real/exastencils-first-rows.csv --json").json(), "inferred.objective") ==
          R"({"minimize":"performance"})");
}

TEST_CASE("a repeated import neither mixes units nor drops a metric silently", "[exchange]")
{
    const Scratch scratch;
    scratch.write("u.csv", "a,time (ms),energy\n1,1000,7\n2,3000,8\n");
    succeed(scratch, "import u.csv --ignore energy");
    const auto before = exported(scratch);
    CHECK_THAT(run(scratch, "import u.csv --unit time=s").err, has("time is stored in ms"));
    CHECK_THAT(succeed(scratch, "import u.csv --metrics energy").err, has("stored without energy"));
    CHECK(exported(scratch) == before);
    CHECK_THAT(succeed(scratch, "export").err, has("--problem"));
}

TEST_CASE("a database's own export adds no sample to it", "[exchange]")
{
    const Scratch scratch;
    scratch.write("p.json", R"({"parameters": {"a": [1, 2, 3]}, "stages": [{"run": ["test", "{a}", "!=", "3"]}]})");
    scratch.write("r.csv", "a,time\n1,1\n1,2\n2,3\n");
    succeed(scratch, GENERATE("import r.csv --problem p.json", "tune p.json --budget 3"));
    const std::string samples = at(succeed(scratch, "best --json").json(), "sample_count");
    succeed(scratch, "export --output e.csv");
    succeed(scratch, "import e.csv");
    CHECK(at(succeed(scratch, "best --json").json(), "sample_count") == samples);
}

TEST_CASE("cells that could be misread in an inferred table are kept apart or refused", "[exchange]")
{
    const Scratch scratch;
    const auto import_table = [&](const std::string& text) {
        std::filesystem::remove(scratch / "lamarck.db");
        scratch.write("t.csv", text);
        return run(scratch, "import t.csv");
    };
    for (const std::string gap : {"NA", "-", "null"}) {
        import_table("opt,size,time\nO2,small," + gap + "\nO3,large,1.5\nO1,large,2.5\n");
        CHECK(exported(scratch).at(0).at("opt") == "O2");
    }
    import_table("seed,time\n18446744073709551615,1\n18446744073709551614,2\n");
    CHECK(exported(scratch).size() == 2);
    CHECK_THAT(import_table("omega,time\n\"1,125\",1.5\n").err, has("could be 1.125 or 1125"));
    CHECK_THAT(import_table("a;time\n1;1,5\n2;2.125\n").err, has("could be 2125 or 2.125"));
    CHECK_THAT(import_table("a,time\n1,1\n# note\n3,4\n").err, has("t.csv:3:"));
}

TEST_CASE("a later import gives a counting column the role that the first one did", "[exchange]")
{
    const Scratch scratch;
    const bool is_metric = GENERATE(false, true);
    const std::string table = GENERATE("run,a,time\n1,8,2\n2,9,3\n", "a,time,run\n8,2,1\n9,3,2\n");
    scratch.write("t.csv", table);
    succeed(scratch, is_metric ? "import t.csv --metrics run" : "import t.csv");
    CHECK_THAT(succeed(scratch, "import t.csv").err, !has("stored without"));
    scratch.write("t.csv", table + "7,7,7\n");
    CHECK(new_trials(scratch, "t.csv") == "1");
    const auto last = exported(scratch).back();
    CHECK((last.contains("run") ? last.at("run") : "none") == (is_metric ? "7.0" : "none"));
}

TEST_CASE("the objective that is typed first decides what is best", "[exchange]")
{
    const Scratch scratch;
    scratch.write("t.csv", "a,time,score\n1,1,1\n2,2,2\n");
    succeed(scratch, "import t.csv --db time.db --minimize time --maximize score");
    succeed(scratch, "import t.csv --db score.db --maximize score --minimize time");
    CHECK(at(succeed(scratch, "best --json --db time.db").json(), "config.a") == "1");
    CHECK(at(succeed(scratch, "best --json --db score.db").json(), "config.a") == "2");
}

TEST_CASE("an export whose name ends in .gz is gzipped, in the format of the extension before that", "[exchange]")
{
    const Scratch scratch;
    scratch.write("t.csv", "a,time\n1,1\n2,2\n");
    succeed(scratch, "import t.csv");
    for (const std::string name : {"out.csv", "out.T4.json", "out.json", "out.h"}) {
        succeed(scratch, "export --output " + name);
        succeed(scratch, "export --output " + name + ".gz");
        shell(scratch, "gzip -dc " + name + ".gz > unpacked");
        CHECK(scratch.read("unpacked") == scratch.read(name));
    }
}
