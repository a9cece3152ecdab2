// Each shipped rule on a real program with its fault, and on one without. Shares are of CPU time, so that other load on
// the machine changes little.
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/cli/diagnose/fixtures.hpp"
#include "tests/harness/catch.hpp"

#include <cstdlib>

#include <unistd.h>

using namespace lamarck;
using namespace lamarck::testing;
using support::Json;

namespace {

const char* const k_mpirun = "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 mpirun -n 2 --oversubscribe";

/// The program is named after its rule. Returns the diagnosis of the faulty one.
Json check_rule(const std::string& program, const std::string& compiler, const std::string& launcher = "")
{
    const std::string rule = program.substr(0, program.find('.'));
    const Scratch scratch;
    write_program(scratch, program, ProgramForm::sound, compiler, launcher);
    const Json sound = diagnose(scratch);
    INFO(program << " by " << compiler << "\nsound: " << at(sound, "hot_spots"));
    CHECK(at(sound, "rules." + rule + ".fired") == "0");
    CHECK(at(sound, "rules." + rule + ".not_fired") != "0");

    write_program(scratch, program, ProgramForm::faulty, compiler, launcher);
    Json faulty = diagnose(scratch);
    INFO("faulty: " << at(faulty, "hot_spots"));
    const std::vector<Json> findings = findings_of(faulty, rule);
    REQUIRE(findings.size() == 1);
    CHECK(at(findings[0], "remedies") != "[]");
    if (rule != "oversubscription") {
        CHECK(at(findings[0], "file") == program);
        CHECK(at(findings[0], "line") == marked_line(scratch, program));
    }
    return faulty;
}

} // namespace

TEST_CASE("the rules about loops tell a faulty program from a sound one, with GCC and Clang", "[perf]")
{
    const std::string compiler = GENERATE("gcc", "clang");
    check_rule(GENERATE("access_order.c", "divisions.c", "unrolling.c", "missed_vectorization.c"), compiler);
}

TEST_CASE("the rules about threads and memory tell a faulty program from a sound one", "[perf]")
{
    check_rule(GENERATE("thread_imbalance.c", "oversubscription.c", "page_faults.c"), "gcc");
}

TEST_CASE("time in a write counts for its line, in C and in Fortran", "[perf]")
{
    const Json in_c = check_rule("write_setup.c", "gcc");
    CHECK(at(in_c, "hot_spots.1.hot_lines.0.line") == "12");
    CHECK(support::contains(at(in_c, "hot_spots.1.hot_lines.0.call"), "fwrite"));
    const Json in_fortran = check_rule("write_setup.f90", "gfortran");
    CHECK(at(in_fortran, "hot_spots.1.hot_lines.0.line") == "11");
    CHECK(at(findings_of(in_fortran, "write_setup")[0], "remedies.0.kind") == "rewrite");
}

TEST_CASE("time in a blocking call counts for its line, behind mpirun", "[mpi]")
{
    const Json diagnosis = check_rule("blocking_communication.c", "mpicc", k_mpirun);
    const Json finding = findings_of(diagnosis, "blocking_communication")[0];
    CHECK(std::stod(at(finding, "evidence.mpi_share")) > 0.9);
    CHECK(support::contains(at(diagnosis, "hot_spots." + at(finding, "hot_spot") + ".hot_lines"), R"("line":17)"));
    CHECK(at(diagnosis, "hot_spots.0.metrics.processes") == "2");
}

TEST_CASE("a user without privileges gets samples too", "[perf]")
{
    if (::geteuid() != 0 || std::stoi(support::read_file("/proc/sys/kernel/perf_event_paranoid", 100)) > 2) {
        WARN("skipped: it takes root to drop privileges, and a kernel that lets users sample");
        return;
    }
    const Scratch scratch;
    write_program(scratch, "page_faults.c");
    std::filesystem::copy_file(LAMARCK_PROGRAM, scratch / "lamarck");
    const std::string line = "cd " + support::shell_quote(scratch.path().native()) +
                             " && chmod -R a+rwX . && setpriv --reuid=65534 --regid=65534 --clear-groups env HOME=$PWD "
                             "PATH=/usr/bin:/bin ./lamarck diagnose problem.json --no-search --json >out 2>err";
    REQUIRE(std::system(line.c_str()) == 0);
    const Json diagnosis = support::parse_json(scratch.read("out"), "the output");
    INFO(at(diagnosis, "notes") << at(diagnosis, "hot_spots"));
    CHECK(findings_of(diagnosis, "page_faults").size() == 1);
}
