#include "tests/harness/catch.hpp"

#include "support/encoding.hpp"
#include "support/numbers.hpp"
#include "support/pattern.hpp"
#include "support/quantity.hpp"
#include "support/random.hpp"
#include "support/text.hpp"
#include "tests/harness/scratch.hpp"

#include <bit>
#include <cmath>

using namespace lamarck::support;
using lamarck::testing::has;

namespace {

std::string utf16(std::u16string_view text, std::endian order)
{
    std::string bytes;
    for (const char16_t unit : text) {
        const auto low = static_cast<char>(unit & 0xFFU);
        const auto high = static_cast<char>(unit >> 8U);
        bytes += order == std::endian::little ? std::string{low, high} : std::string{high, low};
    }
    return bytes;
}

} // namespace

TEST_CASE("a number is read whole or not at all")
{
    CHECK(parse_integer("+42") == 42);
    CHECK(parse_integer("-9223372036854775808") == INT64_MIN);
    CHECK_FALSE(parse_integer("9223372036854775808"));
    CHECK_FALSE(parse_integer("4.0"));
    CHECK(parse_real("1.5D+02") == 150);
    CHECK(parse_real("-.5e1") == -5);
    CHECK(std::isnan(parse_real("-nan").value_or(0)));
    for (const char* text : {"", "+", "+-1", "1,5", "1 ", " 1", "1.5s", "0x10", "1e", "2d", "1e999", "1.2.3"}) {
        CAPTURE(text);
        CHECK_FALSE(parse_real(text));
        CHECK_FALSE(parse_integer(text));
    }
}

TEST_CASE("every finite real reads back from its text, which never looks like an integer")
{
    CHECK(format_real(2) == "2.0");
    CHECK(format_real(1e-5) == "1e-05");
    CHECK(round_to_digits(0.1 + 0.2, 14) == 0.3);
    Random random(1);
    for (int i = 0; i < 3000; ++i) {
        const double value =
            i % 2 == 0 ? std::bit_cast<double>(random.below(SIZE_MAX)) : static_cast<double>(random.below(100000));
        if (std::isfinite(value)) {
            REQUIRE(parse_real(format_real(value)) == value);
            REQUIRE_FALSE(parse_integer(format_real(value)));
        }
    }
}

TEST_CASE("durations")
{
    const std::vector<std::pair<std::string, double>> cases{
        {"90", 90},         {"1.5s", 1.5},     {"250ms", 0.25}, {"10 MIN", 600},    {"1h30m", 5400},
        {" 1h 30m ", 5400}, {"2d", 2 * 86400}, {"1e3", 1000},   {"01:30:00", 5400}, {"1d12h", 36 * 3600}};
    for (const auto& [text, seconds] : cases) {
        CHECK(parse_duration(text) == seconds);
    }
    for (const char* text : {"", "s", "-1", "-1s", "1,5h", "1:30", "1h30", "1d2", "1D12", "nan", "inf", "3 weeks"}) {
        CAPTURE(text);
        CHECK_FALSE(parse_duration(text));
    }
    CHECK(format_duration(0.25) == "0.25s");
    CHECK(format_duration(59.7) == "1m00s");
    CHECK(format_duration(185) == "3m05s");
    CHECK(format_duration(26400) == "7h20m");
}

TEST_CASE("sizes in bytes")
{
    CHECK(parse_bytes("4096") == 4096U);
    CHECK(parse_bytes("512k") == 512U << 10U);
    CHECK(parse_bytes("1.5G") == 3U << 29U);
    CHECK(parse_bytes("2GiB") == parse_bytes(" 2048 mb "));
    for (const char* text : {"", "G", "-1G", "1,5G", "2X", "2Gx", "1G 1M", "99999999999T"}) {
        CAPTURE(text);
        CHECK_FALSE(parse_bytes(text));
    }
    CHECK(format_bytes(3U << 29U) == "1.5 GiB");
    CHECK(with_separators(999) == "999");
    CHECK(with_separators(1'002'003) == "1,002,003");
}

TEST_CASE("text reads alike under every byte-order mark and with every line end")
{
    const std::string clean = "a;µs\n𝄞€\n";
    CHECK(decode_text(clean, "f") == clean);
    CHECK(decode_text("\xEF\xBB\xBF" + replace_all(clean, "\n", "\r\n"), "f") == clean);
    CHECK(decode_text(replace_all(clean, "\n", "\r"), "f") == clean);
    for (const std::endian order : {std::endian::little, std::endian::big}) {
        CHECK(decode_text(utf16(u"\uFEFFa;µs\r\n𝄞€\r\n", order), "f") == clean);
        CHECK_THROWS_WITH(decode_text(utf16(u"\uFEFFa\nb", order) + "x", "f"), has("f:2: is not UTF-16"));
        CHECK_THROWS_WITH(require_utf8(decode_text(utf16(u"a\n", order), "f"), "f"), has("f:1: has a zero byte"));
    }
    CHECK(decode_text(std::string("\xFF\xFE\0\0\xB5\0\0\0", 8), "f") == "µ");
}

TEST_CASE("a stray byte changes nothing else, and is refused with its line where text must be UTF-8")
{
    const std::string bytes = "µs\n\xB5s\n€";
    CHECK(decode_text(bytes, "f") == bytes);
    CHECK(to_valid_utf8(bytes) == "µs\n\uFFFDs\n€");
    CHECK_THROWS_WITH(require_utf8(bytes, "f"), has("f:2: the byte 0xB5 is not UTF-8; save the file as UTF-8"));
}

TEST_CASE("one table of units serves headings, conversions and symbols")
{
    CHECK(unit_symbol("Milliseconds") + unit_symbol("miliseconds") + unit_symbol("usec") + unit_symbol("GB/s") ==
          "msmsµsGB/s");
    CHECK(unit_factor("us", "ms") == 1e-3);
    CHECK(unit_factor("GB/s", "MB/s") == 1000);
    CHECK(unit_factor("cycles", "Cycles") == 1);
    CHECK_FALSE(unit_factor("ms", "J"));
    const std::vector<std::pair<std::string, double>> headings{
        {"Time (ms)", 1e-3}, {"StartUs", 1e-6}, {"power_mW", 1e-3}, {"Power [kW]", 1e3}, {"wall (min)", 60},
        {"time_min", 0},     {"image_h", 0},    {"status", 0},      {"size (MB)", 0}};
    for (const auto& [heading, factor] : headings) {
        CAPTURE(heading);
        CHECK(unit_ending(heading).value_or(Unit{.factor = 0}).factor == factor);
    }
}

TEST_CASE("only a rounding error is taken off a real")
{
    CHECK(without_rounding_error(0.1 + 0.2) == 0.3);
    CHECK(without_rounding_error(9.99999999999998) == 10);
    CHECK(without_rounding_error(0.6151706407777544) == 0.6151706407777544);
    CHECK(without_rounding_error(1.0000000001) == 1.0000000001);
}

TEST_CASE("malformed UTF-8 is recognised, and any bytes become sound UTF-8")
{
    for (const char* bytes : {"\xC0\x80", "\xE0\x80\x80", "\xED\xA0\x80", "\xF0\x80\x80\x80", "\xF4\x90\x80\x80",
                              "\x80", "\xE2\x82", "\xC3"}) {
        for (std::size_t ascii = 0; ascii < 18; ++ascii) {
            CHECK_FALSE(is_valid_utf8(std::string(ascii, 'a') + bytes));
            CHECK_FALSE(is_valid_utf8(std::string(ascii, 'a') + bytes + "then more text"));
        }
    }
    CHECK(is_valid_utf8("\xE0\xA0\x80\xED\x9F\xBF\xF0\x90\x80\x80\xF4\x8F\xBF\xBF"));
    Random random(2);
    for (int i = 0; i < 2000; ++i) {
        std::string bytes = i % 3 == 0 ? "\xFF\xFE" : "";
        for (std::size_t left = random.below(9); left > 0; --left) {
            bytes += static_cast<char>(random.below(256));
        }
        REQUIRE(is_valid_utf8(to_valid_utf8(bytes)));
    }
}

TEST_CASE("text in a message cannot steer a terminal, and is never cut inside a character")
{
    CHECK(printable("a\x1b[2J\r\n\tb\r\u009b1mä°") == "a?[2J\n\tb??1mä°");
    CHECK(in_quotes("a\n\x1b\u009b°") == R"('a\x0a\x1b\x9b°')");
    std::string euros;
    for (int i = 0; i < 100; ++i) {
        euros += "€";
    }
    CHECK(in_quotes(euros).size() < 170);
    CHECK(is_valid_utf8(in_quotes(euros)));
    for (std::size_t bytes = 0; bytes < 10; ++bytes) {
        CHECK(tail(euros, bytes) == euros.substr(0, bytes / 3 * 3));
    }
    CHECK(tail("one\ntwo\nthree\n", 9) == "three\n");
}

TEST_CASE("words, lines and shell quoting")
{
    CHECK(trim("\u00a0 à\t\u00a0") == "à");
    CHECK(split_words(" a\tb  c\n") == std::vector<std::string>{"a", "b", "c"});
    CHECK(split_lines("a\r\n\nb") == std::vector<std::string_view>{"a", "", "b"});
    CHECK(replace_all("aaa", "a", "aa") == "aaaaaa");
    CHECK(shell_quote("-O3") == "-O3");
    CHECK(shell_quote("") == "''");
    CHECK(shell_quote("it's $HOME") == R"('it'\''s $HOME')");
}

TEST_CASE("a slip gets a suggestion, and a strange word the list")
{
    const std::vector<std::string> keys{"values", "range", "step"};
    CHECK(closest("vaules", keys) == "values");
    CHECK(closest("RANGE", keys) == "range");
    CHECK(suggest("setp", keys) == "did you mean 'step'?");
    CHECK(suggest("colour", keys) == "use one of: values, range, step");
}

TEST_CASE("patterns match line by line, on lines of any length")
{
    CHECK(Pattern(R"(^t: (\S+)$)").find_all("t: 1\nxt: 2\nt: 3\n") == std::vector<std::string_view>{"1", "3"});
    CHECK(Pattern("a.*").find_all("ab\nc") == std::vector<std::string_view>{"ab"});
    CHECK(Pattern("^(x.*)$").find_all(std::string(1'000'000, 'x')).size() == 1);
    CHECK_THROWS_WITH(Pattern("(a"), has("'(a' is not a regular expression"));
}
