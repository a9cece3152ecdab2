#include "analysis/relevance/relevance_file.hpp"
#include "knowledge/aspects/generation.hpp"
#include "support/text.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include <fmt/core.h>

using namespace lamarck;
using namespace lamarck::knowledge;
using namespace lamarck::testing;

namespace {

Aspects poisson(const std::string& dimension, const std::string& coefficients, const std::string& platform = "xeon")
{
    return {{"dimension", dimension}, {"coefficients", coefficients}, {"platform", platform}};
}

/// `lines` are those of a .relevance file, with semicolons between them.
knowledge::Profile profile_with(const Aspects& aspects, const std::string& lines)
{
    const std::string text = "#relevance\n" + support::replace_all(lines, ";", "\n");
    return profile_of(describe_aspects(aspects), aspects, analysis::parse_relevance(text, "test"));
}

/// `x=1[1] y=2[?]`.
std::string claims_of(const Attribution& attribution, const Aspects& aspects)
{
    REQUIRE(attribution.find(aspects) != nullptr);
    std::vector<std::string> parts;
    for (const Claim& claim : attribution.find(aspects)->claims) {
        parts.push_back(
            fmt::format("{}={}[{}]", claim.assignment.name, claim.assignment.value.str(),
                        claim.certainty == Certainty::doubtful ? "?" : std::to_string(claim.assignment.rank)));
    }
    return support::join(parts, " ");
}

Attribution three_variants(const std::string& const_2d, const std::string& var_2d, const std::string& const_3d)
{
    return attribute({profile_with(poisson("2D", "const"), const_2d), profile_with(poisson("2D", "var"), var_2d),
                      profile_with(poisson("3D", "const"), const_3d)});
}

std::string gaps_of(const GeneratedKnowledge& generated)
{
    return support::join(generated.gaps, "\n");
}

} // namespace

TEST_CASE("the example of Haspel's thesis, section 5.3, comes out as published", "[aspects]")
{
    const std::string both_2d = "9: domain_rect_numFragsPerBlock_x: 1; 9: domain_rect_numFragsPerBlock_y: 1;"
                                "9: domain_rect_numFragsPerBlock_z: 1; 9: domain_fragmentLength_z: 1;"
                                "9: domain_rect_numBlocks_z: 1; 9: special_numOMP_z: 1;"
                                "9: omp_parallelizeLoopOverFragments: false;";
    const Attribution attribution =
        three_variants(both_2d + "9: omp_parallelizeLoopOverDimensions: true; 6: domain_fragmentLength_x: 2;"
                                 "6: domain_fragmentLength_y: 2; 6: special_numOMP_x: 2; 6: special_numOMP_y: 2;"
                                 "6: special_numNodes: 2; 6: domain_rect_numBlocks_x: 1; 6: domain_rect_numBlocks_y: 1;"
                                 "6: mpi_numThreads: 1; 6: special_ranksPerNode: 4; 6: l3tmp_smoother: \"RBGS\";"
                                 "6: opt_useAddressPrecalc: true",
                       both_2d + "7: omp_parallelizeLoopOverDimensions: true",
                       "9: domain_rect_numFragsPerBlock_x: 1; 6: maxLevel: 4; 6: poly_tileSize_x: 32");
    const std::string second_rank =
        "domain_fragmentLength_x=2[2] domain_fragmentLength_y=2[2] domain_rect_numBlocks_x=1[2] "
        "domain_rect_numBlocks_y=1[2] l3tmp_smoother=RBGS[2] mpi_numThreads=1[2] opt_useAddressPrecalc=true[2] "
        "special_numNodes=2[2] special_numOMP_x=2[2] special_numOMP_y=2[2] special_ranksPerNode=4[2]";
    CHECK(claims_of(attribution, {{"dimension", "2D"}}) ==
          "domain_fragmentLength_z=1[1] domain_rect_numBlocks_z=1[1] domain_rect_numFragsPerBlock_y=1[1] "
          "domain_rect_numFragsPerBlock_z=1[1] omp_parallelizeLoopOverDimensions=true[1] "
          "omp_parallelizeLoopOverFragments=false[1] special_numOMP_z=1[1] " +
              second_rank);
    CHECK(claims_of(attribution, {{"dimension", "3D"}}) == "maxLevel=4[2] poly_tileSize_x=32[2]");
    CHECK(claims_of(attribution, {{"coefficients", "const"}}) ==
          "omp_parallelizeLoopOverDimensions=true[1] " + second_rank);
    CHECK(claims_of(attribution, {{"coefficients", "var"}}).empty());
    CHECK(claims_of(attribution, {{"platform", "xeon"}}) == "domain_rect_numFragsPerBlock_x=1[1]");
    CHECK(attribution.aspects.size() == 5);

    const GeneratedKnowledge generated = generate_knowledge(attribution, poisson("3D", "var"), nullptr);
    CHECK(generated.values().str() == "domain_rect_numFragsPerBlock_x=1 maxLevel=4 poly_tileSize_x=32");
    CHECK(generated.entries[0].claim.certainty == Certainty::confirmed);
    CHECK(generated.entries[1].claim.certainty == Certainty::single);
    CHECK(generated.gaps.empty());
}

TEST_CASE("low scores are no knowledge, but ranks far apart raise doubt", "[aspects]")
{
    const Attribution attribution = three_variants("9: a: 1; 9: b: 1; 4: c: 1", "3: a: 1; 5: b: 1; 4: c: 1", "3: d: 1");
    CHECK(claims_of(attribution, {{"dimension", "2D"}}) == "b=1[1] a=1[?]");
    CHECK(claims_of(attribution, {{"dimension", "3D"}}).empty());

    std::vector<knowledge::Profile> many;
    for (const std::string points : {"3", "9", "9", "9", "9"}) {
        many.push_back(profile_with({{"application", std::to_string(many.size())}}, points + ": a: 1"));
    }
    CHECK(claims_of(attribute(many), {{"platform", "unknown"}}) == "a=1[1]");
    many.pop_back();
    CHECK(claims_of(attribute(many), {{"platform", "unknown"}}) == "a=1[?]");
}

TEST_CASE("a value about which pairs disagree is dropped", "[aspects]")
{
    const Attribution attribution =
        attribute({profile_with(poisson("2D", "const"), "9: a: 1; 9: b: 1"),
                   profile_with(poisson("2D", "var"), "9: a: 2; 6: b: 1"),
                   profile_with(poisson("3D", "const"), "9: c: 1"), profile_with(poisson("3D", "var"), "9: c: 1")});
    CHECK(claims_of(attribution, {{"dimension", "2D"}}) == "b=1[1]");
    CHECK(attribution.find({{"dimension", "2D"}})->disputed == std::vector<std::string>{"a"});
}

TEST_CASE("where two aspects call for different values, the better rank wins, and nobody in a tie", "[aspects]")
{
    const Attribution attribution = three_variants("9: z: 0", "9: a: 1; 6: b: 1", "6: a: 2; 6: b: 2");
    const GeneratedKnowledge generated = generate_knowledge(attribution, poisson("3D", "var"), nullptr);
    CHECK(generated.values().str() == "a=1");
    REQUIRE(generated.omitted.size() == 3);
    CHECK_THAT(generated.omitted[0].reason, has("coefficients=var") && has("dimension=3D"));
}

TEST_CASE("the platform is an aspect like any other", "[aspects]")
{
    const Attribution attribution = attribute({profile_with(poisson("2D", "const"), "9: simd: 4; 9: tile: 8"),
                                               profile_with(poisson("2D", "const", "phi"), "9: simd: 8; 9: tile: 8"),
                                               profile_with(poisson("3D", "const"), "9: simd: 4; 9: tile: 2")});
    CHECK(claims_of(attribution, {{"platform", "phi"}}) == "simd=8[1]");
    CHECK(generate_knowledge(attribution, poisson("3D", "const", "phi"), nullptr).values().str() == "tile=2 simd=8");
}

TEST_CASE("an aspect that was never seen is named, and guesses for it are doubtful", "[aspects]")
{
    const Attribution attribution = three_variants("9: all: 1", "9: all: 1", "9: all: 1; 9: deep: 1");
    const GeneratedKnowledge on_arm = generate_knowledge(attribution, poisson("3D", "var", "arm"), nullptr);
    CHECK(on_arm.unseen == Aspects{{"platform", "arm"}});
    CHECK_THAT(gaps_of(on_arm), has("platform=arm was never seen") && has("they have xeon"));
    CHECK(on_arm.values(2).str() == "deep=1");
    CHECK(on_arm.values().str() == "deep=1 all=1");
    const GeneratedKnowledge nowhere = generate_knowledge(attribution, {{"dimension", "3D"}}, nullptr);
    CHECK(nowhere.values(2).str() == "all=1 deep=1");
    CHECK_THAT(gaps_of(nowhere), has("gives no platform") && has("gives no coefficients"));
}

TEST_CASE("what problems share stays with the aspects that cannot be told apart", "[aspects]")
{
    const Attribution two = attribute({profile_with({{"dimension", "2D"}, {"order", "4"}}, "9: a: 1"),
                                       profile_with({{"dimension", "3D"}, {"order", "4"}}, "9: a: 1")});
    CHECK(claims_of(two, {{"order", "4"}, {"platform", "unknown"}}) == "a=1[1]");
    CHECK(
        generate_knowledge(two, {{"dimension", "1D"}, {"order", "4"}, {"platform", "arm"}}, nullptr).values(2).str() ==
        "a=1");
    CHECK(generate_knowledge(two, {{"dimension", "2D"}, {"order", "2"}}, nullptr).values(2).empty());

    const Attribution diagonal =
        attribute({profile_with(poisson("2D", "const"), "9: a: 1"), profile_with(poisson("3D", "var"), "9: a: 2")});
    const GeneratedKnowledge generated = generate_knowledge(diagonal, poisson("3D", "const"), nullptr);
    CHECK(generated.entries.empty());
    CHECK_THAT(gaps_of(generated), has("What dimension=3D needs cannot be told apart"));
}

TEST_CASE("no related problem, or a single one, gives no confident guess", "[aspects]")
{
    CHECK_THAT(gaps_of(generate_knowledge(attribute({}), poisson("3D", "var"), nullptr)), has("no related problem"));
    const GeneratedKnowledge generated =
        generate_knowledge(attribute({profile_with(poisson("2D", "var"), "9: a: 1")}), poisson("3D", "var"), nullptr);
    CHECK_THAT(gaps_of(generated), has("is the only related problem"));
    CHECK(generated.values(2).empty());
    CHECK(generated.values().str() == "a=1");
}

TEST_CASE("generated knowledge keeps to the names, values and constraints of the problem", "[aspects]")
{
    const problems::Space space = problem_from(R"({"parameters": {"a": [1, 2], "b": [1, 2], "tile": [8, 16],
        "loops": ["x", "y"]}, "derived": {"overX": "loops == 'x'"}, "constraints": ["a != b"]})")
                                      .space;
    const Attribution attribution =
        three_variants("9: z: 0", "6: b: 1; 9: gone: 1", "9: a: 1; 9: tile: 32; 6: overX: true");
    const GeneratedKnowledge generated = generate_knowledge(attribution, poisson("3D", "var"), &space);
    CHECK(generated.values().str() == "a=1 overX=true");
    std::string reasons;
    for (const problems::Omission& omission : generated.omitted) {
        reasons += omission.entry.name + ": " + omission.reason + "\n";
    }
    CHECK_THAT(reasons, has("gone: the problem does not search it") && has("tile: it is not among") && has("'a != b'"));
}
