#include "problems/file/problem_file.hpp"
#include "problems/file/python_values.hpp"
#include "results/tables/result_file.hpp"
#include "support/encoding.hpp"
#include "support/formats/csv.hpp"
#include "tests/fuzz/target.hpp"

namespace lamarck::fuzz {
namespace {

void read_as_stored(const support::Json& document)
{
    problems::read_problem({support::parse_json(document.dump(), "the database"), {}});
}

/// Each format has its own seeds, and so a corpus of its own.
void import_anything(const std::string& input)
{
    results::ForeignFile file = results::open_foreign({support::decode_text(input, "f"), false}, "f");
    if (file.space) {
        file.space->set("name", "f");
        return read_as_stored(*file.space);
    }
    if (file.results->facts().is_unstarted) {
        return;
    }
    // Optuna does not say whether its value is minimized.
    results::ImportHints hints;
    if (file.results->facts().format == "optuna") {
        hints.objectives = {{problems::Direction::minimize, "value"}};
    }
    results::Outline outline = file.results->outline(hints);
    outline.name = "f";
    const problems::Problem problem = outline.problem("f");
    read_as_stored(problem.definition.document);
    file.results->read(problem, {outline.ignored}, [&](results::TableRow&& row) {
        require(problem.space.match(problem.space.searched(row.configuration)).configuration.has_value(),
                "a row lies in the inferred space");
    });
}

void rewrite_rows(const std::string& text)
{
    support::CsvReader reader(text, ',', "f");
    for (support::CsvRow row, again; reader.next(row);) {
        const std::string line = support::csv_line(row.cells);
        require(support::CsvReader(line, ',', "f").next(again) && again.cells == row.cells,
                "a row reads back the same");
    }
}

const Target k_table("table", [](const std::string& input) {
    static const problems::Problem k_known = problems::read_problem(
        {support::parse_json(R"({"name": "p", "fixed": {"c": 1.5}, "units": {"time": "s"}, "parameters": {
            "a": [1, "x", true], "b": {"range": [1, 9], "when": "a == 1"}, "w": {"interval": [0, 1]}}})",
                             "p"),
         "p"});
    const std::string text = support::to_valid_utf8(support::decode_text(input, "f"));
    feed(rewrite_rows, text);
    feed(import_anything, input);
    if (const results::ForeignFile file = results::open_foreign({text, false}, "f"); file.results) {
        file.results->read(k_known, {}, [](results::TableRow&&) {});
    }
});

const Target k_t1("t1", import_anything);
const Target k_t4("t4", import_anything);
const Target k_cache("cache", import_anything);
const Target k_tools("tools", import_anything);
const Target k_values("values", [](const std::string& input) { problems::ValueLists().evaluate(input, "f"); });

} // namespace
} // namespace lamarck::fuzz
