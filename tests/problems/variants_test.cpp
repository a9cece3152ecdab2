#include "problems/file/variants.hpp"

#include "support/text.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

using namespace lamarck;
using namespace lamarck::problems;
using testing::has;
using testing::Scratch;

namespace {

const char* const k_solver_family = R"({"variants": {"dimension": ["2D", "3D"], "size": [1024, 256]},
    "parameters": {"tile": [8, 512]}, "constraints": ["tile <= size"], "aspects": {"code": "own"}})";

std::string variant_names(const std::filesystem::path& file, const std::vector<Aspects>& choices = {})
{
    std::vector<std::string> names;
    for (const Definition& definition : load_variants(file, choices)) {
        names.push_back(read_problem(definition).name);
    }
    return support::join(names, " ");
}

} // namespace

TEST_CASE("a file stands for each combination of its variants, the cheap ones first", "[variants]")
{
    const Scratch scratch;
    const auto file = scratch.write("s.json", k_solver_family);
    CHECK(variant_names(file) == "s-2d-256 s-2d-1024 s-3d-256 s-3d-1024");
    CHECK(variant_names(file, {parse_aspects("size=4096"), parse_aspects("dimension=3D"),
                               parse_aspects("size=256.0,dimension=3D")}) == "s-3d-256 s-2d-4096 s-3d-1024 s-3d-4096");
    CHECK(
        variant_names(scratch.write("t.json", R"({"variants": {"tolerance": [1e-8, 1e-4]}, "parameters": {"a": [1]}})"))
            .starts_with("t-0.0001 "));
}

TEST_CASE("a variant's values are its aspects and fixed options, listed or not", "[variants]")
{
    const Scratch scratch;
    const auto file = scratch.write("s.json", k_solver_family);
    const Problem problem = read_problem(load_definition(file, parse_aspects("dimension=1D, size=4e3")));
    CHECK(problem.family == "s");
    CHECK(problem.aspects == Aspects{{"code", "own"}, {"dimension", "1D"}, {"size", "4000"}});
    CHECK(problem.space.fixed().get("size").type() == Value::Type::integer);
    CHECK(!read_problem(with_aspects(problem.definition, {{"size", "100"}}))
               .space.match(Assignment({{"tile", Value(512)}}))
               .configuration);

    scratch.write("s.json", support::replace_all(k_solver_family, "256]", "256, 64]"));
    CHECK(reload_definition(problem.definition).document.dump() == problem.definition.document.dump());
    scratch.write("s.json", support::replace_all(k_solver_family, "512]", "16]"));
    CHECK_THAT(reload_definition(problem.definition).document.dump(), has("16]") && has("s-1d-4000"));
}

TEST_CASE("a file that extends a family chooses among its variants, or replaces them", "[variants]")
{
    const Scratch scratch;
    scratch.write("s.json", k_solver_family);
    const auto names = [&](const std::string& keys) {
        return variant_names(scratch.write("e.json", R"({"extends": "s.json", )" + keys + "}"));
    };
    CHECK(names(R"("variant": {"dimension": "3D"})") == "e-256 e-1024");
    CHECK(names(R"("fixed": {"size": 64})") == "e-2d e-3d");
    CHECK(names(R"("variants": {"tile": [8], "dimension": null}, "parameters": {"a": [1]})") == "e-256-8 e-1024-8");
    CHECK(names(R"("variant": {"dimension": "3D", "size": 9})") == "e");
    CHECK(read_problem(load_definition(scratch / "e.json")).family == "s");
}

TEST_CASE("a wrong variant is refused with its remedy", "[variants]")
{
    const Scratch scratch;
    const auto file = scratch.write("s.json", k_solver_family);
    CHECK_THROWS_WITH(load_definition(file), has("stands for 4 problems") && has("--variant dimension=2D,size=256"));
    CHECK_THROWS_WITH(load_definition(file, {{"size", "256"}}), has("stands for 2 problems with size=256"));
    CHECK_THROWS_WITH(load_definition(file, {{"sise", "256"}}), has("did you mean 'size'?"));
    CHECK_THROWS_WITH(load_definition(file, {{"dimension", "3d"}}), has("did you mean '3D'?"));
    CHECK_THROWS_WITH(load_definition(file, {{"size", "big"}}), has("size cannot be 'big'"));
    const auto load = [&](const std::string& keys, const Aspects& variant = {}) {
        return load_definition(scratch.write("b.json", R"({"parameters": {"a": [1]}, )" + keys + "}"), variant);
    };
    CHECK_THROWS_WITH(load(R"("name": "b")", {{"n", "1"}}), has("has no \"variants\""));
    CHECK_THROWS_WITH(load(R"("variants": {"a": [1]})"), has("b.json:1") && has("also under \"parameters\""));
    CHECK_THROWS_WITH(load(R"("variants": {"n": []})"), has("a list of 1 to"));
    CHECK_THROWS_WITH(load(R"("variants": {"n": [1, 1.0]})"), has("listed twice"));
    CHECK_THROWS_WITH(load(R"("variants": {"n": ["a", "A"]})"), has("the same problem name"));
    CHECK_THROWS_WITH(load(R"("variants": {"m": ["a-b", "a"], "n": ["c", "b-c"]})"),
                      has("would both be named b-a-b-c"));
    std::string many;
    for (char name = 'b'; name <= 'z'; ++name) {
        many += std::string(many.empty() ? "\"" : ", \"") + name + "\": [1, 2, 3, 4, 5, 6, 7, 8]";
    }
    CHECK_THROWS_WITH(load(R"("variants": {)" + many + "}"), has("limit of 1000 combinations"));
}
