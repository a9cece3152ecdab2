#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include "problems/exastencils/knowledge_file.hpp"
#include "problems/exastencils/legacy_names.hpp"
#include "support/files.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

#include <cmath>
#include <set>

using namespace lamarck;
using namespace lamarck::problems;
using support::contains;
using testing::has;
using testing::Scratch;
namespace fs = std::filesystem;

namespace {

KnowledgeFile parse_knowledge_text(std::string_view text)
{
    return KnowledgeFile::parse(text, "k.knowledge");
}

Value random_value(support::Random& random)
{
    const std::vector<std::string> pieces{"a",   " ", "\\", "//", "/*", "*/",
                                          "$x$", "{", ",",  "é",  "\t", random.chance(0.5) ? "'" : "\""};
    const std::vector values{
        Value(random.chance(0.5)),
        Value(static_cast<std::int64_t>(random.below(1ULL << 31U)) * (random.chance(0.5) ? 1 : -1)),
        Value(random.normal() * std::pow(10, 20 * random.normal())), Value(static_cast<double>(random.below(9))),
        Value(random.pick(pieces) + random.pick(pieces) + random.pick(pieces))};
    return random.pick(values);
}

/// Checks each key of `file` whose value the generator printed in its `log`.
void check_values(const KnowledgeFile& file, const std::string& log)
{
    for (const KnowledgeFile::Entry& entry : file.entries()) {
        const auto at = log.rfind(" " + entry.name + "=");
        if (at == std::string::npos) {
            continue;
        }
        const std::string line = log.substr(at, log.find('\n', at) - at) + " ";
        std::vector<std::string> values;
        values.reserve(entry.values.size());
        for (const Value value : entry.values) {
            values.push_back(value.str());
        }
        const std::string joined = support::join(values, ", ");
        // The generator knows which keys are lists and reals, and the file alone does not.
        CHECK_THAT(line, has(entry.name + "=" + joined + " ") || has(entry.name + "=" + joined + ".0 ") ||
                             has(entry.name + "=ListBuffer(" + joined + ")"));
    }
}

} // namespace

TEST_CASE("the grammar accepts, refuses and reads what the generator does")
{
    const auto folder = testing::reference_data("samples/exastencils/grammar_probes");
    if (!folder) {
        return;
    }
    // In these the generator repairs, expands or ignores a value after reading it.
    const std::set<std::string> altered{"changed_twice",          "derived_key",
                                        "interpolation",          "negative_repaired",
                                        "threads_without_openmp", "platform_key_in_knowledge"};
    int probes = 0;
    for (const fs::path& probe : fs::directory_iterator(*folder)) {
        CAPTURE(probe);
        ++probes;
        const std::string errors = support::read_text(probe / "generator.stderr", 1U << 20U);
        if (contains(errors, "parse failure") || contains(errors, "NumberFormat") || contains(errors, "FileNotFound")) {
            CHECK_THROWS_WITH(KnowledgeFile::read(probe / "case.knowledge"), has("case.knowledge:1: "));
            continue;
        }
        const KnowledgeFile file = KnowledgeFile::read(probe / "case.knowledge");
        CHECK(parse_knowledge_text(file.text()).text() == file.text());
        CHECK(KnowledgeFile::read(probe / "case.settings").get("configName").is_text());
        if (!altered.contains(probe.filename())) {
            check_values(file, support::read_text(probe / "generator.stdout", 1U << 20U));
        }
    }
    CHECK(probes >= 41);
}

TEST_CASE("values keep their types, and the last of a key wins in the place of the first")
{
    CHECK(parse_knowledge_text("a = 1 b\n=\n- 3 /* x */ c = 1. // y\nd = 1E-3 e = 'x//\"' f = true a = 010").text() ==
          "a = 10\nb = -3\nc = 1.0\nd = 0.001\ne = 'x//\"'\nf = true\n");
    CHECK(parse_knowledge_text("a = { 1, 2 } a += 3 b += \"x\" b += { 'y' } c = {} d += 1 d = 2").text() ==
          "a = { 1, 2, 3 }\nb += { \"x\", \"y\" }\nc = {  }\nd = 2\n");
    CHECK(parse_knowledge_text("a = { 1 } b = 2").scalars().str() == "b=2");
}

TEST_CASE("whatever is written reads back with its type")
{
    support::Random random(18);
    for (int round = 0; round < 300; ++round) {
        KnowledgeFile written;
        for (int i = 0; i < 5; ++i) {
            KnowledgeFile::Entry entry{"key_" + std::to_string(i), {}, random.chance(0.4)};
            entry.appends = entry.is_list && random.chance(0.5);
            for (std::size_t left = entry.is_list ? random.below(4) : 1; left > 0; --left) {
                entry.values.push_back(random_value(random));
            }
            written.set(entry);
        }
        CAPTURE(written.text());
        const KnowledgeFile read = parse_knowledge_text(written.text());
        REQUIRE(read.text() == written.text());
        for (const KnowledgeFile::Entry& entry : written.entries()) {
            REQUIRE((read.find(entry.name)->values == entry.values));
            REQUIRE(read.get(entry.name).type() == written.get(entry.name).type());
        }
    }
}

TEST_CASE("a whole real stays an integer where the file has one")
{
    KnowledgeFile file = parse_knowledge_text("tile = 1 damping = 0.5");
    file.set("tile", Value(1e9));
    file.set("damping", Value(1.0));
    CHECK(file.text() == "tile = 1000000000\ndamping = 1.0\n");
}

TEST_CASE("what the grammar cannot hold is not written")
{
    const auto written = [](std::string_view name, Value value) {
        KnowledgeFile file;
        file.set(name, value);
        return file.text();
    };
    for (const Value value : {Value(std::int64_t{1} << 31U), Value("a\nb = 1"), Value("'\""), Value(), Value(HUGE_VAL),
                              Value(std::nan(""))}) {
        CHECK_THROWS_WITH(written("key", value), has("'key' = ") && has("cannot be written"));
    }
    for (const char* name : {"", "1st", "tile-x", "größe", "import", "true"}) {
        CHECK_THROWS_WITH(written(name, Value(1)), has("cannot be a key"));
    }
}

TEST_CASE("a syntax error names the line and the remedy")
{
    const std::vector<std::pair<std::string, std::string>> cases{
        {"# note", "comments start with //"},     {"a = 1;", "no semicolon"},     {"a = 0,5", "decimals take a point"},
        {"a = 2 * 2", "no arithmetic"},           {"a = True", "lower case"},     {"a = “x”", "straight quotes"},
        {"a = \"x", "close it on the same line"}, {"a: 1", "write name = value"}, {"a = { 1", "close it"},
        {"a = 2147483648", "up to 2147483647"},   {"/* open", "never ends"}};
    for (const auto& [text, remedy] : cases) {
        CHECK_THROWS_WITH(parse_knowledge_text("/*\n*/\n" + text), has("k.knowledge:3: ") && has(remedy));
    }
}

TEST_CASE("imports act in place, from the folder of the file that has them, in any encoding")
{
    const Scratch scratch;
    scratch.write("lib/one.knowledge", "\xEF\xBB\xBF"
                                       "a = 2\r\nimport 'two.knowledge'\r\n");
    scratch.write("lib/two.knowledge", std::string("\xFF\xFE"
                                                   "b\0=\0"
                                                   "2\0",
                                                   8));
    const KnowledgeFile file = KnowledgeFile::read(scratch.write("k", "a = 1 import \"lib/one.knowledge\" c = 3"));
    CHECK(file.scalars().str() == "a=2 b=2 c=3");
    CHECK(file.sources().size() == 3);
}

TEST_CASE("imports and keys are refused past their limits")
{
    const Scratch scratch;
    CHECK_THROWS_WITH(KnowledgeFile::read(scratch.write("self", "import './self'")), has("leads back to this file"));
    scratch.write("0", "");
    for (int i = 1; i <= 40; ++i) {
        scratch.write(std::to_string(i), support::replace_all("import '#' import '#'", "#", std::to_string(i - 1)));
    }
    CHECK_THROWS_WITH(KnowledgeFile::read(scratch / "40"), has("100 imports"));
    CHECK_THROWS_WITH(parse_knowledge_text(std::string(k_max_knowledge_bytes + 1, ' ')), has("limit of 1 MiB"));
    std::string keys;
    for (std::size_t i = 0; i <= k_max_knowledge_keys; ++i) {
        keys += "k" + std::to_string(i) + " = 1\n";
    }
    CHECK_THROWS_WITH(parse_knowledge_text(keys), has("limit of 5000 keys"));
}

TEST_CASE("names from 2016 lead to their successors")
{
    CHECK_THAT(successor_of("l3tmp_numPre").value(), has("solver_smoother_numPre"));
    CHECK_THAT(successor_of("opt_useColorSplitting").value(), has("without a successor"));
    CHECK_FALSE(successor_of("opt_unroll"));
}
