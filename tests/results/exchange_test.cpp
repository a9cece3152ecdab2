#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include "problems/file/problem_file.hpp"
#include "problems/space/size.hpp"
#include "results/tables/result_file.hpp"
#include "support/error.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

using namespace lamarck;
using namespace lamarck::problems;
using namespace lamarck::results;
using support::replace_all;
using testing::has;

namespace {

using Lines = std::vector<std::string>;
using Cases = std::vector<std::pair<std::string, std::string>>;

struct ForeignTable {
    support::Json document;
    Lines rows;
    Lines notes;

    std::string operator[](std::string_view key) const { return document.find(key)->dump(); }
};

ForeignTable read_foreign(const std::string& text, const ImportHints& hints = {})
{
    const ForeignFile file = open_foreign({text, false}, "f");
    ForeignTable reading{.notes = file.results->facts().notes};
    if (file.results->facts().is_unstarted) {
        return reading;
    }
    Outline outline = file.results->outline(hints);
    outline.name = "p";
    const Problem problem = outline.problem("f");
    reading.document = problem.definition.document;
    file.results->read(problem, {outline.ignored}, [&](TableRow&& row) {
        reading.rows.push_back(problem.space.searched(row.configuration).str() + " " + name_of(row.outcome.status));
        for (const Metrics& sample : row.outcome.samples) {
            reading.rows.back() += " " + metrics_json(sample).dump();
        }
    });
    return reading;
}

/// "parameters -> metrics -> objective".
std::string roles_in(const std::string& table, const ImportHints& hints = {})
{
    const ForeignTable reading = read_foreign(table, hints);
    std::string roles;
    for (const std::string_view section : {"parameters", "units"}) {
        for (const auto& [name, value] : *reading.document.find(section)->as<support::Json::Object>()) {
            roles += name + " ";
        }
        roles += "-> ";
    }
    return roles + reading["objective"];
}

std::string t1_with(const std::string& parameters, const std::string& conditions = "")
{
    return R"({"ConfigurationSpace": {"TuningParameters": [)" + parameters + "],\n\"Conditions\": [" + conditions +
           "]}}";
}

const std::string k_cache_head = R"({"device_name": "GPU", "kernel_name": "k", "problem_size": [8, 8],
"tune_params_keys": ["x", "y"], "tune_params": {"x": [1, 2, 4, 8], "y": ["a,b", "c"]}, "objective": "time",
"cache": {)";

const Lines k_cache_entries{
    R"("1,a,b": {"x": 1, "y": "a,b", "time": 2.5, "times": [2, NaN], "GB/s": 4, "framework_time": 1})",
    R"("2,c": {"x": 2, "y": "c", "time": "CompilationFailedConfig", "compile_time": 9})",
    R"("4,c": {"x": 4, "y": "c", "__error__": "RuntimeFailedConfig"})", R"("1,c": {"x": 1, "y": "c", "time": 1e20})"};

} // namespace

TEST_CASE("a T1 file is a problem file", "[exchange]")
{
    const testing::Scratch scratch;
    const Problem problem = scratch.problem(
        t1_with(R"j({"Name": "x", "Type": "int", "Values": "[4.0, 8] + list(range(8, 41, 4))", "Default": 8},
                    {"Name": "y", "Type": "bool", "Values": [0, 1], "Default": [true]},
                    {"Name": "c", "Type": "float", "Values": "[10]", "Default": 1})j",
                R"({"Expression": "8 <= x * (1 + y) <= c * 4", "Parameters": ["x"]})"));
    CHECK(problem.space.parameters()[0].domain.describe() == "4 to 40 in steps of 4");
    CHECK(measure_size(problem.space).exact == 14);
    CHECK(problem.space.searched(problem.baseline.value()).str() == "x=8 y=true c=10.0");
    const auto child = scratch.write("child.json", R"({"extends": "problem.json", "fixed": {"y": false}})");
    CHECK(measure_size(read_problem(load_definition(child)).space).exact == 9);

    const std::string x = R"({"Name": "x", "Type": "uint", "Values": "[1, 2]", "Default": 3})";
    CHECK_FALSE(scratch.problem(t1_with(x)).baseline);
    CHECK(scratch.problem(t1_with(replace_all(x, ": 3", R"(: "2")"))).baseline);
    CHECK(scratch.problem(t1_with(R"({"Name": "y", "Type": "bool", "Values": [0, 1], "Default": "True"})")).baseline);
    CHECK(measure_size(scratch.problem(t1_with(x + "," + x)).space).exact == 2);
    CHECK(scratch.problem(t1_with(replace_all(x, "1,", "0.5,"))).space.parameters()[0].domain.describe() == "0.5, 2.0");
    const Cases cases{{t1_with(x, R"({"Expression": "z > 1"})"), "problem.json:2: constraints[0]: in 'z > 1'"},
                      {t1_with(x + "," + replace_all(x, "2]", "3]")), "'x' is defined twice"},
                      {t1_with(replace_all(x, "1,", "-1,")), "-1 is not of the type uint"},
                      {t1_with(replace_all(x, "[1, 2]", "['a']")), "is not of the type"},
                      {t1_with(replace_all(x, "[1, 2]", "range(0)")), "gives no value"}};
    for (const auto& [text, complaint] : cases) {
        CHECK_THROWS_WITH(scratch.problem(text), has(complaint));
    }
}

TEST_CASE("the real T1 files have their known sizes", "[exchange]")
{
    if (const auto folder = testing::reference_data("samples/exchange")) {
        const auto size_of = [&](const std::string& name) {
            return measure_size(read_problem(load_definition(*folder / (name + ".T1.json"))).space).exact;
        };
        CHECK(size_of("convolution") == 4362);
        CHECK(size_of("gemm") == 116'928);
        CHECK(size_of("hotspot") == 82'984);
    }
}

TEST_CASE("a cache that is cut at any byte gives its complete entries", "[exchange]")
{
    const std::string whole = k_cache_head + "\n" + support::join(k_cache_entries, ",\n") + "}\n}";
    const ForeignTable all = read_foreign(whole);
    CHECK(all.rows == Lines{R"(x=1 y=a,b ok {"GB/s":4.0,"time":2.5})", R"(x=2 y=c build_failed {"compile_time":9.0})",
                            "x=4 y=c run_failed", "x=1 y=c run_failed"});
    CHECK(all["parameters"] == R"({"x":{"values":[1,2,4,8]},"y":{"values":["a,b","c"]}})");
    CHECK(all.notes.empty());
    for (std::size_t length = whole.find("\"kernel_name"); length < whole.size(); ++length) {
        const std::string cut = whole.substr(0, length);
        CAPTURE(cut);
        const auto complete = std::count_if(k_cache_entries.begin(), k_cache_entries.end(),
                                            [&](const std::string& entry) { return support::contains(cut, entry); });
        const ForeignTable part = read_foreign(cut + std::string(length % 2, '\0'));
        CHECK(part.rows == Lines(all.rows.begin(), all.rows.begin() + complete));
        CHECK(part.notes.size() == 1);
    }
}

TEST_CASE("damage within a cache is not taken for its end", "[exchange]")
{
    const std::string open = k_cache_head + "\n" + support::join(k_cache_entries, ",\n");
    for (const std::string& ending : Lines{",", "}\n}"}) {
        CHECK_THROWS_WITH(read_foreign(replace_all(open, "9}", "9") + ending), has("f:5:"));
        CHECK_THROWS_WITH(read_foreign(replace_all(open, "\"compile_time\"", "\"compile_time") + ending), has("f:5:"));
        CHECK_THROWS_WITH(read_foreign(replace_all(open, ": \"time\"", ": \"tiem\"") + ending), has("f:2: objective"));
        CHECK_THROWS_WITH(read_foreign(replace_all(open, "2.5", "2,5") + ending), has("f:4: not valid JSON"));
        CHECK_THROWS_WITH(read_foreign(replace_all(open, "2.5", "\"2,5\"") + ending), has("decimal point"));
        CHECK_THROWS_WITH(read_foreign(replace_all(open, "\"x\": 4, ", "") + ending), has("f:6: this entry lacks"));
    }
}

TEST_CASE("T4 results are read with the quirks of real files", "[exchange]")
{
    const std::string t4 = R"({"results": [
        {"configuration": {"n": 1}, "times": {"compilation": 7, "runtimes": [9]}, "invalidity": "correct",
         "measurements": [{"name": "time", "value": 2, "unit": ""}], "objectives": ["time"]},
        {"configuration": {"n": 2.0}, "times": {"runtimes": [1]}, "invalidity": "runtime", "correctness": 1,
         "measurements": [{"name": "time", "value": "RuntimeFailedConfig"}]},
        {"configuration": {"n": 3}, "times": {}, "invalidity": "constraints"},
        {"configuration": {"n": 4}, "times": {"compilation_time": 8, "runtimes": [1, 2]}, "invalidity": "correct"}],
        "metadata": {"timeunit": "miliseconds"}})";
    const ForeignTable reading = read_foreign(t4);
    CHECK(reading.rows == Lines{R"(n=1 ok {"compile_time":7.0,"time":2.0})", "n=2 run_failed",
                                R"(n=4 ok {"compile_time":8.0,"time":1.5})"});
    CHECK(reading["units"] == R"({"time":"ms","compile_time":"ms"})");
    CHECK_THAT(reading.notes.at(0), has("Left out 1 configuration"));
    CHECK(read_foreign(replace_all(t4, "\"time\"", "\"score\""))["objective"] == R"({"maximize":"score"})");
    const Cases cases{{t4.substr(0, 300), "f: ends too early"},
                      {replace_all(t4, "\"runtime\"", "\"crashed\""), "f:4: invalidity: unknown choice"},
                      {replace_all(t4, "\"value\": 2", "\"value\": \"2,5\""), "decimal point"},
                      {R"({"results": []})", "holds no results"},
                      {R"({"parameters": {}})", "goes after --problem"},
                      {"{\"results\": [{\"a\":" + std::string(100, '['), "limit of 64 levels"},
                      {"{\"results\": [{\"a\":\"" + std::string(5 << 20, 'x'), "limit of 4 MiB"}};
    for (const auto& [text, complaint] : cases) {
        CHECK_THROWS_WITH(read_foreign(text), has(complaint));
    }
}

TEST_CASE("the columns of a table get their roles from marks, status, names and content", "[exchange]")
{
    const std::string by_time = R"(-> {"minimize":"time"})";
    const Cases cases{
        {"root,a,time_steps,$>rate\n1,0,5,2.5\n1,1,5,3\n", R"(a time_steps -> rate -> {"maximize":"rate"})"},
        {"run,memory,status,compile_time,time,note\n1,2,ok,1,2,warm\n", "run memory -> compile_time time " + by_time},
        {"a,status,energy,cpi\n1,ok,5,2\n", R"(a -> energy cpi -> {"minimize":"energy"})"},
        {"a,peak_memory_gb\n1,2.5\n", R"(a -> peak_memory_gb -> {"minimize":"peak_memory_gb"})"},
        {"cache_gb,secs\n2,3\n4,2\n", R"(cache_gb -> secs -> {"minimize":"secs"})"},
        {"a,duration,throughput\n1,60,32\n2,60,54\n3,60,41\n",
         R"(a duration -> throughput -> {"maximize":"throughput"})"},
        {",a,rep,Runtime [s],steps,status\n0,1,1,2.5,9,ok\n1,2,1,3,7,ok\n",
         R"(a -> Runtime steps -> {"minimize":"Runtime"})"},
        {"a,time,b,cpi\n1,2.5,x,0.5\n1,3.5,y,0.7\n", "a b -> time cpi " + by_time},
        {"time,a,b\n2.5,1,4\n3.5,2,8\n", "a b -> time " + by_time},
        {"tile size|GFLOP/s\n1|2\n", R"(tile size -> GFLOP/s -> {"maximize":"`GFLOP/s`"})"},
        {"a;b;perf (ns/day)\n1;2;3\n", R"(a b -> perf -> {"maximize":"perf"})"},
        {"a;ms/step\n1;2\n", R"(a -> ms/step -> {"minimize":"`ms/step`"})"},
        {"InMemory,a,items_per_second\n0,1,2\n1,2,3\n",
         R"(InMemory a -> items_per_second -> {"maximize":"items_per_second"})"}};
    for (const auto& [table, roles] : cases) {
        CHECK(roles_in(table) == roles);
    }
    const std::string table = "a,b,c,time,gain\n1,2,3,4,5\n";
    CHECK(roles_in(table, {.parameters = {"a"}, .ignored = {"C"}}) == "a -> b time gain " + by_time);
    CHECK(roles_in(table, {.metrics = {"b"}, .objectives = {{Direction::maximize, "gain / time"}}}) ==
          R"(a c -> b time gain -> {"maximize":"gain / time"})");
    CHECK_THROWS_WITH(roles_in(table, {.objectives = {{Direction::minimize, "tiem"}}}), has("did you mean 'time'"));
}

TEST_CASE("a table with several readings is refused with the command for each", "[exchange]")
{
    const Cases cases{
        {"a,result\n1,3\n", "--minimize result\n  lamarck import --maximize result"},
        {"a,performance\n1,3\n", "--minimize performance\n  lamarck import --maximize performance"},
        {"a,compile_time,gflops\n1,2.5,3.5\n", "--minimize compile_time\n  lamarck import --maximize gflops"},
        {"a,latency,MB/s\n1,2.5,3.5\n", "--minimize latency\n  lamarck import --maximize MB/s"},
        {"a,build time\n1,2.5\n", "--minimize 'build time'"},
        {"a,y,elapsed\n1,2.5,10.5\n2,1.5,20.5\n", "--minimize elapsed\n  lamarck import --minimize y"}};
    for (const auto& [table, commands] : cases) {
        CHECK_THROWS_WITH(roles_in(table), has(commands));
    }
}

TEST_CASE("a column of units converts each row, and rounding errors make no new value", "[exchange]")
{
    const ForeignTable reading = read_foreign("omega,time,unit\n0.3,850,ms\n0.30000000000000004,1.2,s\n");
    CHECK(reading.rows == Lines{R"(omega=0.3 ok {"time":850.0})", R"(omega=0.3 ok {"time":1200.0})"});
    CHECK(reading["units"] == R"({"time":"ms"})");
    CHECK_THROWS_WITH(read_foreign("a,time,unit\n1,850,ms\n2,1,J\n"), has("f:3: column 'unit'"));
}

TEST_CASE("Optuna's table needs a direction, and its pruned trials do not count", "[exchange]")
{
    const std::string table = ",number,value,duration,params_tile,params_mode,user_attrs_bytes,state\n"
                              "0,0,2.5,0 days 00:00:01,8.0,a,16,COMPLETE\n1,1,,0 days 00:00:01,4.0,b,,FAIL\n"
                              "2,2,0.1,0 days 00:00:01,2.0,a,4,PRUNED\n3,3,,,,,,RUNNING\n";
    CHECK_THROWS_WITH(read_foreign(table), has("--minimize value") && has("--maximize value"));
    const ImportHints hints{.objectives = {{Direction::maximize, "value"}}};
    const ForeignTable reading = read_foreign(table, hints);
    CHECK(reading.rows == Lines{R"(tile=8 mode=a ok {"bytes":16.0,"value":2.5})", "tile=4 mode=b run_failed"});
    CHECK_THAT(reading.notes.at(0), has("Left out 2 configurations"));
    CHECK(read_foreign(replace_all(replace_all(table, ",", ";"), ".", ","), hints).rows == reading.rows);
}

TEST_CASE("ytopt's objective is what was measured, and -1 a failure", "[exchange]")
{
    const ForeignTable reading = read_foreign("p0,objective,elapsed_sec\n2,9.5,12\n4,-1,19\n8,2.5,24\n");
    CHECK(reading.rows == Lines{R"(p0=2 ok {"objective":9.5})", "p0=4 run_failed", R"(p0=8 ok {"objective":2.5})"});
    CHECK(reading["objective"] == R"({"minimize":"objective"})");
}

TEST_CASE("hyperfine's files of both versions give their parameters, and commands that failed do not win", "[exchange]")
{
    const std::string header = "command,mean,stddev,median,user,system,min,max";
    CHECK(roles_in(header + ",parameter_n\na 1,2,0,2,1,0,2,2,1\na 2,1,0,1,1,0,1,1,2\n") ==
          R"(n -> mean stddev median user system min max -> {"minimize":"mean"})");
    CHECK_THAT(roles_in(header + ",parameter_n\na 1,2,0,2,1,0,2,2,1\nb 1,1,0,1,1,0,1,1,1\n"), has("n command -> mean"));
    CHECK_THAT(roles_in(header + "\na,2,0,2,1,0,2,2\n"), has("command -> mean"));
    CHECK(
        read_foreign(
            R"({"results": [{"command": "a 1", "mean": 2, "stddev": null, "exit_codes": [0, 0], "parameters": {"n": "1"}},
        {"command": "a 2", "mean": 0.1, "exit_codes": [0, null], "parameters": {"n": "2"}}]})")
            .rows == Lines{R"(n=1 ok {"mean":2.0})", R"(n=2 run_failed {"mean":0.1})"});

    const ForeignTable json = read_foreign(R"({"schema_version": 2, "primary_metric": "time_wall_clock", "results": [
        {"command": "a 1", "measurements": [{"exit_code": 0}], "parameters": {"n": {"value": "1"}},
         "summary": {"time_wall_clock": {"unit": "second", "mean": 2}}}]})");
    const ForeignTable csv = read_foreign(
        "command,time_wall_clock_unit,time_wall_clock_mean,time_wall_clock_stddev,parameter_n\na 1,s,2,0,1\n");
    CHECK(json.rows == Lines{R"(n=1 ok {"time_wall_clock":2.0})"});
    CHECK(csv.rows == json.rows);
    CHECK(csv.document.dump() == json.document.dump());
}

TEST_CASE("Google Benchmark's times get one unit, and its statistics are no configurations", "[exchange]")
{
    const ForeignTable csv = read_foreign(R"(Run on (2 X 2596 MHz CPU s)
name,iterations,real_time,cpu_time,time_unit,label,error_occurred,error_message
"BM_a/tile:8",90,850,849,us,,,
"BM_a/tile:8_mean",1,850,849,us,,,
"BM_a/tile:8_stddev",1,0.1,0.1,us,,,
"BM_a/tile:16_mean",2,1.5,1.25,ms,,,
"BM_a/tile:16_stddev",2,0.1,0.1,ms,,,
"BM_a/tile:32",,,,,,true,"no memory"
"BM_a/tile:64/threads:2",,,,,,false,"no GPU"
"BM_a_BigO",,4,3,N,,,
)");
    CHECK(csv.rows == Lines{R"(name=BM_a tile=8 ok {"cpu_time":849.0,"real_time":850.0})",
                            R"(name=BM_a tile=16 ok {"cpu_time":1250.0,"real_time":1500.0})",
                            "name=BM_a tile=32 run_failed"});
    CHECK_THAT(csv["parameters"], !has("threads"));
    const ForeignTable json = read_foreign(R"({"context": {}, "benchmarks": [
        {"name": "BM_a/tile:8", "run_type": "iteration", "iterations": 90, "real_time": 850, "cpu_time": 849, "time_unit": "us"},
        {"name": "BM_a/tile:8_mean", "run_name": "BM_a/tile:8", "run_type": "aggregate", "aggregate_name": "mean", "real_time": 850},
        {"name": "BM_a/tile:16_mean", "run_name": "BM_a/tile:16", "run_type": "aggregate", "aggregate_name": "mean",
         "real_time": 1.5, "cpu_time": 1.25, "time_unit": "ms"},
        {"name": "BM_a/tile:32", "error_occurred": true, "real_time": 0}, {"name": "BM_a/tile:64", "skipped": true}]})");
    CHECK(json.rows == csv.rows);
    CHECK(json.document.dump() == csv.document.dump());
}

TEST_CASE("KTT's results, SPL Conqueror's XML and a cache of Kernel Tuner 1.4 are read", "[exchange]")
{
    const ForeignTable ktt = read_foreign(R"({"Metadata": {"Device": "GPU", "TimeUnit": "Microseconds"}, "Results": [
        {"KernelName": "k", "Status": "Ok", "TotalDuration": 7.5, "Configuration": [{"Name": "x", "Value": 8}]},
        {"KernelName": "k", "Status": "ValidationFailed", "TotalDuration": 1, "Configuration": [{"Name": "x", "Value": 4}]}]})");
    CHECK(ktt.rows == Lines{R"(x=8 ok {"time":7.5})", "x=4 wrong_output"});
    CHECK(ktt["units"] == R"({"time":"µs"})");
    const std::string xml = R"(<?xml version="1.0"?><results>
        <row><data column="Configuration">root,simd,</data><data column="Variable Features">n;8</data><data column="Performance">1.5,2.5</data></row>
        <row><data column="Configuration">root,</data><data column="Variable Features">n;4</data><data column="Performance">-1</data></row></results>)";
    CHECK(read_foreign(xml, {.objectives = {{Direction::minimize, "Performance"}}}).rows ==
          Lines{R"(simd=true n=8 ok {"Performance":2.0})", "simd=false n=4 run_failed"});
    const std::string cache =
        replace_all(k_cache_head, R"(: "time")", R"(: ["time", "GB/s"])") + k_cache_entries[0] + "}}";
    CHECK(read_foreign(cache)["objective"] == R"([{"minimize":"time"},{"maximize":"`GB/s`"}])");
}

TEST_CASE("the same problem is inferred however the table was saved", "[exchange]")
{
    const ForeignTable clean = read_foreign("simd,tile,omega,time (ms)\ntrue,1024,1.25,1234.5\nfalse,,0.5,2\n");
    CHECK(clean["parameters"] == R"({"simd":{"values":[false,true]},"tile":{"values":[1024],"when":"simd == True"},)"
                                 R"("omega":{"values":[0.5,1.25]}})");
    CHECK(clean["units"] == R"({"time":"ms"})");
    for (const std::string& variant :
         Lines{"Run of Monday, by Ann, on a, b, c and d\n\nsimd;tile;omega;TIME "
               "[Milliseconds]\nTRUE;1.024;1,25;1.234,5\n;;;\n"
               "False;;0,50;2,0\n",
               "sep=,\nMachine,node1\n# simd, tile, omega, time (ms),\nTrue,1024.0,1.25,1234.5,\nFalse,NaN,.5,2,\n",
               "simd\ttile\tomega\ttime (ms)\ntrue\t1,024\t1.25\t1,234.5\nsimd\ttile\tomega\ttime "
               "(ms)\nfalse\t\t0.5\t2"}) {
        CAPTURE(variant);
        CHECK(read_foreign(variant).document.dump() == clean.document.dump());
        CHECK(read_foreign(variant).rows == clean.rows);
    }
    const Cases cases{{"1,2\n3,4\n", "no header found"},
                      {"a,time\n", "no rows"},
                      {"a,b,time\nx,1,2\ny,2,3\nTotal,,5\n", "f:4: 'Total  5' looks like units, a total or a remark"},
                      {"a,time\nKB,\n1,2\n2,3\n", "f:2: 'KB ' looks like units"},
                      {"a,b\nx,y\n", "--minimize"},
                      {"a,time\n1,1,5\n", "f:2: 3 cells under a header of 2"},
                      {"a;time\n1,234;1\n", "f:2: column 'a': '1,234' could be 1.234 or 1234"},
                      {"a,time\n1,2\n2,3\n3,slow\n", "f:4: column 'time': 'slow' is not a number"},
                      {"a,a,time\n1,2,3\n", "both called 'a'"},
                      {"a,time\n1," + std::string(2 << 20, '1'), "longer than the limit of 1 MiB"},
                      {"a,time" + std::string(9999, ',') + "\n1,2" + std::string(20'000, '\n'), "100,000,000 cells"}};
    for (const auto& [table, complaint] : cases) {
        CHECK_THROWS_WITH(read_foreign(table), has(complaint));
    }
}

TEST_CASE("any pattern of empty cells gives a space that holds every row as it stands", "[exchange]")
{
    support::Random random(3);
    for (int round = 0; round < 200; ++round) {
        const Lines names{"a", "b-c", "in", "d"};
        const Lines texts{"1", "2", "it's", "true", "007", "x\\"};
        std::string table = support::join(names, ",") + ",status,time\n";
        Lines expected;
        for (std::size_t rows = 1 + random.below(12); rows > 0; --rows) {
            Lines cells;
            for (std::size_t i = 0; i < names.size(); ++i) {
                const bool is_empty = i > 0 && (round % 2 == 0 ? cells[i - 1] == "1" : random.chance(0.3));
                cells.push_back(is_empty ? "" : texts[random.below(3 + i)]);
            }
            table += support::join(cells, ",") + ",ok,1\n";
            expected.emplace_back();
            for (std::size_t i = 0; i < names.size(); ++i) {
                expected.back() += cells[i].empty() ? "" : names[i] + "=" + support::shell_quote(cells[i]) + " ";
            }
        }
        CAPTURE(table);
        const Lines rows = read_foreign(table).rows;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            std::string row = rows[i];
            std::for_each(names.begin(), names.end(),
                          [&](const auto& name) { row = replace_all(row, fmt::format("{}='' ", name), ""); });
            CHECK(row == expected[i] + R"(ok {"time":1.0})");
        }
    }
}

TEST_CASE("many numbers become a range or an interval", "[exchange]")
{
    std::string table = "n,w,status,time\n";
    for (int i = 11'000; i > 0; --i) {
        table += fmt::format("{},{}.5,ok,1\n", i, i % 200);
    }
    CHECK(read_foreign(table)["parameters"] == R"({"n":{"range":[1,11000]},"w":{"interval":[0.5,199.5]}})");
    CHECK_THROWS_WITH(read_foreign(table + "x,1,ok,1\n"), has("'n' has too many different values"));
}
