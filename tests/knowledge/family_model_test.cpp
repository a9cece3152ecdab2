#include "knowledge/aspects/fixed_output.hpp"
#include "knowledge/generate/carry_over.hpp"
#include "knowledge/generate/narrowing.hpp"
#include "knowledge/generate/variant_grid.hpp"
#include "knowledge/transfer/agreement.hpp"
#include "knowledge/transfer/value_evidence.hpp"
#include "problems/file/variants.hpp"
#include "problems/space/sampler.hpp"
#include "problems/space/size.hpp"
#include "support/text.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include <cmath>
#include <set>

#include <fmt/core.h>

using namespace lamarck;

namespace {

using CostOf = std::function<double(const problems::Assignment&)>;

problems::Problem problem_at(const std::string& aspects)
{
    problems::Problem problem = testing::problem_from(R"({"parameters": {"block": {"range": [1, 8]},
        "order": ["a", "b", "c"], "idle": ["x", "y", "z"], "simd": [false, true]},
        "baseline": {"block": 4, "order": "a", "idle": "y", "simd": false}})");
    problem.name = aspects;
    problem.aspects = problems::parse_aspects(aspects);
    return problem;
}

/// Random configurations, measured with that much log-normal noise.
knowledge::RelatedProblem measured_at(const std::string& aspects, const CostOf& cost, std::size_t trials = 70,
                                      double noise = 0.02, std::uint64_t seed = 1)
{
    knowledge::RelatedProblem related{{{.name = aspects}, {}, problem_at(aspects), {}}};
    related.label = aspects;
    related.aspects = related.selection.problem.aspects;
    const problems::Space& space = related.selection.problem.space;
    problems::Sampler sampler(space);
    support::Random random(seed, support::digest_of(std::as_bytes(std::span(aspects))).hex().front());
    while (related.readings.size() < trials) {
        const problems::Configuration drawn = sampler.draw(random);
        related.readings.push_back(
            {.configuration = drawn, .cost = cost(space.searched(drawn)) * std::exp(noise * random.normal())});
    }
    return related;
}

CostOf best_at(int block, const char* order)
{
    return [=](const problems::Assignment& values) {
        return (1 + 0.15 * std::abs(values.get("block").real() - block)) *
               (values.get("order") == problems::Value(order) ? 1 : 1.5) * (values.get("simd").truth() ? 1 : 2);
    };
}

std::string recommended_at(const std::string& aspects, std::span<const knowledge::RelatedProblem> related)
{
    const problems::Problem problem = problem_at(aspects);
    return problem.space.searched(knowledge::FamilyModel::of(problem, "", related)->top_configurations().front()).str();
}

} // namespace

TEST_CASE("the family shows which aspect matters", "[family_model]")
{
    const std::vector related{measured_at("code=p,size=s", best_at(2, "b")),
                              measured_at("code=p,size=l", best_at(2, "b")),
                              measured_at("code=q,size=s", best_at(7, "c"))};
    CHECK(recommended_at("code=q,size=l", related) == "block=7 order=c idle=y simd=true");
}

TEST_CASE("each parameter follows the aspect that matters for it", "[family_model]")
{
    const std::vector related{measured_at("code=p,size=s", best_at(2, "b")),
                              measured_at("code=p,size=l", best_at(7, "b")),
                              measured_at("code=q,size=s", best_at(2, "c"))};
    CHECK(recommended_at("code=q,size=l", related) == "block=7 order=c idle=y simd=true");
}

TEST_CASE("a numeric aspect is a quantity, whatever its scale and sign", "[family_model]")
{
    const auto [low, middle, high, asked] = GENERATE(table<double, double, double, double>(
        {{64, 512, 2048, 4096}, {50, 52, 55, 54.5}, {-10, 0, 10, 7}, {1e-2, 1e-5, 1e-8, 1e-9}}));
    const auto at = [](double size) { return fmt::format("size={}", size); };
    const std::vector related{measured_at(at(low), best_at(1, "a")), measured_at(at(middle), best_at(4, "b")),
                              measured_at(at(high), best_at(8, "c"))};
    CHECK_THAT(recommended_at(at(asked), related), testing::has("block=8 order=c"));
}

TEST_CASE("a problem that cannot tell a parameter's values apart does not confirm one", "[family_model]")
{
    CHECK(knowledge::shows_gain({{0, 0.02}, {0.5, 0.02}}, 0));
    CHECK_FALSE(knowledge::shows_gain({{0, 0.02}, {0.5, 0.02}}, 1));
    CHECK_FALSE(knowledge::shows_gain({{0, 0.2}, {0.05, 0.2}}, 0));

    const CostOf by_order = [](const problems::Assignment& values) {
        return values.get("order") == problems::Value("b") ? 1 : 1.5;
    };
    const std::vector related{measured_at("code=p", best_at(2, "b")), measured_at("code=q", best_at(2, "b")),
                              measured_at("code=r", by_order, 20, 0.1)};
    const problems::Problem problem = problem_at("code=s");
    const auto evidence = knowledge::evidence_for_values(*knowledge::FamilyModel::of(problem, "", related), related);
    const auto simd = std::ranges::find(evidence, "simd", &knowledge::ValueEvidence::name);
    REQUIRE(simd != evidence.end());
    CHECK(simd->agreeing == std::vector<std::string>{"code=p", "code=q"});
}

TEST_CASE("a value belongs to the aspect where it makes a difference, for the family and for a variant",
          "[family_model]")
{
    const CostOf by_order = [](const problems::Assignment& values) {
        return values.get("order") == problems::Value("b") ? 1 : 1.5;
    };
    const std::vector related{measured_at("code=p,size=s", by_order, 70, 0),
                              measured_at("code=p,size=l", by_order, 70, 0),
                              measured_at("code=q,size=s", best_at(2, "b"), 70, 0)};
    const auto findings = knowledge::carry_over(related).value().findings;
    const auto found = std::ranges::find(findings, "simd", &knowledge::CarryOver::Finding::name);
    REQUIRE(found != findings.end());
    CHECK((found->aspect == "code" && found->aspect_values == std::vector<std::string>{"q"}));

    const problems::Problem problem = problem_at("code=q,size=l");
    const auto evidence = knowledge::evidence_for_values(*knowledge::FamilyModel::of(problem, "", related), related);
    const auto simd = std::ranges::find(evidence, "simd", &knowledge::ValueEvidence::name);
    REQUIRE(simd != evidence.end());
    CHECK(simd->aspect == knowledge::Aspects{{"code", "q"}});
}

TEST_CASE("a compromise between two aspects is not taken for the family's value", "[family_model]")
{
    const auto with_orders = [](double a, double c) -> CostOf {
        return [=](const problems::Assignment& values) {
            const std::string order = values.get("order").text();
            return order == "a" ? a : order == "b" ? 1.035 : c;
        };
    };
    std::vector related{measured_at("code=p", with_orders(1, 1.3), 600, 0),
                        measured_at("code=q", with_orders(1.3, 1), 600, 0)};
    for (knowledge::RelatedProblem& one : related) {
        one.selection.problem.is_deterministic = true;
    }
    std::set<std::string> found;
    const auto findings = knowledge::carry_over(related).value().findings;
    for (const auto& finding : findings) {
        found.insert(fmt::format("{} for {}", finding.value.str(), support::join(finding.aspect_values, ",")));
    }
    CHECK(found == std::set<std::string>{"a for p", "c for q"});
}

TEST_CASE("a value that no candidate has neither makes nor hides a gain", "[family_model]")
{
    const models::Normal unknown{0.5, 1};
    REQUIRE_FALSE(knowledge::is_known(unknown));
    CHECK(knowledge::shows_gain({{0, 0.02}, {0.1, 0.02}, unknown}, 0));
    const std::vector<knowledge::ValueProfile> flat(40, {{0, 0.02}, {0, 0.02}, unknown});
    CHECK(knowledge::gain_of(flat, std::vector(40, 1.0 / 40), 0) == 0);
}

TEST_CASE("what is attributed for a variant is among the findings for the family", "[family_model]")
{
    const problems::Problem problem = problem_at("size=8");
    std::size_t attributed = 0;
    std::size_t unattributed = 0;
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        // Only the nearest source gains from simd, and too little for the mean of the three.
        const auto with_simd = [](double share) -> CostOf {
            return [=](const problems::Assignment& values) {
                return (values.get("order") == problems::Value("b") ? 1 : 1.5) *
                       (values.get("simd").truth() ? share : 1);
            };
        };
        const std::vector related{measured_at("size=1", with_simd(1), 25, 0.05, seed),
                                  measured_at("size=2", with_simd(1), 25, 0.05, seed),
                                  measured_at("size=7", with_simd(0.93), 70, 0.02, seed)};
        const auto findings = knowledge::carry_over(related).value().findings;
        for (const auto& one :
             knowledge::evidence_for_values(*knowledge::FamilyModel::of(problem, "", related), related)) {
            ++(one.aspect ? attributed : unattributed);
            CAPTURE(seed, one.name);
            CHECK((!one.aspect || std::ranges::any_of(findings, [&](const auto& finding) {
                return finding.name == one.name && finding.aspect.empty() == one.aspect->empty() &&
                       finding.agreeing == one.agreeing.size();
            })));
        }
    }
    CHECK((attributed >= 12 && unattributed > 0));
}

TEST_CASE("narrowing fixes what is sure, lists what is not, and keeps a winner", "[family_model]")
{
    const std::vector related{measured_at("code=p", best_at(2, "b")), measured_at("code=q", best_at(2, "c")),
                              measured_at("code=r", best_at(3, "b"))};
    const problems::Problem problem = problem_at("code=s");
    const auto model = knowledge::FamilyModel::of(problem, "", related);
    const knowledge::Narrowing narrowing = knowledge::narrow(*model, std::nullopt);
    const problems::FixedParameters& fixed = narrowing.fixed_parameters;
    CHECK(fixed.single_values().str() == "simd=true");
    CHECK((fixed.allows("order", problems::Value("b")) && fixed.allows("order", problems::Value("c"))));
    CHECK((fixed.allows("block", problems::Value(3)) && !fixed.allows("block", problems::Value(8))));
    CHECK(narrowing.expected_cost <= knowledge::NarrowingOptions().largest_cost);
    CHECK(problems::lies_in(problems::narrowed(problem.space, fixed), narrowing.configuration));
    CHECK(problem.space.searched(narrowing.configuration).get("idle") == problems::Value("y"));
    CHECK(knowledge::narrow(*model, problem.baseline).configuration == problem.baseline);
}

TEST_CASE("nothing is fixed on short searches, and hardly anything on noise", "[family_model]")
{
    const problems::Problem problem = problem_at("code=s");
    const std::vector brief{measured_at("code=p", best_at(2, "b"), 10), measured_at("code=q", best_at(2, "b"), 10)};
    CHECK(knowledge::narrow(*knowledge::FamilyModel::of(problem, "", brief), std::nullopt).fixed_parameters.empty());
    const CostOf flat = [](const problems::Assignment&) { return 1.0; };
    std::size_t fixed = 0;
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
        const std::vector noise{measured_at("code=p", flat, 50, 0.1, seed),
                                measured_at("code=q", flat, 50, 0.1, seed + 100)};
        fixed +=
            problems::FixedParameters(knowledge::narrow(*knowledge::FamilyModel::of(problem, "", noise), std::nullopt)
                                          .fixed_parameters.single_values())
                .size();
    }
    CHECK(fixed <= 1);
}

TEST_CASE("searches of exactly the fewest trials are long enough to fix a value", "[family_model]")
{
    const problems::Problem problem = problem_at("size=100");
    std::vector<knowledge::RelatedProblem> related;
    for (int size = 1; size <= 12; ++size) {
        related.push_back(measured_at(fmt::format("size={}", size), best_at(2, "b"), 20));
        const auto narrowing = knowledge::narrow(*knowledge::FamilyModel::of(problem, "", related), std::nullopt);
        CHECK_FALSE(narrowing.fixed_parameters.allows("simd", problems::Value(false)));
    }
}

TEST_CASE("narrowing a vast space does not remove all of it", "[family_model]")
{
    const knowledge::FixedOutput output{.whole = problems::SpaceSize{.log10 = 30},
                                        .left = problems::SpaceSize{.log10 = 2}};
    CHECK(std::floor(1000 * output.share_removed().value()) == 999);
}

TEST_CASE("the variant to tune next lies along the aspect that matters", "[family_model]")
{
    const std::vector related{measured_at("code=p,size=s", best_at(2, "b")),
                              measured_at("code=p,size=l", best_at(2, "b")),
                              measured_at("code=q,size=s", best_at(7, "c"))};
    const problems::Problem problem = problem_at("code=q,size=l");
    const auto model = knowledge::FamilyModel::of(problem, "", related);
    const std::vector<problems::Aspects> listed{{{"code", "r"}, {"size", "s"}}};
    CHECK(knowledge::most_informative_variant(*model, related, listed).value().at("code") == "r");
    CHECK(knowledge::most_informative_variant(*model, related, {}) == problem.aspects);
}
