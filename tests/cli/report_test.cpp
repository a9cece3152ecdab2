#include "support/text.hpp"
#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::testing {
namespace {

using support::contains;

/// What a reader sees, tips included: the text of <main>, with a space for each run of tags.
std::string report_text(const Scratch& scratch, const std::string& options = "")
{
    const std::string html = succeed(scratch, "report --output - " + options).out;
    const std::size_t start = html.find("<main>");
    const std::string main = html.substr(start, html.find("</main>") - start);
    for (const char* accident : {"nan", "inf\"", "inf ", "inf<"}) {
        CHECK_FALSE(contains(support::replace_all(main, "ominan", ""), accident));
    }
    std::string text;
    bool is_in_tag = false;
    for (const char c : support::replace_all(main, support::k_no_break_space, " ")) {
        is_in_tag = is_in_tag || c == '<';
        text += is_in_tag ? ' ' : c;
        is_in_tag = is_in_tag && c != '>';
    }
    return support::join(support::split_words(text), " ");
}

void import_rows(const Scratch& scratch, const std::string& keys, const std::string& rows)
{
    scratch.write("p.json", R"({"parameters": {"x": {"range": [1, 100]}, "y": ["a", "b"]})" + keys + "}");
    scratch.write("rows.csv", "x,y,status,time,power\n" + rows);
    succeed(scratch, "import rows.csv --problem p.json");
}

/// The time is 1 + x / 100, and twice that with y = b.
std::string all_rows()
{
    std::string rows;
    for (int x = 1; x <= 100; ++x) {
        rows += fmt::format("{0},a,ok,{1},{3}\n{0},b,ok,{2},{3}\n", x, 1 + x / 100.0, 2 + x / 50.0, 200 - x);
    }
    return rows;
}

void check_says(const std::string& text, const Words& phrases)
{
    for (const std::string& phrase : phrases) {
        INFO(phrase << "\nis missing from\n" << text.substr(0, 3000));
        CHECK(contains(text, phrase));
    }
}

TEST_CASE("The report starts with the result that best gives", "[report]")
{
    const Scratch scratch;
    scratch.write("p.json", R"json({"parameters": {"x": [1, 2, 3, 4]}, "baseline": {"x": 4}, "units": {"time": "ms"},
        "stages": [{"name": "run", "run": ["sh", "-c", "echo t=$0.$(($$ % 10))", "{x}0"],
                    "metrics": {"time": {"regex": "t=(\\S+)"}}}]})json");
    const support::Json best = succeed(scratch, "tune p.json --budget 4 --json").json();
    const auto figure = [&](const char* path) { return fmt::format("{:.2f}", std::stod(at(best, path))); };
    const std::string text = report_text(scratch);
    check_says(text, {fmt::format("Speed-up {}× 95 % interval {} to {}", figure("speedup"),
                                  figure("confirmation.interval.0"), figure("confirmation.interval.1")),
                      "Parameter Best Baseline x 1 4", "time (ms)", "' 10 sh p-run.sh", "No trial has failed."});
    CHECK(text.find("Speed-up") < text.find("p-best.json"));
    CHECK(text == report_text(scratch));
    CHECK(contains(report_text(scratch, "--unit time=µs"), "time (µs)"));

    const support::Json written = succeed(scratch, "report --json").json();
    CHECK(at(written, "problems.0") == "p");
    CHECK(at(written, "bytes") == std::to_string(scratch.read("report.html").size()));
}

TEST_CASE("The report claims no gain that was not shown", "[report]")
{
    const Scratch scratch;
    SECTION("an import has no confirmation")
    {
        import_rows(scratch, R"(, "baseline": {"x": 100, "y": "b"})", all_rows());
        check_says(report_text(scratch), {"3.96× not confirmed on fresh runs", "The unit of time is not known"});
    }
    SECTION("the baseline failed")
    {
        import_rows(scratch, R"(, "baseline": {"x": 1, "y": "a"})", "1,a,timeout,,\n2,a,ok,1,1\n");
        check_says(report_text(scratch), {"the baseline has no result", "Baseline timeout"});
    }
    SECTION("the baseline is best")
    {
        import_rows(scratch, R"(, "baseline": {"x": 1, "y": "a"})", all_rows());
        check_says(report_text(scratch), {"None the baseline is the best"});
    }
}

TEST_CASE("The report's charts hold the data", "[report]")
{
    const Scratch scratch;
    SECTION("minimised")
    {
        import_rows(scratch, "", all_rows());
        check_says(report_text(scratch), {"The 200 trials that worked", "threshold 2 ", "y = b instead of a +100 %",
                                          "b 100 trials worked, 0 failed best 2.02, median 3.01"});
    }
    SECTION("maximised, with the unit of a product")
    {
        import_rows(scratch, R"(, "objective": {"maximize": "time * power"}, "units": {"time": "s", "power": "W"})",
                    all_rows());
        check_says(report_text(scratch), {"Best time * power 450 s·W", "time * power (s·W), higher is better",
                                          "y = a instead of b −50 %", "best 450 s·W"});
    }
    SECTION("two objectives")
    {
        import_rows(scratch, R"(, "objective": [{"minimize": "time"}, {"minimize": "power"}])", all_rows());
        check_says(report_text(scratch), {"on the front: 100 trials", "1.01 199 x=1 ", "2 100 x=100 "});
        scratch.write("p.json", support::replace_all(scratch.read("p.json"), "[1, 100]", "[2, 100]"));
        succeed(scratch, "ask-tell p.json");
        check_says(report_text(scratch), {"on the front: 99 trials", "leave out 2 trials"});
        CHECK(at(succeed(scratch, "best --json").json(), "pareto_front.0.config.x") == "2");
    }
}

TEST_CASE("The report is sensible with next to nothing", "[report]")
{
    const Scratch scratch;
    SECTION("no trial")
    {
        scratch.write("p.json", R"({"parameters": {"x": [1, 2]}})");
        succeed(scratch, "ask-tell p.json");
        check_says(report_text(scratch), {"No trial has ended yet."});
    }
    SECTION("one trial")
    {
        import_rows(scratch, "", "5,a,ok,1.5,1\n");
        const std::string text = report_text(scratch);
        check_says(text, {"Best time 1.5", "the problem has no baseline", "There is no analysis yet"});
        CHECK_FALSE(contains(text, "Convergence"));
    }
    SECTION("all failed")
    {
        import_rows(scratch, "", "1,a,timeout,,\n2,a,build_failed,,\n3,a,build_failed,,\n");
        check_says(report_text(scratch), {"No configuration has worked.", "1. build_failed, 2 trials"});
    }
    SECTION("equal, zero, negative and extreme results")
    {
        const auto powers = GENERATE(Words{"7"}, Words{"0"}, Words{"-3", "0", "5"}, Words{"1e-300", "1e300", "1"},
                                     Words{"-1.7e308", "1.7e308"});
        std::string rows;
        for (std::size_t x = 1; x <= 30; ++x) {
            rows += fmt::format("{},a,ok,1,{}\n", x, powers[x % powers.size()]);
        }
        import_rows(scratch, R"(, "objective": {"minimize": "power"})", rows);
        check_says(report_text(scratch), {"The 30 trials that worked"});
    }
}

TEST_CASE("Failures are grouped by cause, with their logs", "[report]")
{
    const Scratch scratch;
    scratch.script("run", R"(echo "cc -Werror error_norm.c, attempt $1"
        [ $1 -le 3 ] && echo "a.c:$1: error: tile $1 is too small" >&2 && exit 1
        [ $1 -le 5 ] && echo "b.c:$1: error: no such intrinsic" >&2 && exit 1
        [ $1 -le 6 ] && exit 2
        exit 0)");
    scratch.write("p.json", R"({"parameters": {"x": {"range": [1, 8]}}, "deterministic": true,
                                "stages": [{"name": "run", "run": ["{problem_dir}/run", "{x}"]}]})");
    succeed(scratch, "tune p.json --budget 8");
    check_says(report_text(scratch), {"1. run_failed in run, 3 trials exit status 1: a.c:",
                                      "2. run_failed in run, 2 trials exit status 1: b.c:",
                                      "3. run_failed in run, 1 trial exit status 2 Trial",
                                      "with x=6 cc -Werror error_norm.c, attempt 6", "time (s)"});
}

TEST_CASE("The report names an option that fits nothing", "[report]")
{
    const Scratch scratch;
    scratch.write("t.csv", "a,time,power\n1,1,5\n2,2,6\n");
    succeed(scratch, "import t.csv --name one");
    succeed(scratch, "import t.csv --name two --minimize time*power");
    CHECK(contains(run(scratch, "report --platform none").err, "no results of that platform"));
    CHECK(contains(succeed(scratch, "report --unit tme=ms").err, "did you mean 'time'"));
    CHECK(succeed(scratch, "report --unit power=W --unit time*power=J").err.empty());
}

TEST_CASE("The folded parameters of a wide report are in the order of the problem", "[report]")
{
    const Scratch scratch;
    constexpr int k_width = 45;
    std::string table;
    for (int row = 0; row <= 60; ++row) {
        for (int column = 0; column < k_width; ++column) {
            table += row == 0 ? fmt::format("p{},", 10 + column) : fmt::format("{},", row * (row + column) % 67 % 3);
        }
        table += row == 0 ? "time\n" : fmt::format("{}\n", row);
    }
    scratch.write("t.csv", table);
    succeed(scratch, "import t.csv");
    const std::string text = report_text(scratch);
    const std::size_t start = text.find("15 more parameters Parameter Best ");
    REQUIRE(start != std::string::npos);
    Words names = support::split_words(text.substr(start, text.find("How to use it", start) - start));
    std::erase_if(names, [](const std::string& word) { return word.size() != 3 || word.front() != 'p'; });
    CHECK(names.size() == 15);
    CHECK(std::is_sorted(names.begin(), names.end()));
}

TEST_CASE("The report refuses what it cannot do, and changes nothing", "[report]")
{
    const Scratch scratch;
    CHECK(run(scratch, "report").status == 2);
    CHECK_FALSE(std::filesystem::exists(scratch / "report.html"));
    import_rows(scratch, "", "5,a,ok,1.5,1\n");
    for (const char* options : {"--output lamarck.db", "--output no/r.html", "--output .", "--problem q",
                                "--platform none", "--unit ms", "--output - --json"}) {
        INFO(options);
        CHECK(run(scratch, std::string("report ") + options).status == 2);
    }
    succeed(scratch, "best");
    scratch.write("p.json", R"({"parameters": {"x": [1]}, "units": {"time": 1}})");
    CHECK(contains(run(scratch, "check p.json").err, "units.time"));
}

} // namespace
} // namespace lamarck::testing
