#include "evaluator/cluster/allocation.hpp"
#include "evaluator/meters/event_names.hpp"
#include "problems/placement.hpp"
#include "support/encoding.hpp"
#include "support/formats/decimal_mark.hpp"
#include "support/local_time.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"
#include "tests/fuzz/target.hpp"

#include <cmath>

namespace lamarck::fuzz {
namespace {

void read_as_quantity(const std::string& input)
{
    support::parse_integer(input);
    if (const auto real = support::parse_real(input); real && !std::isnan(*real)) {
        require(support::parse_real(support::format_real(*real)) == real, "a real reads back the same");
    }
    if (const auto seconds = support::parse_duration(input)) {
        support::format_duration(*seconds);
    }
    if (const auto bytes = support::parse_bytes(input)) {
        support::format_bytes(*bytes);
    }
    if (const auto moment = support::parse_local_time(input, 1'900'000'000)) {
        support::format_local_time(*moment);
    }
    support::DecimalMark mark;
    mark.observe(input);
    if (!mark.parse(input)) {
        mark.explain(input);
    }
}

/// Encodings, and the short texts of options and variables.
const Target k_word("word", [](const std::string& input) {
    const std::string text = support::to_valid_utf8(support::decode_text(input, "f"));
    require(support::is_valid_utf8(support::compose(text)), "decoded text is UTF-8");
    require(support::is_valid_utf8(support::in_quotes(text)), "shortening splits no character");
    read_as_quantity(input);
    evaluator::parse_cpu_counts(input);
    // The suggestion for an unknown event would take most of the fuzzer's time.
    if (input.find_first_of("/-") != std::string::npos) {
        evaluator::parse_event(input);
    }
    problems::parse_count(input);
});

} // namespace
} // namespace lamarck::fuzz
