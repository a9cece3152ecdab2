#include "analysis/relevance/relevance_file.hpp"
#include "problems/file/problem_file.hpp"
#include "problems/fixing/fixed_file.hpp"
#include "support/encoding.hpp"
#include "tests/fuzz/target.hpp"

namespace lamarck::fuzz {
namespace {

void read_as_relevance(const std::string& input)
{
    const std::string text = analysis::relevance_text(
        analysis::parse_relevance(support::to_valid_utf8(support::decode_text(input, "f")), "a"));
    require(analysis::relevance_text(analysis::parse_relevance(text, "b")) == text, "what we write reads the same");
}

void read_as_fixed(const std::string& input)
{
    constexpr std::string_view k_text = R"({"name": "p", "parameters": {
        "a": {"values": [1, 2, 4]}, "b": {"range": [0, 1000000000], "step": 32, "when": "a > 1"},
        "c": {"values": ["x", "y"], "virtual": true}, "d": {"values": [true, false]}, "r": {"interval": [0.5, 2.0]}},
        "derived": {"e": "c == 'x'", "f": "a * 2"}, "fixed": {"g": 2}, "constraints": ["d or a < 4"]})";
    static const problems::Problem k_knowledge_problem =
        problems::read_problem({support::parse_json(k_text, "p"), "/p.json"});
    const auto file = as_file(input.starts_with('{') ? "fixed.json" : "fixed.knowledge", input);
    problems::read_fixed_file(file, k_knowledge_problem.space, problems::FixedUse::start);
    problems::read_fixed_file(file, k_knowledge_problem.space, problems::FixedUse::fix);
}

const Target k_findings("findings", [](const std::string& input) {
    feed(input.starts_with('#') ? read_as_relevance : read_as_fixed, input);
});

} // namespace
} // namespace lamarck::fuzz
