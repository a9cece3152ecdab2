#include "tests/harness/catch.hpp"

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/formats/csv.hpp"
#include "support/formats/decimal_mark.hpp"
#include "support/formats/json_field.hpp"
#include "support/formats/table.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

using namespace lamarck::support;
using lamarck::testing::has;

namespace {

using Cells = std::vector<std::string>;

std::vector<CsvRow> rows_of(std::string_view text)
{
    std::vector<CsvRow> rows;
    CsvReader reader(text, ',', "t.csv");
    for (CsvRow row; reader.next(row);) {
        rows.push_back(row);
    }
    return rows;
}

std::string random_text(Random& random)
{
    static const Cells pieces{"a", "1", " ", ",", ";", "\t", "\"", "'", "\n", "=", "-", "@", "é", "\u00a0", "\\"};
    std::string text;
    for (std::size_t left = random.below(6); left > 0; --left) {
        text += random.pick(pieces);
    }
    return text;
}

/// The first cell's number in a table that has all of them.
std::optional<double> first_number(const Cells& cells)
{
    DecimalMark mark;
    for (const std::string& cell : cells) {
        mark.observe(cell);
    }
    return mark.parse(cells.front());
}

Json random_json(Random& random, int depth)
{
    const std::size_t kind = random.below(depth > 0 ? 7 : 5);
    if (kind < 5) {
        return Json::Array{Json(), random.chance(0.5), random.below(1ULL << 62U), random.normal(), random_text(random)}
            .at(kind);
    }
    Json::Array items;
    Json object = Json::object();
    for (std::size_t left = random.below(4); left > 0; --left) {
        items.push_back(random_json(random, depth - 1));
        object.set(random_text(random), items.back());
    }
    return kind == 5 ? Json(items) : object;
}

} // namespace

TEST_CASE("CSV rows know their line, past blank rows and cells of several lines")
{
    const std::vector<CsvRow> rows = rows_of(" a , \"b,\"\"c\"\"\" \n\n,,\n\"x\ny\",\nlast");
    REQUIRE(rows.size() == 3);
    CHECK(rows[0].cells == Cells{"a", "b,\"c\""});
    CHECK(rows[1].cells == Cells{"x\ny", ""});
    CHECK(rows[1].line == 4);
    CHECK(rows[2].line == 6);
    CHECK_THROWS_WITH(rows_of("a\n\"open,b\n"), has("t.csv:2: the quote before 'open,b"));
    CHECK_THROWS_WITH(rows_of(std::string(k_max_csv_columns, ',')), has("limit of 20000 columns"));
}

TEST_CASE("any text survives a CSV line, and none starts a formula")
{
    Random random(4);
    for (int i = 0; i < 2000; ++i) {
        const std::string text = random_text(random);
        const Cells cells{"first", defuse_formula(text), random_text(random)};
        REQUIRE(rows_of(csv_line(cells)).at(0).cells == cells);
        REQUIRE(restore_formula(cells[1]) == text);
        REQUIRE(cells[1].find_first_of("=+-@\t") != 0);
    }
}

TEST_CASE("the header and the delimiter are found below title rows")
{
    for (const char* delimiter : {",", ";", "\t", "|"}) {
        const std::string text = replace_all("Runs, by time; final\n\ntime\n# Tile Size/TIME\n8/1\n", "/", delimiter);
        auto table = Table::find(share(text), {"tile_size", "time"}, "t.csv");
        REQUIRE(table);
        CHECK(table->header().line == 4);
        CHECK(column_key(table->headings()[0]) == "tile_size");
        CHECK(table->rows().delimiter() == *delimiter);
    }
    CHECK_FALSE(Table::find(share("a,b\n1,2\n"), {"time"}, "t.csv"));
}

TEST_CASE("a row is padded to the header, but may not be wider")
{
    const auto table = Table::find(share("a,b\n"), {"a"}, "t.csv");
    CsvRow row{2, {"1"}};
    table->fit(row);
    CHECK(row.cells == Cells{"1", ""});
    row.cells = {"1", "2", "", ""};
    table->fit(row);
    CHECK(row.cells == Cells{"1", "2"});
    row.cells = {"1", "2", "5"};
    CHECK_THROWS_WITH(table->fit(row), has("t.csv:2: 3 cells under a header of 2"));
}

TEST_CASE("the clear cells of a table decide its decimal mark")
{
    CHECK(first_number({"1,5"}) == 1.5);
    CHECK(first_number({"0,123"}) == 0.123);
    CHECK(first_number({"1,5E-03"}) == 0.0015);
    CHECK(first_number({"1.234"}) == 1.234);
    CHECK(first_number({"1,234", "2,5"}) == 1.234);
    CHECK(first_number({"1,234", "2,000.5"}) == 1234);
    CHECK(first_number({"1.234", "2.000,5"}) == 1234);
    CHECK_FALSE(first_number({"1,234", "2.5"}));
    CHECK_FALSE(first_number({"1.234", "2,5"}));
    CHECK(first_number({"1.234,5"}) == 1234.5);
    CHECK(first_number({"1,234,567"}) == 1234567);
    CHECK(first_number({"−1\u202f234,5"}) == -1234.5);
    CHECK(first_number({"1'234.5"}) == 1234.5);
    CHECK(first_number({"2,5", "2.5"}) == 2.5);
}

TEST_CASE("a number that could be two is none")
{
    CHECK_FALSE(first_number({"1,234", "7"}));
    CHECK_FALSE(first_number({"1.234", "2,5", "2.5"}));
    CHECK_THAT(DecimalMark().explain("1,234"), has("'1,234' could be 1.234 or 1234"));
    for (const char* cell : {"", "-", "1,2,3", "12 34", "1.5 s", "25.12.2026", "50%"}) {
        CAPTURE(cell);
        CHECK_FALSE(DecimalMark::could_be_number(cell));
    }
}

TEST_CASE("JSON keeps order, types and text through printing and parsing")
{
    const std::string text = R"({"z":1,"a":[2.0,true,null],"big":9007199254740993})";
    CHECK(parse_json("// first\n" + text + " /* last */", "p.json").dump() == text);
    CHECK(Json("a\xFF").dump() == "\"a\uFFFD\"");
    Random random(5);
    for (int i = 0; i < 300; ++i) {
        const Json value = random_json(random, 3);
        REQUIRE(parse_json(value.pretty(), "p.json").dump() == value.dump());
    }
}

TEST_CASE("bad JSON gets its line and a remedy")
{
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"({"a": 1,})", "a comma too many"},
        {R"({"a": 1}})", "a closing bracket too many"},
        {R"({"a": 1}, "b": 2})", "a closing bracket too many"},
        {R"({"a": 1} {"a": 2})", "remove what follows it"},
        {"[\t\tTrue]", "near '[ T'"},
        {R"({"a": [1)", "close every bracket"},
        {R"({"a": "\d"})", "each backslash in a string twice"},
        {"{'a': 1}", "straight double quotes"},
        {"{“a”: 1}", "straight double quotes"},
        {"{\u00a0}", "no-break space"},
        {R"({"a": True})", "lower case"},
        {"# note", "start comments with //"},
        {R"({"a": 1,5})", "decimals with a point"},
        {R"({"a": 1e999})", "1e999"},
        {R"({"a": 1, "b": {"a": 1}, "a": 2})", "the key 'a' appears twice"},
        {std::string("{}\0{", 4), "zero byte"}};
    for (const auto& [text, remedy] : cases) {
        CAPTURE(text);
        try {
            parse_json("\n\n" + text, "p.json");
            FAIL("accepted");
        } catch (const InputError& error) {
            CHECK_THAT(error.what(), has("p.json:3: ") && has(remedy));
            CHECK(is_valid_utf8(error.what()));
        }
    }
}

TEST_CASE("JSON is refused past its limits of depth and size")
{
    const auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
    CHECK(parse_json(nested(k_max_json_depth), "p.json").dump() == nested(k_max_json_depth));
    CHECK_THROWS_WITH(parse_json(nested(k_max_json_depth + 1), "p.json"), has("limit of 64 levels"));
    CHECK_THROWS_WITH(parse_json(nested(1'000'000), "p.json"), has("limit of 64 levels"));
    const std::string many = "[" + replace_all(std::string(k_max_json_values, '0'), "0", "0,") + "0]";
    CHECK_THROWS_WITH(parse_json(many, "p.json"), has("limit of 500000 values"));
}

TEST_CASE("a field names file, line, path and value")
{
    const Json document =
        parse_json("{\"a\": {\n\"list\": [1e3,\n2.7\n, -1],\n\"mode\": \" LOG\", \"no\": null}}", "p.json");
    const JsonField a = JsonField(document).at("a");
    const std::vector<JsonField> items = a.list_of("list");
    CHECK(items[0].integer(0, 1000) == 1000);
    CHECK_THROWS_WITH(items[1].integer(0, 9), "p.json:3: a.list[1]: expected a whole number from 0 to 9, found '2.7'");
    CHECK_THROWS_WITH(items[2].integer(0, 9), has("p.json:4: a.list[2]"));
    CHECK(a.at("mode").choice({"linear", "log"}) == 1);
    CHECK_FALSE(a.find("no"));
    CHECK_THROWS_WITH(a.at("step"), has("p.json:1: a: the key \"step\" is missing"));
    CHECK_THROWS_WITH(a.allow_only({"list", "node"}), "p.json:5: a.mode: unknown key 'mode'; did you mean 'node'?");
}
