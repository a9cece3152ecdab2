#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"
#include "tests/tools/fortran/runs.hpp"

#include <algorithm>

using namespace lamarck;
using namespace lamarck::tools::fortran;
using namespace lamarck::testing;

namespace {

SourceText source_in(const std::string& folder, const std::string& name)
{
    return {name, support::read_file(source_folder() / folder / name, 1U << 20U)};
}

Files case_file(const std::string& name)
{
    return {source_in("tests/tools/fortran/cases", name)};
}

/// Checks each `! expect KIND: TEXT` against the rewrites of that kind in its routine. Gives how many there were.
std::size_t check_expectations(const Files& files, RewriteKind kind)
{
    const Sources sources(files);
    REQUIRE(sources.unreadable().empty());
    const auto lines = support::split_lines(files[0].bytes);
    std::size_t count = 0;
    for (const Routine& routine : sources.routines()) {
        const std::string_view line = support::trim(lines[routine.place.first_line]);
        if (!line.starts_with("! expect ")) {
            continue;
        }
        ++count;
        const std::string expected(line.substr(line.find(": ") + 2));
        bool is_offered = false;
        INFO(routine.name);
        for (const Rewrite& rewrite : sources.rewrites()) {
            if (rewrite.kind == kind && routine.place.holds(files[0].name, rewrite.places[0].first_line)) {
                is_offered = true;
                CHECK_THAT(rewrite.refusal ? rewrite.refusal->text() : "accepted", has(expected));
                CHECK((!rewrite.refusal || rewrite.refusal->line > 0));
            }
        }
        CHECK(is_offered);
    }
    return count;
}

void check_same_output(const Files& files, RewriteKind kind, const std::string& flags)
{
    const Sources sources(files);
    const bool needs_mpi = kind == RewriteKind::nonblocking;
    const Files changed = after(files, sources, possible(sources, kind));
    INFO(changed[0].bytes);
    REQUIRE(changed[0].bytes != files[0].bytes);
    const std::string before = run_fortran(files, flags, needs_mpi);
    CHECK(before.size() > 200);
    CHECK(run_fortran(changed, flags, needs_mpi) == before);
}

} // namespace

TEST_CASE("loops that may be interchanged are, however they are written", "[remedies]")
{
    const Files files = case_file("interchange_accepted.f90");
    CHECK(check_expectations(files, RewriteKind::interchange) == 24);
    check_same_output(files, RewriteKind::interchange, "-O2 -fopenmp");
}

TEST_CASE("loops that may not be interchanged are declined with the reason", "[remedies]")
{
    for (const char* name : {"interchange_dependences.f90", "interchange_hazards.f90"}) {
        CHECK(check_expectations(case_file(name), RewriteKind::interchange) >= 17);
        run_fortran(case_file(name), "-O0 -fopenmp");
    }
}

TEST_CASE("dimensions are permuted only where no use can tell", "[remedies]")
{
    const Files files = case_file("permutation.f90");
    CHECK(check_expectations(files, RewriteKind::permutation) == 34);
    check_same_output(files, RewriteKind::permutation, "-O0 -fcheck=bounds");
}

TEST_CASE("writes are merged only where the bytes stay the same", "[remedies]")
{
    const Files files = case_file("implied_do.f90");
    CHECK(check_expectations(files, RewriteKind::implied_do) == 31);
    check_same_output(files, RewriteKind::implied_do, "-O2");
}

TEST_CASE("messages overlap only with what leaves their buffers alone", "[remedies]")
{
    const Files files = case_file("nonblocking.f90");
    CHECK(check_expectations(files, RewriteKind::nonblocking) == 25);
    check_same_output(files, RewriteKind::nonblocking, "-O2 -fopenmp");
}

TEST_CASE("the lattice example gives the same bits after every combination of its rewrites", "[remedies]")
{
    Files files;
    for (const char* name : {"fields.f90", "physics.f90", "halo.f90", "movie.f90", "main.f90"}) {
        files.push_back(source_in("examples/lattice", name));
    }
    REQUIRE(support::contains(files.back().bytes, "steps = 64"));
    files.back().bytes = support::replace_all(files.back().bytes, "steps = 64", "steps = 4");
    const Sources sources(files);
    const std::vector<std::string> names = possible(sources);
    REQUIRE(names == std::vector<std::string>{"permute_f", "interchange_stream_69", "nonblocking_exchange_26",
                                              "implied_do_write_frame_29"});
    const std::string before = run_fortran(files, "-O1", true);
    CHECK_THAT(before, has("energy"));
    for (unsigned subset = 1; subset < 1U << names.size(); ++subset) {
        std::vector<std::string> chosen = names;
        unsigned bit = 0;
        std::erase_if(chosen, [&](const std::string&) { return (subset >> bit++ & 1U) == 0; });
        INFO(support::join(chosen, ", "));
        CHECK((run_fortran(after(files, sources, chosen), "-O1", true) == before));
    }
}
