#include "evaluator/outputs/comparison.hpp"
#include "support/pattern.hpp"
#include "support/random.hpp"
#include "tests/harness/catch.hpp"

#include <ctime>

#include <fmt/chrono.h>

using namespace lamarck;
using evaluator::OutputReference;
using evaluator::RunOutput;
using testing::has;

namespace {

using Given = std::map<std::string, std::string>;

RunOutput printing(const std::string& out, Given given = {}, const std::string& err = "", double cpu_seconds = 100)
{
    return {{{RunOutput::Source::Kind::out, "", out}, {RunOutput::Source::Kind::err, "", err}},
            std::move(given),
            cpu_seconds,
            cpu_seconds};
}

/// What the baseline's runs teach, after it was stored and read again.
class Learnt {
public:
    explicit Learnt(const std::vector<RunOutput>& runs, problems::OutputRule rule = {}) : m_rule(std::move(rule))
    {
        m_reference.stages["run"] = runs.front();
        for (const RunOutput& run : runs) {
            evaluator::learn_variation(m_rule, m_reference, "run", run);
        }
        m_reference = OutputReference::from_text(m_reference.text()).value();
    }

    std::vector<problems::OutputDifference> differences(const RunOutput& run) const
    {
        return evaluator::find_differences(m_rule, m_reference, "run", run);
    }

    /// Empty if there is none.
    std::string first(const RunOutput& run) const
    {
        const auto all = differences(run);
        return all.empty() ? "" : all.front().description;
    }

    std::vector<std::string> compared() const { return evaluator::describe_compared(m_reference); }

private:
    problems::OutputRule m_rule;
    OutputReference m_reference;
};

} // namespace

TEST_CASE("output agrees exactly or within a tolerance, and a difference is placed")
{
    CHECK(Learnt({printing("sum  1.5\n")}).first(printing("sum 1.5\r\n\n")).empty());
    CHECK(Learnt({printing("a\nsum 1.5")}).first(printing("a\nsum 1.50001")) ==
          "line 2 has '1.50001' in place of '1.5'");
    const problems::OutputRule loose{.relative = 1e-6, .absolute = 1e-12};
    CHECK(Learnt({printing("x=1.0000000,-2.5D+03 0")}, loose).first(printing("x=1.0000009,-2500.001 3e-13")).empty());
    for (const char* wrong :
         {"x=1.00001 7", "x=nan 7", "x=-1.0 7", "x=inf 7", "y=1.0 7", "x=1.0", "x=1.0 7 8", "x=1.07", ""}) {
        CAPTURE(wrong);
        CHECK(!Learnt({printing("x=1.0 7")}, loose).first(printing(wrong)).empty());
    }
    CHECK(!Learnt({printing("hash 12345678901234567890")}, loose).first(printing("hash 12345678901234567891")).empty());
    CHECK_THAT(Learnt({printing("a\nb\nc")}).first(printing("a\nc\nb")), has("out of order"));
    CHECK_THAT(Learnt({printing("step 1\nstep 2\nend")}).first(printing("step 1\nend")), has("line 2 is missing"));
}

TEST_CASE("what varies in the baseline drops out field by field, whatever it is called")
{
    const Learnt learnt({printing("impact time: 42.17 after 1.2 s\nrate 1,204,551\nat 0x7f3a\n7,0.51"),
                         printing("impact time: 42.17 after 850 ms\nrate 988,100\nat 0x1bb2\n7,0.49")});
    CHECK(learnt.first(printing("impact time: 42.17 after 1m2.5s\nrate 12\nat 0x0001\n7,100.5")).empty());
    CHECK(learnt.first(printing("impact time: 0.00 after 1 s\nrate 1\nat 0x1\n7,0.5")) ==
          "line 1 has '0.00' in place of '42.17'");
    CHECK(learnt.first(printing("impact time: 42.17 after 1 s\nrate 1\nat 0x1\n8,0.5")) ==
          "line 4 has '8' in place of '7'");
    CHECK(learnt.compared() == std::vector<std::string>{"the standard output (2 numbers, 0 lines of text)"});
    CHECK(Learnt({printing("took 0.5"), printing("took 0.6")}).compared().empty());
}

TEST_CASE("the rows of a table share what is learnt about a column, and a few lines do not")
{
    const auto table = [](int rows, int odd_row, const std::string& cells) {
        std::string text;
        for (int row = 1; row <= rows; ++row) {
            text += fmt::format("{} {}\n", row, row == odd_row ? cells : "1.5 0.03");
        }
        return printing(text);
    };
    const Learnt many({table(20, 0, ""), table(20, 5, "1.5 0.04")});
    CHECK(many.first(table(20, 18, "1.5 0.01")).empty());
    CHECK(!many.first(table(20, 18, "1.6 0.03")).empty());
    CHECK(!Learnt({table(2, 0, ""), table(2, 1, "1.5 0.04")}).first(table(2, 2, "1.5 0.00")).empty());
    CHECK(!Learnt({printing("42\n0.5"), printing("42\n0.6")}).first(printing("43\n0.5")).empty());
    CHECK(!Learnt({printing("e 1\ne 2\ne 3", {{"m", "3"}})}).first(printing("e nan\ne nan", {{"m", "2"}})).empty());
}

TEST_CASE("a long line that differs everywhere gives a few places")
{
    std::string ones;
    std::string twos;
    for (int count = 0; count < 20000; ++count) {
        ones += "1.5 ";
        twos += "2.5 ";
    }
    CHECK(Learnt({printing(ones)}).differences(printing(twos)).size() == 50);
    CHECK(Learnt({printing(ones), printing(twos)}).compared().empty());
}

TEST_CASE("a result with rounding errors stays a result")
{
    const Learnt learnt({printing("norm 1.000000000001"), printing("norm 1.000000000003")});
    CHECK(learnt.first(printing("norm 1.000000000020")).empty());
    CHECK(!learnt.first(printing("norm 1.001000000000")).empty());
    CHECK(!Learnt({printing("pi 3.13"), printing("pi 3.15")}).first(printing("pi -nan")).empty());
}

TEST_CASE("lines may come in another order or number if they do in the baseline")
{
    const Learnt ranks({printing("rank 0: 5\nrank 1: 6"), printing("rank 1: 6\nrank 0: 5")});
    CHECK(ranks.first(printing("rank 1: 6\nrank 0: 5")).empty());
    CHECK(!ranks.first(printing("rank 1: 7\nrank 0: 5")).empty());
    const Learnt progress({printing("10 %\n60 %\nsum 3"), printing("50 %\nsum 3")});
    CHECK(progress.first(printing("sum 3")).empty());
    CHECK(!progress.first(printing("sum 4")).empty());
}

TEST_CASE("what a run was given may come back in its output")
{
    const Given before{{"flags", "-O2"}, {"threads", "4"}, {"vectorize", "false"}, {"tile", "32"}};
    const Given after{{"flags", "-O3 -falign-loops=32 -flto"}, {"threads", "2"}, {"vectorize", "true"}, {"tile", "64"}};
    const std::string text =
        "flags: '-O2' -lm\n4 threads, k32\nVectorized: 0\nok 1\nsum 9\nhello 0\nhello 1\nhello 2\nhello 3";
    const std::string echoed =
        "flags: '-O3 -falign-loops=32 -flto' -lm\n2 threads, k64\nVectorized: 1\nok 1\nsum 9\nhello 0\nhello 1";
    const Learnt learnt({printing(text, before)});
    CHECK(learnt.first(printing(echoed, after)).empty());
    CHECK(learnt.differences(printing(echoed, before)).size() >= 4);
    CHECK(!Learnt({printing("failed 0", before)}).first(printing("failed 1", after)).empty());
    CHECK(!Learnt({printing("sum 4", before)}).first(printing("sum 3", after)).empty());
    CHECK(!Learnt({printing("4 threads", before)}, {.is_exact = true}).first(printing("2 threads", after)).empty());
}

TEST_CASE("dates of these years, times of day and CPU times are no results")
{
    const std::tm now = fmt::gmtime(std::time(nullptr));
    const int year = now.tm_year + 1900;
    const Learnt learnt({printing(fmt::format("built Jan  3 {0} 09:00:01, run {0}-01-09T10:00:00Z: 5", year))});
    CHECK(learnt.first(printing(fmt::format("built Feb 14 {0} 23:10:59, run {0}-02-15T00:01:02Z: 5", year))).empty());
    CHECK(!learnt.first(printing(fmt::format("built Feb 14 {0} 23:10:59, run {0}-02-15T00:01:02Z: 6", year))).empty());
    CHECK(!Learnt({printing("impact on 2136-09-22")}).first(printing("impact on 2136-09-23")).empty());
    const Learnt clocked({printing("used 0.50", {}, "", 0.51)});
    CHECK(clocked.first(printing("used 0.30", {}, "", 0.31)).empty());
    CHECK(!clocked.first(printing("used 0.00", {}, "", 0.31)).empty());
}

TEST_CASE("the error stream may have further warnings, but no other results")
{
    const Learnt learnt({printing("", {}, "Note: underflow\nenergy 4.5\nPASSED")});
    CHECK(learnt.first(printing("", {}, "Note: underflow\nwarning: cannot bind thread 3\nenergy 4.5\nPASSED")).empty());
    for (const char* wrong : {"Note: underflow\nenergy 4.6\nPASSED", "Note: underflow\nenergy 4.5\nFAILED",
                              "Note: underflow\nenergy 4.5"}) {
        CHECK_THAT(learnt.first(printing("", {}, wrong)), has("the error stream"));
    }
}

TEST_CASE("the regex of a difference takes that field from both outputs, and no other")
{
    const std::string before = "  x[3] = 1.5, n (all): 17 in 2 ms";
    const std::string after = "  x[3] = 1.5, n (all): 18 in 2 ms";
    const auto differences = Learnt({printing(before)}).differences(printing(after));
    REQUIRE(differences.size() == 1);
    const support::Pattern pattern(differences.front().regex);
    CHECK(pattern.matches(before).at(0).whole == "17");
    CHECK(pattern.matches(after).at(0).whole == "18");
}

TEST_CASE("whatever two runs of the baseline print, both then agree with the reference")
{
    const std::vector<std::string> pieces{"1", "2.5", "-3e4", " ", " ",   "\n",   "\n", "a",
                                          "b", "ms",  ",",    ":", "nan", "\xff", "0x1"};
    support::Random random(1);
    const auto text = [&] {
        std::string all;
        for (int count = 0; count < 12; ++count) {
            all += random.pick(pieces);
        }
        return all;
    };
    for (int round = 0; round < 500; ++round) {
        const RunOutput first = printing(text());
        const RunOutput second = printing(text());
        CAPTURE(first.sources[0].text, second.sources[0].text);
        const Learnt learnt({first, second});
        REQUIRE(learnt.first(first).empty());
        REQUIRE((learnt.first(second).empty() || second.sources[0].text.find("nan") != std::string::npos));
    }
}
