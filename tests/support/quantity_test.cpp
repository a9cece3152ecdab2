#include "support/quantity.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;

TEST_CASE("a unit is known by its prefix and its dimension")
{
    const auto [text, dimension, factor] =
        GENERATE(table<std::string, std::string, double>({{" s", "s", 1},
                                                          {"ms,", "s", 1e-3},
                                                          {" µs", "s", 1e-6},
                                                          {" (msec)", "s", 1e-3},
                                                          {" minutes", "s", 60},
                                                          {" MB/s", "B/s", 1e6},
                                                          {" GiB", "B", 0x1p30},
                                                          {" GFLOPS", "flop/s", 1e9},
                                                          {" MFlop/s", "flop/s", 1e6},
                                                          {" Mlookups/s", "lookups/s", 1e6},
                                                          {" mJ", "J", 1e-3}}));
    const auto found = support::leading_unit(text);
    REQUIRE(found);
    CHECK(found->unit.dimension == dimension);
    CHECK(found->unit.factor == factor);
    for (const char* other : {" steps", " m", " s=3", " h: 2", " (s", "", " 5", " m/s"}) {
        CHECK_FALSE(support::leading_unit(other));
    }
}

TEST_CASE("a duration in several parts is read whole")
{
    const auto [text, seconds, length] = GENERATE(table<std::string, double, std::size_t>({{"1m2.500s,", 62.5, 8},
                                                                                           {"1h 2min 3s", 3723, 10},
                                                                                           {"0m0,25s", 0.25, 7},
                                                                                           {"1:02.50elapsed", 62.5, 7},
                                                                                           {"1:02:03", 3723, 7}}));
    const auto found = support::leading_duration(text);
    REQUIRE(found);
    CHECK(found->seconds == seconds);
    CHECK(found->length == length);
    for (const char* other : {"2.5s", "1m", "1:5", "1:600", "3ms 4s", "m2s"}) {
        CHECK_FALSE(support::leading_duration(other));
    }
}
