// What needs Slurm is in tests/slurm.
#include "search/batch/script.hpp"
#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;
using namespace lamarck::testing;

TEST_CASE("times are read and written as Slurm means them", "[submit]")
{
    using search::batch::parse_slurm_time;
    using search::batch::slurm_time;
    CHECK(slurm_time("30") == "30");
    CHECK(slurm_time("2-00:00:00") == "2-00:00:00");
    CHECK(slurm_time("61s") == "00:02:00");
    CHECK(slurm_time("2d") == "48:00:00");
    CHECK(parse_slurm_time("0:59\n") == 59);
    CHECK(parse_slurm_time("1-02:03:04") == 93784);
    for (const char* other : {"", "UNLIMITED", "NOT_SET", "1:x"}) {
        CHECK(!parse_slurm_time(other));
    }
}

TEST_CASE("the printed script has the job's options, and passes on those of the search", "[submit]")
{
    const Scratch scratch;
    scratch.write("p.json", R"({"parameters": {"x": [1, 2]}, "stages": [{"run": ["true", "{x}"]}]})");
    const std::string script = succeed(scratch, "submit p.json --print --nodes 4 --account a --job-time 8h --budget=7 "
                                                "--sbatch=--gres=gpu:1 --no-exclusive --spare-node --until 07:00")
                                   .out;
    CHECK_THAT(script, has("#SBATCH --nodes=4\n#SBATCH --account=a\n#SBATCH --time=08:00:00\n#SBATCH --gres=gpu:1\n"));
    CHECK_THAT(script, has("tune p.json --budget 7 --spare-node --until 2") && !has("--exclusive"));
    CHECK(!std::filesystem::exists(scratch / "lamarck.db.sbatch"));
    CHECK_THAT(run(scratch, "submit --resume --seed 1").err, has("keeps its --seed"));
    CHECK_THAT(run(scratch, "submit p.json --sbatch=-Cx").err, has("long option"));
    CHECK(run(scratch, "batch --script x -- tune p.json").status == 2);
}

TEST_CASE("commands that were added to a script are noticed", "[submit]")
{
    using namespace search::batch;
    Request request;
    request.database = "a.db";
    request.command = {"tune", "p.json"};
    request.options = {"--nodes=2"};
    std::string script = script_for(request, "/bin/lamarck", "/work");
    CHECK(!has_own_commands(script));
    CHECK(has_own_commands(script.insert(script.find("cd /work"), "module load gcc\n")));
}

TEST_CASE("a job that is too small for its search is refused before it waits in the queue", "[submit]")
{
    const Scratch scratch;
    scratch.write("p.json", R"({"parameters": {"x": [1, 2]}, "stages": [{"run": ["true", "{x}"]}]})");
    scratch.write("mpi.json", R"({"parameters": {"x": [1, 2]}, "stages": [{"run": ["true", "{x}"], "nodes": 2}]})");
    for (const auto& [words, complaint] : std::vector<std::pair<std::string, std::string>>{
             {"p.json --spare-node", "leaves no node"},
             {"p.json mpi.json", "there is only 1; start the search with `lamarck submit --nodes 2`"},
             {"mpi.json --nodes 2 --spare-node", "submit --nodes 3"},
             {"mpi.json --nodes 2 --runs-per-node 2", "needs whole nodes"}}) {
        const ProgramResult ended = run(scratch, "submit --print " + words);
        CHECK(ended.status == 2);
        CHECK_THAT(ended.err, has(complaint));
    }
    for (const std::string words : {"p.json --nodes 2 --spare-node", "mpi.json --nodes 2", "mpi.json --nodes 1-4",
                                    "mpi.json --sbatch=--ntasks=256"}) {
        CHECK(run(scratch, "submit --print " + words).status == 0);
    }
}

TEST_CASE("resuming keeps the earlier script with its edits, but for what is given anew", "[submit]")
{
    const Scratch scratch;
    scratch.write("p.json", R"({"parameters": {"x": [1, 2]}, "stages": [{"run": ["true", "{x}"]}]})");
    succeed(scratch, "tune p.json --budget 1");
    std::string script = succeed(scratch, "submit p.json --print --nodes 4 --job-time 8h --margin 30s").out;
    scratch.write("lamarck.db.sbatch", script.insert(script.find("exec "), "module load gcc\n"));
    script = succeed(scratch, "submit --resume --print --job-time 1h --budget 2").out;
    CHECK_THAT(script, has("--exclusive\n#SBATCH --nodes=4\n#SBATCH --time=01:00:00\n") && !has("08:00:00"));
    CHECK_THAT(script, has("module load gcc\n") && has("--margin=30") && has("resume --budget 2") && !has("tune p"));
    scratch.write("lamarck.db.sbatch", script);
    CHECK(succeed(scratch, "submit --resume --print --budget 2").out == script);
}

TEST_CASE("outside an allocation, only configurations that want one node can run", "[submit]")
{
    const Scratch scratch;
    scratch.write("p.json", R"({"deterministic": true, "parameters": {"n": [1, 2, 0]},
                                "stages": [{"run": ["true"], "nodes": "{n}"}]})");
    succeed(scratch, "tune p.json");
    const auto rows = exported(scratch);
    CHECK(rows.size() == 3);
    for (const auto& row : rows) {
        CHECK(row.at("status") == (row.at("n") == "1" ? "ok" : "run_failed"));
    }
    scratch.write("q.json", R"({"parameters": {"x": [1]}, "stages": [{"run": ["true"], "nodes": "many"}]})");
    CHECK_THAT(run(scratch, "check q.json").err, has("nodes") && has("'many' is no number of nodes"));
}
