#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include "problems/space/sampler.hpp"
#include "problems/space/size.hpp"
#include "problems/space/solver.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

#include <set>

using namespace lamarck;
using namespace lamarck::problems;
using testing::has;

namespace {

using Seen = std::set<std::vector<Gene>>;

/// A space of one-letter parameters that share a domain.
Space space_of(std::string_view names, const std::string& domain, const std::vector<std::string>& constraints)
{
    std::vector<std::string> parameters;
    for (const char name : names) {
        parameters.push_back(std::string{'"', name, '"', ':'} + domain);
    }
    return testing::problem_from(R"({"parameters": {)" + support::join(parameters, ",") + R"(}, "constraints": )" +
                                 support::Json::array_of(constraints).dump() + "}")
        .space;
}

bool is_valid(const Space& space, const Configuration& configuration)
{
    return space.match(space.searched(configuration)).configuration == configuration;
}

/// Takes new configurations until there are none or `most`.
Seen take_new(Sampler& sampler, const Space& space, std::size_t most)
{
    support::Random random(12);
    Seen seen;
    while (seen.size() < most) {
        const auto next = sampler.draw_new(random, [&](const Configuration& c) { return seen.contains(c.genes); });
        if (!next) {
            break;
        }
        REQUIRE(is_valid(space, *next));
        REQUIRE(seen.insert(next->genes).second);
    }
    return seen;
}

struct RareCase {
    std::string names;
    std::string domain;
    std::vector<std::string> constraints;
};

/// In each, at most one in a million is valid.
std::vector<RareCase> rare_cases()
{
    return {
        {"abcd",
         R"({"range": [1, 1e6]})",
         {"a % 32 == 0", "b % 32 == 0", "c % 32 == 0", "d % 32 == 0", "a + b > c + d"}},
        {"abc", R"({"range": [2, 100000]})", {"a % b == 0", "b % c == 0", "a > b > c"}},
        {"abcd", R"({"range": [1, 1e6]})", {"a + b + c + d == 1000000"}},
        {"abcdef", R"({"range": [1, 1000]})", {"a + b + c + d + e + f <= 250"}},
        {"abc", R"({"range": [1, 4096]})", {"a * b * c == 4096"}},
        {"ab", R"({"range": [1, 1e9]})", {"1000 <= a * b <= 100000"}},
        {"abc", R"({"range": [1, 1e9]})", {"a == b", "c == 2 * b + 1"}},
        {"abcdefghij", R"({"range": [1, 1000]})", {"a < b < c < d < e < f < g < h < i < j"}},
        {"abcdefgh", R"(["p", "q", "r", "s", "t", "u", "v", "w", "x", "y"])", {"a == b == c == d == e == f == g == h"}},
        {"abc", R"({"interval": [0.6, 1.4]})", {"abs(a - b) < 1e-4", "abs(b + c - 2) < 1e-4"}},
        {"ab", R"({"range": [1, 1e9]})", {"a == b + 7 or 'x' == 'y'"}},
        {"abc", R"({"range": [1, 1e9]})", {"a == b if c % 2 else a == 2 * b"}},
        {"ab", R"({"range": [1, 1e9]})", {"a in [64, 4096, 1000000]", "b > a"}},
        {"a", R"({"range": [1, 1e9]})", {"not a % 1048576"}},
        {"abcdefghijklmnopqrstuvwxyz", "[0, 1, 2]", {"a+b+c+d+e+f+g+h+i+j+k+l+m+n+o+p+q+r+s+t+u+v+w+x+y+z == 5"}}};
}

} // namespace

TEST_CASE("valid configurations are found, and varied, where one in a million is")
{
    for (const RareCase& rare : rare_cases()) {
        CAPTURE(rare.constraints);
        const Space space = space_of(rare.names, rare.domain, rare.constraints);
        Sampler sampler(space);
        CHECK(take_new(sampler, space, 10).size() == 10);
    }
}

TEST_CASE("local search takes far fewer steps than a million blind draws")
{
    constexpr std::uint64_t k_solutions = 10;
    for (const RareCase& rare : rare_cases()) {
        const Space space = space_of(rare.names, rare.domain, rare.constraints);
        support::Random random(13);
        PartialConfiguration partial(space);
        for (std::uint64_t i = 0; i < k_solutions; ++i) {
            CAPTURE(rare.constraints, i);
            REQUIRE(solve(space.groups().front(), partial, random, k_solutions * 50'000));
            REQUIRE(is_valid(space, partial.configuration()));
        }
    }
}

TEST_CASE("independent constraints do not multiply the effort")
{
    const Space space = space_of("abcdef", R"({"range": [1, 1e9]})",
                                 {"a % 100 == 0 and b % 100 == 0", "c % 100 == 0", "d % 100 == 0", "e < f"});
    CHECK(space.groups().size() == 5);
    Sampler sampler(space);
    CHECK(take_new(sampler, space, 200).size() == 200);
}

TEST_CASE("a derived option ties parameters together only if a condition or constraint depends on it")
{
    const std::string start = R"({"parameters": {"a": [1, 2], "b": [1, 2], "c": [1, 2]},
        "derived": {"all": "sum + c", "sum": "a + b", "twice": "2 * sum"})";
    const Space free = testing::problem_from(start + "}").space;
    CHECK(free.groups().size() == 3);
    CHECK(free.options({{Gene{1}, Gene{0}, Gene{1}}}).str() == "a=2 b=1 c=2 all=5 sum=3 twice=6");
    const Space tied = testing::problem_from(start + R"(, "constraints": "twice > 4"})").space;
    CHECK(tied.groups().size() == 2);
    CHECK(measure_size(tied).exact == 6);
}

TEST_CASE("a guard against the wrong type also protects the search for rare configurations")
{
    for (const std::string constraints : {R"("m != 'auto' and a == b + m")", R"("m != 'auto'", "a == b + m")"}) {
        const Space space = testing::problem_from(R"({"parameters": {"m": ["auto", 1, 2], "a": {"range": [1, 1e9]},
                                                      "b": {"range": [1, 1e9]}}, "constraints": [)" +
                                                  constraints + "]}")
                                .space;
        Sampler sampler(space);
        CHECK(take_new(sampler, space, 10).size() == 10);
    }
}

TEST_CASE("a type error that nothing guards against is reported")
{
    const Space space = space_of("a", R"(["1", "2"])", {"a > 1"});
    support::Random random(14);
    CHECK_THROWS_WITH(Sampler(space).draw(random), has("constraints[0]: 'a > 1' cannot compute with"));
}

TEST_CASE("where nothing is valid, the constraints that reject most come first")
{
    support::Random random(15);
    const Space small = space_of("ab", R"({"range": [1, 10]})", {"a != b", "a + b > 20", "a > 0"});
    CHECK_THROWS_WITH(Sampler(small).draw(random), has("no configuration is valid") &&
                                                       has("constraints[1]: 'a + b > 20' rejects 100 % of draws\n") &&
                                                       has("'a != b' rejects") && !has("'a > 0'"));
    const Space huge = space_of("ab", R"({"range": [1, 1e9]})", {"a < b", "b < a"});
    CHECK_THROWS_WITH(Sampler(huge).draw(random), has("in a bounded search") && has("'a < b'") && has("'b < a'"));
}

TEST_CASE("a space is used up exactly when each configuration was offered once")
{
    const Space space = testing::problem_from(R"({"parameters": {"a": {"range": [1, 12], "init": "pareto"},
        "b": {"range": [1, 12], "when": "a % 2 == 0"}, "c": ["x", "y", "z"]}, "constraints": ["a % b == 0"]})")
                            .space;
    Sampler sampler(space);
    // 6 odd values of a, and 23 divisors of the even ones.
    CHECK(take_new(sampler, space, 1000).size() == std::size_t{6 + 23} * 3);
    CHECK(sampler.is_proven_exhausted());
}

TEST_CASE("a few valid values in a range too large to list end the search without a proof")
{
    const Space space = space_of("a", R"({"range": [1, 1e9]})", {"a <= 3"});
    Sampler sampler(space);
    CHECK(take_new(sampler, space, 10).size() == 3);
    CHECK_FALSE(sampler.is_proven_exhausted());
}

TEST_CASE("rare configurations spread over their region, and do not pile up at its ends")
{
    const Space space = space_of("a", R"({"range": [1, 1e9]})", {"a <= 1000"});
    support::Random random(19);
    Sampler sampler(space);
    std::vector<int> quarters(4);
    for (int i = 0; i < 400; ++i) {
        ++quarters.at((space.searched(sampler.draw(random)).get("a").integer() - 1) / 250);
    }
    for (const int count : quarters) {
        CHECK(count == Approx(100).margin(35));
    }
}

TEST_CASE("sampling and counting agree with brute force on random constraints")
{
    const std::vector<std::string> forms{"X < Y",           "X % Y == 0",     "X + Y != 5",
                                         "X == 1 or Y > 2", "1 < X <= Y + 1", "X * Y < 13"};
    support::Random random(16);
    for (int round = 0; round < 25; ++round) {
        std::vector<std::string> constraints;
        for (std::size_t left = 1 + random.below(3); left > 0; --left) {
            std::vector<std::string> names{"a", "b", "c", "d"};
            random.shuffle(names);
            constraints.push_back(
                support::replace_all(support::replace_all(random.pick(forms), "X", names[0]), "Y", names[1]));
        }
        CAPTURE(constraints);
        const Space space = space_of("abcd", "[1, 2, 3, 4]", constraints);
        std::size_t valid = 0;
        for (int n = 0; n < 256; ++n) {
            const std::vector values{Value(1 + n % 4), Value(1 + n / 4 % 4), Value(1 + n / 16 % 4), Value(1 + n / 64)};
            valid += std::all_of(space.constraints().begin(), space.constraints().end(),
                                 [&](const Expression& constraint) { return constraint.holds(values); })
                         ? 1
                         : 0;
        }
        REQUIRE(measure_size(space).exact == valid);
        Sampler sampler(space);
        REQUIRE((valid == 0 || take_new(sampler, space, 1000).size() == valid));
    }
}

TEST_CASE("a seed replays the draws")
{
    const Space space = space_of("ab", R"({"range": [1, 1e9]})", {"a == 3 * b"});
    Sampler first(space);
    Sampler second(space);
    CHECK(take_new(first, space, 10) == take_new(second, space, 10));
}
