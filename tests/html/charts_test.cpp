#include "html/chart.hpp"
#include "support/random.hpp"
#include "support/text.hpp"
#include "tests/harness/catch.hpp"

#include <cmath>
#include <set>

namespace lamarck::html {
namespace {

std::string labels_of(const Scale& scale, std::size_t most)
{
    std::vector<std::string> labels;
    for (const Tick& tick : scale.ticks(most)) {
        labels.push_back(tick.label);
    }
    return support::join(labels, " ");
}

TEST_CASE("Text cannot become markup", "[html]")
{
    CHECK(tag_with("p.a b", {{"id", R"("><x)"}}, {"<b>&amp;", tag("i", {"\x1b"})}).markup() ==
          R"(<p class="a b" id="&quot;&gt;&lt;x">&lt;b&gt;&amp;amp;<i>?</i></p>)");
    CHECK(Html("caf\xE9 <").markup() == "caf\uFFFD &lt;");
    CHECK(shortened("äöü_größe_x", 7) == "äöü…e_x");
    CHECK(shortened("äöü", 3) == "äöü");
}

TEST_CASE("Ticks are round", "[html]")
{
    CHECK(labels_of(Scale::linear(0.08, 0.31), 6) == "0.10 0.15 0.20 0.25 0.30");
    CHECK(labels_of(Scale::linear(-1, 1), 3) == "−1 0 1");
    CHECK(labels_of(Scale::linear(1000.01, 1000.03), 3) == "1000.01 1000.02 1000.03");
    CHECK(labels_of(Scale::counting(0, 2), 10) == "0 1 2");
    CHECK(labels_of(Scale::logarithmic(1, 100'000), 6) == "1 10 100 1,000 10,000 100,000");
    CHECK(labels_of(Scale::logarithmic(0.9, 11), 4) == "1 2 5 10");
}

TEST_CASE("Any range gets distinct ticks within its ends", "[html]")
{
    support::Random random(1);
    for (int round = 0; round < 3000; ++round) {
        const double low = std::pow(10, 60 * random.unit() - 30);
        const double high = round % 10 == 0 ? low : low * (1 + std::pow(10, 16 * random.unit() - 8));
        const Scale scale = round % 3 == 0   ? Scale::logarithmic(low, high)
                            : round % 3 == 1 ? Scale::linear(low, high)
                                             : Scale::linear(-high, -low);
        const std::size_t most = 2 + random.below(10);
        std::set<std::string> labels;
        const std::vector<Tick> ticks = scale.ticks(most);
        INFO(low << " to " << high << ": " << labels_of(scale, most));
        for (const Tick& tick : ticks) {
            labels.insert(tick.label);
            REQUIRE(std::abs(scale.share_of(tick.value) - 0.5) < 0.5001);
        }
        REQUIRE(labels.size() == ticks.size());
        REQUIRE(ticks.size() >= 2);
        REQUIRE(ticks.size() <= std::max<std::size_t>(most, 5));
    }
}

TEST_CASE("A chart keeps its marks within its axes, and a cloud within a size", "[html]")
{
    Chart chart("", {.width = 200, .height = 100, .left = 86}, {Scale::linear(0, 1), "x"}, {Scale::linear(0, 1), "y"});
    chart.dot({0.5, 0.25}, {"a"});
    chart.dot({-1e308, INFINITY}, {"b"});
    CHECK(support::contains(chart.html().markup(), R"(class="a" cx="136" cy="83")"));
    CHECK(support::contains(chart.html().markup(), R"(class="b beyond" cx="86" cy="8")"));

    support::Random random(1);
    std::vector<Point> points(100'000);
    for (Point& point : points) {
        point = {random.unit(), random.unit()};
    }
    chart.cloud(points, "c");
    CHECK(chart.html().markup().size() < 15'000);
}

} // namespace
} // namespace lamarck::html
