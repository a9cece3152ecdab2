#include "knowledge/published/composition.hpp"
#include "problems/file/problem_file.hpp"
#include "results/exchange/import.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include <fmt/core.h>

using namespace lamarck;
using namespace lamarck::knowledge::published;
namespace fs = std::filesystem;

namespace {

/// Imports each application, with the untuned run, which lies outside the space, as fixed options.
void import_applications(const testing::Scratch& scratch, const fs::path& tables)
{
    const std::string runs = support::read_text(tables / "phi-base-runs.csv", 1U << 20U);
    const std::vector<std::string_view> lines = support::split_lines(runs);
    for (std::size_t line = 1; line < lines.size(); ++line) {
        const auto cells = support::split_words(support::replace_all(lines[line], ",", " "));
        const fs::path table = tables / "phi" / (cells[0] + ".csv");
        const fs::path problem = scratch.write(
            "application.json",
            fmt::format(R"({{"extends": {}, "name": "{}", "fixed": {{"base_time": {}, "base_power": {}}}}})",
                        support::Json(fs::path(table).replace_extension("json").string()).dump(), cells[0], cells[2],
                        cells[3]));
        results::import_results(scratch / "phi.db", *results::open_foreign(table).results, {problem.string()});
    }
}

void check_best_ratings(const KnowledgeBase& base, const std::map<std::string, double>& expected)
{
    std::map<std::string, double> best;
    for (const auto& profile : base.related) {
        CHECK(profile.cells.size() == 2880);
        for (const auto& cell : profile.cells) {
            best[profile.label] = std::max(best[profile.label], cell.rating);
        }
    }
    for (const auto& [application, rating] : expected) {
        CAPTURE(application);
        CHECK(best.at(application) == Approx(rating).epsilon(0).margin(1e-5));
    }
}

void check_correlations(const Composition& composition)
{
    std::map<std::string, std::size_t> index;
    for (const Composition::Entry& entry : composition.entries) {
        index.emplace(entry.label, index.size());
    }
    REQUIRE(index.size() == 20);
    for (const auto& [first, second, expected] : {std::tuple{"bt", "sp", 0.876},
                                                  {"cfd", "lavaMD", 0.849},
                                                  {"nn", "kmeans", 0.658},
                                                  {"lud", "streamcluster", 0.303}}) {
        CAPTURE(first, second);
        const Composition::Entry& entry = composition.entries[index.at(first)];
        CHECK(entry.correlations[index.at(second)] == Approx(expected).margin(0.0005));
        CHECK((std::count(entry.neighbours.begin(), entry.neighbours.end(), index.at(second)) == 1) ==
              (expected > 0.8));
    }
    for (const Composition::Entry& entry : composition.entries) {
        const auto is_kept = [&](std::size_t other) { return composition.entries[other].is_kept; };
        CHECK(entry.is_kept != std::any_of(entry.neighbours.begin(), entry.neighbours.end(), is_kept));
    }
}

} // namespace

TEST_CASE("the ratings and correlations of the thesis are reproduced from its tables", "[published]")
{
    const auto tables = testing::reference_data("tables");
    if (!tables) {
        return;
    }
    const testing::Scratch scratch;
    import_applications(scratch, *tables);
    const results::Snapshot snapshot(scratch / "phi.db");
    const auto problem = problems::read_problem(problems::load_definition(*tables / "phi" / "bt.json"));
    const knowledge::Evidence evidence{problem, "", std::nullopt,
                                       knowledge::related_problems(snapshot.reader(), "phi")};

    const KnowledgeBase first =
        gather_base(evidence, {"10 * base_time * base_power / (time * power)", Scale::none}, true);
    check_best_ratings(first, {{"hotspot3D", 15.06647},
                               {"lavaMD", 11.27172},
                               {"myocyte", 12.16610},
                               {"ft", 13.71212},
                               {"sp", 12.66599},
                               {"lu", 12.87901}});
    check_correlations(compose(first));

    check_best_ratings(gather_base(evidence, {"1000 * threads_per_core / cpi / power", Scale::none}, true),
                       {{"sradv2", 4.49728},
                        {"cfd", 4.57956},
                        {"streamcluster", 4.01224},
                        {"nn", 6.37361},
                        {"lu", 6.78507},
                        {"mg", 3.89609}});
}
