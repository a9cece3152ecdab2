#include "support/local_time.hpp"
#include "support/random.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/variable.hpp"

using namespace lamarck;

namespace {

// Rules, so that no zone files are needed. In 2031 the clocks change on 30 March and 26 October.
const char* const k_berlin = "CET-1CEST,M3.5.0,M10.5.0/3";

std::string deadline(const std::string& text, const std::string& now)
{
    const auto moment = support::parse_local_time(text, support::parse_local_time(now, 0).value());
    return moment ? support::format_universal_time(*moment) : "refused";
}

} // namespace

TEST_CASE("a deadline is the next time that the wall clock shows it", "[campaign]")
{
    const testing::Variable zone("TZ", k_berlin);
    const auto [text, now, expected] = GENERATE(table<std::string, std::string, std::string>({
        {"07:00", "2031-01-10 18:00", "2031-01-11T06:00:00Z"},
        {" 7:00 ", "2031-01-10 06:59", "2031-01-10T06:00:00Z"},
        {"07:00", "2031-01-10 07:00", "2031-01-11T06:00:00Z"},
        {"07:00:30", "2031-12-31 18:00", "2032-01-01T06:00:30Z"},
        {"7.30", "2031-07-10 18:00", "2031-07-11T05:30:00Z"},
        {"7AM", "2031-01-10 18:00", "2031-01-11T06:00:00Z"},
        {"7:15 pm", "2031-01-10 18:00", "2031-01-10T18:15:00Z"},
        {"12am", "2031-01-10 18:00", "2031-01-10T23:00:00Z"},
        {"24:00", "2031-01-10 18:00", "2031-01-10T23:00:00Z"},
        {"Mon 07:00", "2031-01-10 18:00", "2031-01-13T06:00:00Z"},
        {"friday 17:00", "2031-01-10 18:00", "2031-01-17T16:00:00Z"},
        {"2031-02-01T07:00", "2031-01-10 18:00", "2031-02-01T06:00:00Z"},
        {"2031-02-01T07:00:00Z", "2031-01-10 18:00", "2031-02-01T07:00:00Z"},
        // A night of twelve hours and one of fourteen.
        {"07:00", "2031-03-29 18:00", "2031-03-30T05:00:00Z"},
        {"07:00", "2031-10-25 18:00", "2031-10-26T06:00:00Z"},
        // A time that is skipped, and one that comes twice.
        {"02:30", "2031-03-29 18:00", "2031-03-30T01:00:00Z"},
        {"02:30", "2031-10-25 18:00", "2031-10-26T00:30:00Z"},
        {"02:30", "2031-10-26T00:45Z", "2031-10-26T01:30:00Z"},
    }));
    CAPTURE(text, now);
    CHECK(deadline(text, now) == expected);
}

TEST_CASE("what is no time of day is refused", "[campaign]")
{
    const std::string text = GENERATE("", "7", "8h", "25:00", "07:60", "7.5", "07:00x", "13pm", "mon", "tomorrow",
                                      "2031-02-30 07:00", "2031-02-01", "-1:00");
    CAPTURE(text);
    CHECK(deadline(text, "2031-01-10 18:00") == "refused");
}

TEST_CASE("in any zone, the time that a moment shows leads back to that moment", "[campaign]")
{
    const testing::Variable zone("TZ", GENERATE(k_berlin, "NZST-12NZDT,M9.5.0,M4.1.0/3", "NST3:30NDT,M3.2.0,M11.1.0"));
    support::Random random(1);
    for (int round = 0; round < 3000; ++round) {
        const auto moment = static_cast<std::time_t>(1'900'000'000 + random.below(40'000'000));
        const std::string shown = support::format_local_time(moment);
        const std::size_t start = std::string_view("Sun 2031-03-30 ").size();
        const std::string time = shown.substr(start, shown.rfind(' ') - start);
        REQUIRE(support::parse_local_time(time, moment - 1 - static_cast<std::time_t>(random.below(3000))) == moment);
    }
}
