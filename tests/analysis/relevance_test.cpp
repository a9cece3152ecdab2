#include "analysis/relevance/clustering.hpp"
#include "analysis/relevance/heuristics.hpp"
#include "analysis/relevance/relevance_file.hpp"
#include "support/error.hpp"
#include "tests/analysis/histories.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include <cmath>

using namespace lamarck;
using problems::Value;
using testing::has;
using testing::TrialHistory;
using testing::values_of;

namespace {

const std::vector<double> k_thesis_counts{1102, 1102, 951, 942, 904, 904, 132};

/// Each switch is on in exactly as many of the best trials as the thesis counts.
TrialHistory thesis_example()
{
    TrialHistory history(testing::numbered_parameters(7, "[0, 1]") + R"(, "z": [1, 2])");
    for (int rank = 0; rank < 1500; ++rank) {
        problems::Assignment values = values_of(R"({"z": 1})");
        for (std::size_t slot = 0; slot < k_thesis_counts.size(); ++slot) {
            values.set("p" + std::to_string(slot), Value(rank < k_thesis_counts[slot] ? 1 : 0));
        }
        history.add(values, 1 + rank / 1000.0);
    }
    return history;
}

/// Merges the closest two classes until few enough are left, as the thesis describes it.
std::vector<int> merge_closest(const std::vector<double>& falling, int classes)
{
    std::vector<std::size_t> starts;
    for (std::size_t index = 1; index < falling.size(); ++index) {
        starts.push_back(index);
    }
    const auto gap = [&](std::size_t start) { return falling[start - 1] - falling[start]; };
    while (std::ssize(starts) >= classes) {
        starts.erase(std::min_element(starts.begin(), starts.end(), [&](auto a, auto b) { return gap(a) < gap(b); }));
    }
    std::vector<int> result;
    result.reserve(falling.size());
    for (std::size_t index = 0; index < falling.size(); ++index) {
        result.push_back(static_cast<int>(std::upper_bound(starts.begin(), starts.end(), index) - starts.begin()));
    }
    return result;
}

} // namespace

TEST_CASE("single linkage gives the thesis's classes", "[relevance]")
{
    CHECK(analysis::single_link_classes(k_thesis_counts, 3) == std::vector{0, 0, 1, 1, 1, 1, 2});
    CHECK(analysis::single_link_classes(k_thesis_counts, 2) == std::vector{0, 0, 0, 0, 0, 0, 1});
    CHECK(analysis::single_link_classes(k_thesis_counts, 1) == std::vector(7, 0));
    CHECK(analysis::single_link_classes(k_thesis_counts, 9) == std::vector{0, 0, 1, 2, 3, 3, 4});
    support::Random random(5);
    for (int draw = 0; draw < 200; ++draw) {
        std::vector<double> figures(1 + random.below(12));
        std::generate(figures.begin(), figures.end(), [&] { return random.unit(); });
        std::sort(figures.rbegin(), figures.rend());
        const int classes = 1 + static_cast<int>(random.below(5));
        REQUIRE(analysis::single_link_classes(figures, classes) == merge_closest(figures, classes));
    }
}

TEST_CASE("the thesis's counts give its threshold, constants and classes", "[relevance]")
{
    const TrialHistory history = thesis_example();
    const analysis::Evidence evidence = history.evidence();
    const auto picks = analysis::drop_worst(evidence);
    for (std::size_t slot = 0; slot < k_thesis_counts.size(); ++slot) {
        CHECK(picks[slot].figure == k_thesis_counts[slot]);
    }
    const analysis::Relevance relevance = analysis::published_relevance(evidence);
    CHECK(relevance.threshold->trials == 1102);
    CHECK(relevance.threshold->cost == Approx(2.101));
    CHECK(relevance.scores.front() == analysis::Score{9, "z", Value(1), true});
    CHECK(relevance.find("p0")->points == 9);
    CHECK(relevance.find("p2")->points == 6);
    CHECK(analysis::published_relevance(evidence, 5).scores.front().points == 15);
}

TEST_CASE("the heuristics agree with a case worked by hand", "[relevance]")
{
    TrialHistory history(R"("a": [0, 1], "b": [0, 1], "c": [0, 1])");
    for (int number = 0; number < 8; ++number) {
        const int a = number / 4;
        const int b = number / 2 % 2;
        const int c = number % 2;
        history.add(problems::Assignment({{"a", Value(a)}, {"b", Value(b)}, {"c", Value(1 - c)}}),
                    1 + 8 * a + 3 * b + c);
    }
    history.add(values_of(R"({"a": 0, "b": 0, "c": 0})"), INFINITY);
    const analysis::Evidence evidence = history.evidence();
    const auto figures = [](const std::vector<analysis::Pick>& picks) {
        return std::vector{picks[0].figure, picks[1].figure, picks[2].figure};
    };
    CHECK(figures(analysis::drop_worst(evidence)) == std::vector<double>{4, 2, 1});
    CHECK(figures(analysis::drop_most_harmful(evidence)) == std::vector<double>{4, 2, 1});
    CHECK(figures(analysis::largest_contrast(evidence, 4)) == std::vector<double>{INFINITY, 3, 1});
    const analysis::Relevance relevance = analysis::published_relevance(evidence);
    CHECK(analysis::relevance_text(relevance) == "#relevance\n9: a: 0\n7: b: 0\n4: c: 1\n");
    CHECK(analysis::top_classes(relevance, 1) == values_of(R"({"a": 0})"));
    CHECK(analysis::top_classes(relevance, 2) == values_of(R"({"a": 0, "b": 0})"));
}

TEST_CASE("the order of equal costs decides nothing", "[relevance]")
{
    TrialHistory history(R"("a": [0, 1], "b": [0, 1])");
    for (int number = 0; number < 40; ++number) {
        history.add(problems::Assignment({{"a", Value(number / 20)}, {"b", Value(number % 2)}}), 2);
    }
    const analysis::Findings findings = history.findings();
    CHECK(analysis::drop_worst(history.evidence())[0].figure == 0);
    CHECK_FALSE(findings.published.threshold);
    CHECK(findings.relevance.scores.front().points == 3);
    CHECK(analysis::top_classes(findings.relevance, 3).empty());
    CHECK(findings.effects->of("a").influence == analysis::Influence::inert);
}

TEST_CASE("relevance files keep names, points and the types of values", "[relevance]")
{
    const std::vector<Value> values{
        Value(true), Value(-4),    Value(2.0),    Value(1e-7), Value("true"), Value("4"), Value("a: \"b\" # c\n"),
        Value(""),   Value("1,5"), Value("größe")};
    analysis::Relevance relevance{4};
    for (const Value value : values) {
        relevance.scores.push_back(
            {12 - static_cast<int>(relevance.scores.size()), "p" + std::to_string(relevance.scores.size()), value});
    }
    const analysis::Relevance read = analysis::parse_relevance(analysis::relevance_text(relevance), "a");
    CHECK(read.scores == relevance.scores);
    CHECK(read.classes == 4);
    CHECK(read.scores[2].value.type() == Value::Type::real);
}

TEST_CASE("a relevance file reads as people save it", "[relevance]")
{
    const testing::Scratch scratch;
    const auto file =
        scratch.write("a.relevance", "\xEF\xBB\xBF==> 2D xeon <==\r\n# Relevance\r\n\r\n6:\tsmoother:\tRBGS # ours\r\n"
                                     "9:    loops:      TRUE  \r\n// old\r\n6 : kind : 'a b'");
    CHECK(analysis::relevance_text(analysis::read_relevance(file)) ==
          "#relevance\n9: loops: true\n6: smoother: \"RBGS\"\n6: kind: \"a b\"\n");
}

TEST_CASE("a bad relevance file is refused with its line and the remedy", "[relevance]")
{
    const auto [text, complaint] = GENERATE(table<std::string, std::string>({
        {"", "a: has no line '#relevance'"},
        {"9: x: 1\n#relevance", "a:1: '9: x: 1' comes before"},
        {"#relevance\n9: x", "a:2: '9: x' is no score"},
        {"#relevance\n9: x:", "a:2: '9: x:' is no score"},
        {"#relevance\nnine: x: 1", "a:2: 'nine' is no number of points"},
        {"#relevance\n99999999999: x: 1", "from 0 to 300"},
        {"#relevance\n9: x: 1\n\n6: x: 2", "a:4: 'x' already has a value in line 2"},
        {"#relevance\n9: x: 1,5", "a:2: '1,5' could be"},
        {"#relevance\n\n9: x: \"open", "a:3"},
    }));
    CHECK_THROWS_AS(analysis::parse_relevance(text, "a"), support::InputError);
    CHECK_THROWS_WITH(analysis::parse_relevance(text, "a"), has(complaint));
}
