#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include "problems/file/problem_file.hpp"
#include "problems/space/size.hpp"
#include "results/tables/result_file.hpp"
#include "support/files.hpp"
#include "support/formats/csv.hpp"
#include "support/text.hpp"

#include <set>

using namespace lamarck;
using namespace lamarck::problems;
using namespace lamarck::results;
using testing::has;

namespace {

using Lines = std::vector<std::string>;

constexpr std::string_view k_table_problem = R"({"parameters": {"mode": ["fast", "safe"], "simd": [false, true],
    "tile_size": {"range": [8, 4096], "step": 8, "when": "simd"}, "omega": [0.5, 1.25]},
    "constraints": ["mode == 'fast' or omega < 1"]})";

constexpr std::string_view k_clean = "mode,simd,tile_size,omega,status,time\n"
                                     "fast,true,1024,1.25,ok,1234.5\n"
                                     "safe,false,,0.5,build_failed,\n";

/// A line for each row, then one for each ignored column.
Lines read(std::string_view table, std::string_view json = k_table_problem)
{
    const testing::Scratch scratch;
    const Problem problem = scratch.problem(json);
    Lines lines;
    const Lines ignored =
        read_table(scratch.write("t.csv", table), problem, [&](TableRow&& row) {
            lines.push_back(problem.space.searched(row.configuration).str() + " " + name_of(row.outcome.status));
            for (const Metrics& sample : row.outcome.samples) {
                lines.back() += " " + metrics_json(sample).dump();
            }
        }).columns;
    lines.insert(lines.end(), ignored.begin(), ignored.end());
    return lines;
}

} // namespace

TEST_CASE("a table reads alike however it was saved")
{
    const Lines clean = read(k_clean);
    CHECK(clean == Lines{R"(mode=fast simd=true tile_size=1024 omega=1.25 ok {"time":1234.5})",
                         "mode=safe simd=false omega=0.5 build_failed"});
    std::string wide = "\xFF\xFE";
    for (const char c : support::replace_all(support::replace_all(k_clean, ",", "\t"), "\n", "\r\n")) {
        wide += {c, '\0'};
    }
    const Lines variants{
        wide,
        "\xEF\xBB\xBF" + support::replace_all(k_clean, "\n", ",,\r\n"),
        "sep=;\r" + support::replace_all(support::replace_all(k_clean, ",", ";"), "\n", "\r"),
        "# " + std::string(k_clean),
        ("Messung;;;\n;;;\nMode;SIMD;Tile Size;Omega;Status;Time\n\nFAST;TRUE;1.024;1,25;OK;1.234,5\n"
         "Safe ;False;;0,50;Build failed;#N/A"),
        ",time,omega,tile_size,simd,mode,status\n0,1.2345e3,1.25,1024.0,1,fast,\n1,NA,.5,NaN,0,safe,build-failed\n",
        ("mode,simd,tile-size,omega,status,time\nfast,yes,\"1,024\",1.25,ok,\"1,234.5\"\n"
         "mode,simd,tile-size,omega,status,time\n\"safe\", no, 64, 0.5, build_failed\n")};
    for (const std::string& variant : variants) {
        CAPTURE(variant);
        CHECK(read(variant) == clean);
    }
}

TEST_CASE("further columns are metrics, unless they hold mostly text")
{
    CHECK(read("n,time,power,note,spare\n1,2,90,warm,\nn,time,power,note,spare\n2,0,,17,\n3,1,nan,cold,\n",
               R"({"parameters": {"n": [1, 2, 3]}})") == Lines{R"(n=1 ok {"power":90.0,"time":2.0})",
                                                               R"(n=2 run_failed {"time":0.0})",
                                                               R"(n=3 ok {"time":1.0})", "note"});
}

TEST_CASE("a bad table is refused with line, column, value and remedy")
{
    const std::string header = "mode;simd;tile_size;omega;status;time\n";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "t.csv:1: no header found"},
        {"PK\3\4mode", "save the table as CSV"},
        {"title\nmode;simd;tile_size;time\n", "t.csv:2: the header has no column 'omega'; add it"},
        {"mode;simd;tilesize;omega;time\n", "rename 'tilesize'"},
        {"mode;simd;tile_size;omega;Time (ms)\n", "rename 'Time (ms)'"},
        {"Mode;simd;tile_size;omega;time;MODE\n", "columns 1 and 6 are both called 'mode'"},
        {"mode;simd;tile_size;omega;time;Time\n", "columns 5 and 6 are both called 'time'"},
        {"mode;simd;tile_size;omega;time;power;power\n", "columns 6 and 7 are both called 'power'"},
        {header + "slow;true;8;0.5;ok;1",
         R"(t.csv:2: column 'mode': 'slow' is not among the parameter's values ("fast")"},
        {header + "fast;true;;0.5;ok;1", "column 'tile_size': an empty cell is not among"},
        {header + "safe;true;8;1.25;ok;1", "t.csv:2: mode=safe omega=1.25 violates the constraint"},
        {header + "fast;true;8;0.5;timout;1", "did you mean 'timeout'?"},
        {header + "\nfast;true;8;0.5;ok;1.5 s", "t.csv:3: column 'time': '1.5 s' is not a number"},
        {"mode,simd,tile_size,omega,time\nfast,true,8,0.5,1,5", "t.csv:2: 6 cells under a header of 5"}};
    for (const auto& [table, complaint] : cases) {
        CHECK_THROWS_WITH(read(table), has(complaint));
    }
    CHECK_THROWS_WITH(read("n;time\n1;1,234\n", R"({"parameters": {"n": [1]}})"),
                      has("'1,234' could be 1.234 or 1234"));
}

TEST_CASE("names and values that differ only slightly are kept apart")
{
    const std::string_view problem = R"({"parameters": {"n": ["a", "A"], "N": [9007199254740992, 9007199254740993]}})";
    CHECK(read("N,n,time\n9007199254740993,A,1\n", problem) == Lines{R"(n=A N=9007199254740993 ok {"time":1.0})"});
    CHECK_THROWS_WITH(read("N,time\n", problem), has("has no column 'n'"));
    CHECK(read("Status,time\nfinal,1\n", R"({"parameters": {"Status": ["final"]}})") ==
          Lines{R"(Status=final ok {"time":1.0})"});
}

TEST_CASE("each value reads back from its cell, and text stays text")
{
    const std::string_view json = R"json({"parameters": {"v": [-3, 1e-7, true, 1, "", " ", "-O2", "'-O2", "=SUM(A1)",
        "007", "1e3", "1,5", "NA", "a;b", "say \"x\"", "two\nlines", "True", "25.12.2026", "größe"]}})json";
    const Domain domain = testing::problem_from(json).space.parameters().front().domain;
    std::string table = "v,time\n";
    Lines expected;
    for (std::uint64_t rank = 0; rank < domain.size(); ++rank) {
        const Value value = domain.value(domain.at(rank));
        CHECK_FALSE((value.is_text() && table_cell(value).find_first_of("=+-@") == 0));
        table += support::csv_line({table_cell(value), "1"});
        expected.push_back(Assignment({{"v", value}}).str() + R"( ok {"time":1.0})");
    }
    CHECK(read(table, json) == expected);
}

TEST_CASE("each measured table holds every valid configuration of its problem once")
{
    const auto folder = testing::reference_data("tables");
    if (!folder) {
        return;
    }
    const auto files = support::glob(support::glob_escape(folder->string()) + "/*/*.json");
    CHECK(files.size() >= 29);
    for (std::filesystem::path file : files) {
        CAPTURE(file);
        const Problem problem = read_problem(load_definition(file));
        std::size_t rows = 0;
        std::set<support::Digest> distinct;
        const Lines ignored = read_table(file.replace_extension("csv"), problem, [&](TableRow&& row) {
                                  ++rows;
                                  distinct.insert(row.configuration.digest());
                              }).columns;
        CHECK(ignored.empty());
        CHECK(distinct.size() == rows);
        CHECK(measure_size(problem.space).exact == rows);
    }
}

TEST_CASE("a measured table reads alike with semicolons and decimal commas")
{
    const auto folder = testing::reference_data("tables/phi");
    if (!folder) {
        return;
    }
    const std::string json = support::read_text(*folder / "bt.json", k_max_problem_bytes);
    const std::string clean = support::read_text(*folder / "bt.csv", k_max_table_bytes);
    const bool is_alike =
        read(support::replace_all(support::replace_all(clean, ",", ";"), ".", ","), json) == read(clean, json);
    CHECK(is_alike);
}
