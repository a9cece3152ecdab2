#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include "problems/fixing/fixed_file.hpp"
#include "problems/fixing/value_file.hpp"
#include "support/text.hpp"

#include <cstdlib>
#include <limits>

#include <fmt/core.h>

using namespace lamarck;
using namespace lamarck::problems;
using testing::has;

namespace {

const std::vector<std::string> k_awkward{"",          " a  b ",   "it's \"so\"", "$(touch ran) `touch ran` ${HOME}",
                                         "a;b\\;c\\", "~",        "a:~",         "@CMAKE_VERSION@ $ENV{HOME}",
                                         "?\?/ */ #", "größe\t1", "]] ]=] (",    "\0017"};

/// Has a program read the awkward texts, and gives what it printed.
std::string read_back(const std::string& name, const std::vector<std::string>& texts, const std::string& command)
{
    const testing::Scratch scratch;
    Assignment values({{"on", Value(true)},
                       {"2 a-b", Value(-3)},
                       {"real", Value(1e-5)},
                       {"least", Value(std::numeric_limits<std::int64_t>::min())}});
    for (std::size_t i = 0; i < texts.size(); ++i) {
        values.set(fmt::format("t{}", i), Value(texts[i]));
    }
    scratch.write(name,
                  format_fixed(values, nullptr, {fixed_format_of(name).value()}, "A */ title /*\nexit 1 \\").text);
    scratch.write("run", command);
    REQUIRE(std::system(("cd " + support::shell_quote(scratch.path().native()) + " && sh -e run >out").c_str()) == 0);
    CHECK_FALSE(std::filesystem::exists(scratch / "ran"));
    return scratch.read("out");
}

std::string for_each_text(std::size_t count, const std::string& pattern)
{
    std::string all;
    for (std::size_t i = 0; i < count; ++i) {
        all += support::replace_all(pattern, "#", std::to_string(i));
    }
    return all;
}

} // namespace

TEST_CASE("a shell, CMake and a C compiler read back exactly the values that were written", "[exchange]")
{
    std::vector<std::string> texts = k_awkward;
    CHECK(read_back("v.cmake", texts,
                    "cat >CMakeLists.txt <<'END'\ncmake_minimum_required(VERSION 3.22)\nproject(p NONE)\n"
                    "file(WRITE got \"${on} ${_2_a_b} ${real}\n" +
                        for_each_text(texts.size(), "${t#}\n") +
                        "\")\nEND\ncmake -C v.cmake -S . -B b >log; cat got") ==
          "ON -3 1e-05\n" + support::join(texts, "\n") + "\n");
    texts.emplace_back("two\nlines\\\n");
    const std::string printed = support::join(texts, "\n") + "\n";
    CHECK(read_back("v.sh", texts, ". ./v.sh; printenv on _2_a_b real" + for_each_text(texts.size(), " t#")) ==
          "true\n-3\n1e-05\n" + printed);
    CHECK(read_back("v.h", texts,
                    "cat >m.c <<'END'\n#include <stdio.h>\n#include \"v.h\"\n#include \"v.h\"\n#if on && least < 0\n"
                    "int main(void) { printf(\"%d %g\\n\", 1-_2_a_b, real);" +
                        for_each_text(texts.size(), "puts(t#);") +
                        "}\n#endif\nEND\ncc -std=c99 -pedantic -Wall -Werror m.c; ./a.out") == "4 1e-05\n" + printed);
}

TEST_CASE("what a format cannot hold is refused", "[exchange]")
{
    const Assignment colliding({{"a-b", Value("x\ny")}, {"a b", Value(1)}});
    CHECK_THROWS_WITH(format_fixed(colliding, nullptr, {FixedFormat::shell, "P_"}, ""),
                      has("both be written as P_a_b"));
    CHECK_THROWS_WITH(format_fixed(colliding, nullptr, {FixedFormat::cmake}, ""), has("line break"));
}

TEST_CASE("values go into a copy of a knowledge file, which keeps its comments and order", "[exchange]")
{
    const testing::Scratch scratch;
    scratch.write("lib.knowledge", "levels = 4 // deep\ntile = 1");
    const KnowledgeSource base = KnowledgeSource::read(
        scratch.write("mine.knowledge",
                      "// Mine\nimport 'lib.knowledge'\n\n/* tile = 2 */ tile   = - 3 // é\nomega = 0.50 mode = 'a'"));
    const Problem problem = testing::problem_from(R"({"parameters": {"tile": [8.0], "omega": [0.5], "simd": [true],
        "levels": [4, 5], "hidden": {"values": [1], "virtual": true}}, "derived": {"mode": "'b'"}})");
    const Space& space = problem.space;
    const Configuration asked{std::vector(5, Gene{0})};
    const std::string tuned = format_tuned(space, asked, Assignment({{"levels", Value(5)}, {"foreign", Value(1)}}),
                                           {FixedFormat::knowledge, "", base}, "Trial 1");
    CHECK(tuned == "// Trial 1, tuned by lamarck.\n// Repaired by the generator: levels\n"
                   "// Mine\n// import \"lib.knowledge\"\nlevels = 5 // deep\ntile = 1\n// End of \"lib.knowledge\"\n\n"
                   "/* tile = 2 */ tile   = 8 // é\nomega = 0.50 mode = \"b\"\n\n// Added by lamarck.\nsimd = true\n");

    const Assignment fixed_parameters({{"simd", Value(true)}});
    const std::string fixed =
        format_fixed(fixed_parameters, &space, {FixedFormat::knowledge, "", KnowledgeSource::parse(tuned, "t")}, "Some")
            .text;
    CHECK_THAT(fixed, has("levels = 5 // deep") && !has("Trial 1") && !has("Repaired"));
    const Assignment reread =
        read_fixed_file(scratch.write("f.knowledge", fixed), space, FixedUse::fix).values.single_values();
    CHECK(reread.get("simd") == Value(true));
    CHECK(reread.get("levels").is_none());
}
