#include "evaluator/metrics/metrics.hpp"
#include "problems/file/metric_reader.hpp"
#include "support/formats/json_field.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include <cmath>

namespace lamarck::testing {
using support::Json;
namespace {

/// The metric `time` of a stage that printed `text` and also wrote it to the file `f`.
double metric(const std::string& source, const std::string& text, const std::string& err = "")
{
    const Scratch scratch;
    scratch.write("f", text);
    const Json json = support::parse_json(R"({"time": )" + source + "}", "metrics");
    return evaluator::extract_metric(problems::read_metric(support::JsonField(json).at("time")),
                                     {evaluator::ProcessResult::End::exited, 0, 1.234, text, err}, scratch.path());
}

double by_regex(const std::string& regex, const std::string& text)
{
    return metric(Json::object({{"regex", regex}}).dump(), text);
}

} // namespace

TEST_CASE("wall time is the stage's own")
{
    CHECK(metric(R"("wall")", "") == 1.234);
}

TEST_CASE("a regex reads the output, the error stream or a file")
{
    CHECK(metric(R"j({"regex": "t=(\\S+)", "pick": "last"})j", "t=1\r\nt=2.5e-3\r\n") == 2.5e-3);
    CHECK(by_regex(R"(t=(\S+))", "t=4 t=4") == 4);
    CHECK_THROWS_WITH(by_regex(R"(t=(\S+))", "t=1 t=2"), has("2 values: '1', '2'"));
    CHECK(metric(R"j({"regex": "t=(\\S+)", "pick": "sum"})j", "t=1.5 s t=500ms t=1m2s") == 64);
    CHECK_THROWS_WITH(metric(R"j({"regex": "t=(\\S+)", "pick": "sum"})j", "t=1 s t=5 MB"), has("in MB here, and in s"));
    CHECK(by_regex(R"(t=(\S+))", "\xff\xfa t=1.5D+02") == 150);
    CHECK(by_regex(R"([\d.]+)", "took 1.25") == 1.25);
    CHECK(metric(R"j({"regex": "t=(.*)"})j", "nothing", "t=3") == 3);
    CHECK(metric(R"j({"regex": "t=(.*)"})j", "t=2", "t=3") == 2);
    CHECK(metric(R"j({"regex": "t=(.*)", "file": "f", "scale": 0.5})j", "t=2") == 1);
    CHECK_THROWS_WITH(metric(R"j({"regex": "t=(.*)", "file": "g"})j", "t=2"), has("no file 'g'"));
    CHECK(by_regex(R"(t=(\S+))", "t=12ms") == 12);
    CHECK_THROWS_WITH(by_regex(R"(t=(\S+))", "t=12apples"), has("not a number"));
    CHECK_THROWS_WITH(by_regex(R"(t=(\S*))", "t="), has("not a number"));
}

TEST_CASE("several values are picked from or combined")
{
    for (const auto& [pick, expected] : std::vector<std::pair<std::string, double>>{
             {"first", 2}, {"last", 3}, {"min", 1}, {"max", 6}, {"sum", 12}, {"mean", 3}}) {
        const std::string source = Json::object({{"regex", "\\S+"}, {"pick", pick}}).dump();
        CHECK(metric(source, "2 1 6 3") == expected);
        CHECK(std::isnan(metric(source, "nan 1 nan")));
    }
}

TEST_CASE("a part of a number never passes for the number")
{
    const std::vector<std::pair<std::string, double>> numbers{{"1,5", 1.5},     {"1.5", 1.5}, {"1.2e-05", 1.2e-5},
                                                              {"12E+03", 12e3}, {"125", 125}, {"0,25", 0.25}};
    for (const std::string regex : {R"(t=(\S+))", R"(t=(\d+))", R"(t=([\d.]+))", R"(t=([0-9\.]+))", R"(t=(\d+).*s)",
                                    R"(([\d.]+) s)", R"((\d+) s)", R"(t=.*(\d+) s)", R"(t=.*?([\d.]+) s)"}) {
        for (const auto& [text, number] : numbers) {
            CAPTURE(regex, text);
            try {
                const double found = by_regex(regex, "t=" + text + " s\n");
                CHECK(found == number);
            } catch (const std::runtime_error& error) {
                CHECK_THAT(error.what(), has("takes only"));
            }
        }
    }
    CHECK(by_regex(R"(([\d.]+)s)", "real 1m1,5s") == 61.5);
    for (const char* text : {"-2.5", "t -2.5", "t=-2.5", "t: -2.5", "t (-2.5)"}) {
        CHECK_THROWS_WITH(by_regex(R"(([\d.]+))", text), has("only '2.5' of '-2.5'"));
        CHECK_THROWS_WITH(by_regex(R"(^.*?([0-9.]+))", text), has("only '2.5' of '-2.5'"));
        CHECK(by_regex(R"((-?[\d.]+))", text) == -2.5);
        CHECK(by_regex(R"(-([\d.]+))", text) == 2.5);
    }
    CHECK(by_regex(R"(t=(\S+))", "t=1,5") == 1.5);
    CHECK_THROWS_WITH(by_regex(R"(t=(\S+))", "t=1,234"), has("ambiguous"));
    CHECK(by_regex(R"(t=(\S+))", "t=1,234 of 0.5") == 1234);
    CHECK(by_regex(R"(t=(\S+))", "t=1,234 ms") == 1234);
    CHECK(by_regex(R"(t=(\S+))", "t=1,234,567") == 1234567);
    CHECK_THROWS_WITH(by_regex(R"(t=(\S+))", "t=1,234 ms of 0,5"), has("ambiguous"));
}

TEST_CASE("a part of a clock time is taken only on purpose")
{
    for (const char* regex : {R"(t:([\d.]+))", R"(([\d.]+)elapsed)", R"(^.*?([0-9.]+)e)"}) {
        CHECK(by_regex(regex, "t:1:01.50elapsed") == 61.5);
        CHECK(by_regex(regex, "t:2:00:07elapsed") == 7207);
        CHECK(by_regex(regex, "t:61.5elapsed") == 61.5);
    }
    CHECK(by_regex(R"(ss\): ([\d.]+))", "(h:mm:ss or m:ss): 0:03.20") == 3.2);
    CHECK(by_regex(R"(\d+:([\d.]+))", "1:01.50") == 1.5);
    CHECK(by_regex(R"((\d+):)", "1:01.50") == 1);
    CHECK(by_regex(R"(([\d.]+)$)", "4:128:2.5") == 2.5);
}

TEST_CASE("a regex may take one number out of several")
{
    CHECK(by_regex(R"(^(\d+),)", "1,5") == 1);
    CHECK(by_regex(R"(^\d+,(\d+))", "1,5") == 5);
    CHECK(by_regex(R"(([\d.]+)$)", "100,5.25") == 5.25);
    CHECK(by_regex(R"(^([\d.]+))", "5.25,100") == 5.25);
    CHECK(by_regex(R"(t=([\d.]+)s)", "t=2.5s.") == 2.5);
    CHECK(by_regex(R"(m([\d.]+)s)", "real 0m1.5s") == 1.5);
    CHECK(by_regex(R"(2d-(\d+))", "2d-7") == 7);
    for (const char* text : {"run-7", "1-7", "time ---7", "time - 7"}) {
        CHECK(by_regex(R"((\d+)$)", text) == 7);
    }
    CHECK(by_regex(R"(run2,(\d+))", "run2,7") == 7);
}

TEST_CASE("a JSON metric is found by key or path")
{
    const std::string text = R"({"time": 2, "a.b": 3, "runs": [{"t": "1,5"}, {"t": [4, 8]}], "none": null, "no": []})";
    CHECK(metric(R"({"json": "f"})", text) == 2);
    CHECK(metric(R"({"json": "f", "key": "a.b"})", text) == 3);
    CHECK(metric(R"({"json": "f", "key": "runs.0.t"})", text) == 1.5);
    CHECK(metric(R"({"json": "f", "key": "runs.1.t", "pick": "mean"})", text) == 6);
    for (const char* key : {"absent", "runs.2.t", "runs.-1", "runs", "no", "time.x"}) {
        CHECK_THROWS_AS(metric(Json::object({{"json", "f"}, {"key", key}}).dump(), text), std::runtime_error);
    }
    CHECK_THROWS_AS(metric(R"({"json": "f"})", R"({"time": 1,5})"), std::runtime_error);
}

TEST_CASE("a NaN in a JSON file spoils only the metric that reads it")
{
    for (const std::string word : {"NaN", "-NaN", "Infinity", "-Infinity", "null"}) {
        const std::string text = R"({"time": 2, "note": "NaN", "residual": )" + word + "}";
        CHECK(metric(R"({"json": "f"})", text) == 2);
        CHECK(std::isnan(metric(R"({"json": "f", "key": "residual"})", text)));
    }
}

TEST_CASE("a CSV metric is found by name or position")
{
    CHECK(metric(R"({"csv": "f", "pick": "last"})", "n,Time\r\n1,2.5\r\n2,3.5\r\n") == 3.5);
    CHECK(metric(R"({"csv": "f"})", "n;time\n1;1,5\n") == 1.5);
    CHECK(metric(R"({"csv": "f", "column": 2, "row": "solve"})", "solve;2.4;1.2\ninit;0.1;0.1\n") == 2.4);
    CHECK(metric(R"({"csv": "f", "column": 2, "pick": "sum"})", "n\tt\n1\t2\n2\t3") == 5);
    CHECK_THROWS_AS(metric(R"({"csv": "f"})", "n,time\n1,1,5\n"), std::runtime_error);
    CHECK_THROWS_WITH(metric(R"({"csv": "f"})", "n,other\n1,2\n"), has("no column 'time'"));
    CHECK_THROWS_WITH(metric(R"({"csv": "f", "column": 3})", "1,2\n"), has("no value"));
    try {
        const double found = metric(R"({"csv": "f"})", "time\n1,5\n");
        CHECK(found == 1.5);
    } catch (const std::runtime_error&) {
        SUCCEED("a single column does not tell the delimiter");
    }
}

} // namespace lamarck::testing
