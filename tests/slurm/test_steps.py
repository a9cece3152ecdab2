"""Searches inside an allocation."""

import os
import subprocess
import unittest

from case import LAMARCK, TIMED, ClusterCase

LOGGED = 'echo $SLURMD_NODENAME $2 begins >> "$TEST/log"; sleep 0.2; echo $SLURMD_NODENAME $2 ends >> "$TEST/log"'


class Steps(ClusterCase):
    def test_all_nodes_work_and_a_timed_run_has_its_node_alone(self) -> None:
        body = f'{LOGGED}\n[ $2 = run ] && echo $1 $SLURMD_NODENAME $SLURM_STEPID $PWD >> "$TEST/runs"; echo $1 > built'
        work = ["{problem_dir}/work", "{x}"]
        self.problem(body, 15, stages=[{"run": [*work, "build"], "produces": ["built"]}, {"run": [*work, "run"]}])
        self.assertIn("evaluating on 3 nodes", self.allocated("tune", "p.json", "--jobs", "7"))
        self.assert_all_ok(15)
        self.assert_alone("log")
        ran_on = {x: node for x, node, _step, _folder in self.lines("runs")}
        self.assertEqual(len({folder for *_, folder in self.lines("runs")}), 15)
        self.assertEqual([file.parent.name[:6] for file in self.folder.glob("lamarck-work/p.1/*/built")], ["trial-"])
        self.assertEqual({trial["x"]: trial["node"] for trial in self.trials()}, ran_on)
        self.assertEqual(set(ran_on.values()), set(self.slurm.nodes))
        for trial in self.json_of("export", "--format", "json")["trials"]:
            self.assertEqual(trial["sample_nodes"], [ran_on[str(trial["config"]["x"])]])
        (self.folder / "back.csv").write_text(self.printed("export", "--format", "csv"))
        self.lamarck("import", "back.csv", "--problem", "p.json", "--db", "other.db")

    def test_anomalies_are_counted_on_the_nodes_and_stored_runs_have_their_node(self) -> None:
        body = "(echo type,duration; for i in $(seq 40); do echo a,$((i <= $1 ? 30 : 10)); done) > t.csv; sleep 0.2"
        self.problem(body, 6, {"metrics": {"slow": {"anomalies": "t.csv"}}}, deterministic=False, baseline={"x": 1})
        self.allocated("tune", "p.json")
        self.assert_all_ok(6)
        self.assertTrue(all(float(trial["slow"]) == int(trial["x"]) for trial in self.trials()))
        nodes = {node["name"] for node in self.json_of("anomalies", "--json")["resources"]}
        self.assertEqual(nodes, set(self.slurm.nodes))

    def test_what_stages_read_on_the_nodes_is_observed(self) -> None:
        build = {"shell": 'echo >> "$TEST/builds"; echo $(($(cat "$TEST/k") * {x})) > built', "produces": ["built"]}
        run: dict[str, object] = {"run": ["{problem_dir}/work"], **TIMED}
        self.problem('echo time $(($(cat built) + $(cat "$TEST/offset")))', 3, stages=[build, run])

        def times(**files: int) -> list[float]:
            for name, value in files.items():
                (self.folder / name).write_text(f"{value}\n")
            self.allocated("tune", "p.json")
            return sorted(float(trial["time"]) for trial in self.trials())

        self.assertEqual(times(k=1, offset=0), [1, 2, 3])
        self.assertTrue(self.json_of("best", "--json")["current"])
        self.assertIn("Building on 3 trials", self.allocated("tune", "p.json"))
        self.assertEqual(times(offset=10), [11, 12, 13])
        self.assertEqual(len(self.lines("builds")), 3)
        (self.folder / "k").write_text("7\n")
        self.assertEqual(self.json_of("best", "--json")["changes"], ["k has changed"])
        self.assertEqual(times(), [17, 24, 31])

    def test_twins_on_different_nodes_run_once(self) -> None:
        build = {"shell": "echo $(({x} % 2)) > built", "produces": ["built"]}
        run: dict[str, object] = {"run": ["{problem_dir}/work"], **TIMED}
        self.problem('cat built >> "$TEST/runs"; sleep 0.2; echo time 1', 8, stages=[build, run])
        self.allocated("tune", "p.json")
        self.assert_all_ok(8)
        trials = self.json_of("export", "--format", "json")["trials"]
        self.assertEqual(sorted(trial["config"]["x"] % 2 for trial in trials if not trial.get("same_as")), [0, 1])
        # Each node's first evaluation is observed before it is known for a twin.
        self.assertLessEqual(len(self.lines("runs")), 2 + len(self.slurm.nodes))

    def test_limits_meters_and_clean_up_hold_on_the_node(self) -> None:
        body = """setsid sleep 600 & echo $! >> "$TEST/orphans"
            case $1 in 1) trap '' TERM; sleep 600;; 2) head -c 600M /dev/zero | tail;;
            3) echo broken >&2; exit 3;; esac"""
        self.problem(body, 4, {"timeout": 5, "memory": "40M", "metrics": {"peak": {"usage": "peak_memory"}}})
        self.allocated("tune", "p.json")
        trials = {trial["config"]["x"]: trial for trial in self.json_of("export", "--format", "json")["trials"]}
        self.assertEqual([trials[x]["status"] for x in range(1, 5)], ["timeout", "out_of_memory", "run_failed", "ok"])
        self.assertEqual(trials[3]["log"], "broken\n")
        self.assertGreater(trials[4]["metrics"]["peak"], 0)
        self.await_gone([pid for (pid,) in self.lines("orphans")])

    def test_a_slow_node_is_reported_and_left_out_and_its_trials_are_ranked_fairly(self) -> None:
        body = "[ $SLURMD_NODENAME = n1 ] && slow=15 || slow=10; sleep 0.1; echo time $(((200 - $1) * slow + $$ % 9))"
        self.problem(body, 60, TIMED, deterministic=False, baseline={"x": 1})
        self.assertIn("Node n1 is consistently slower", self.allocated("tune", "p.json", "--budget", "24"))
        best = self.json_of("best", "--json")
        self.assertEqual([node["node"] for node in best["nodes"] if node["slow"]], ["n1"])
        self.assertIn("Node n1 is consistently slower", self.printed("report", "--output", "-"))
        self.assertFalse(best["drift"] and best["drift"]["significant"])
        self.assertTrue(best["confirmation"]["significant"])
        trials = {trial["trial"]: trial for trial in self.json_of("export", "--format", "json")["trials"]}
        # Half as slow again, n1 would hide any x below 60.
        self.assertEqual(best["config"]["x"], max(trial["config"]["x"] for trial in trials.values()))
        for entrant in best["confirmation"]["entrants"]:
            self.assertEqual(set(trials[entrant["trial"]]["sample_nodes"][-len(entrant["runs"]) :]), {"n2"})

    def test_the_platform_is_that_of_the_nodes(self) -> None:
        self.script(
            "bin/c++", "case $SLURMD_NODENAME in n1) echo odd 3.0;; n?) echo node 2.0;; *) echo login 1.0;; esac"
        )
        self.environment["PATH"] = f"{self.folder}/bin:{self.environment['PATH']}"
        self.problem("true", 20)
        self.assertIn("Node n1 is left out", self.allocated("tune", "p.json", "--budget", "4"))
        best = self.json_of("best", "--json")
        self.assertTrue(best["platform"].endswith("node 2.0"), best["platform"])
        self.assertTrue(best["current"])
        self.assertIn("login 1.0", self.lamarck("resume", "--budget", "8", "--no-slurm", status=2))
        self.allocated("resume", "--budget", "8")
        self.assert_all_ok(8)
        self.assertEqual({trial["node"] for trial in self.trials()}, {"n2", "n3"})

    def test_steps_can_be_turned_off(self) -> None:
        self.problem('test -z "$SLURM_STEPID"', 3)
        self.allocated("check", "p.json", "--try", status=1)
        self.allocated("tune", "p.json", "--no-slurm")
        self.assert_all_ok(3)
        self.assertNotIn("node", self.trials()[0])

    def test_a_job_that_is_over_is_explained(self) -> None:
        self.problem("true", 3)
        self.environment |= {"SLURM_JOB_ID": "999999", "SLURM_JOB_NODELIST": "n1"}
        self.assertRegex(self.lamarck("tune", "p.json", status=1), "job 999999.*srun: error.*--no-slurm")

    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "there is one CPU")
    def test_a_shared_node_gives_each_run_its_own_cpus(self) -> None:
        self.problem('sleep 0.3; echo $SLURMD_NODENAME $(grep Cpus_allowed: /proc/self/status) >> "$TEST/cpus"', 12)
        self.assertIn("only", self.allocated("tune", "p.json", "--runs-per-node", "4096", status=2))
        self.assertIn("6 jobs", self.allocated("tune", "p.json", "--runs-per-node", "2"))
        first, second = {int(mask.replace(",", ""), 16) for node, _, mask in self.lines("cpus") if node == "n1"}
        self.assertEqual(first & second, 0)

    def test_a_folder_that_only_the_coordinator_sees_is_refused(self) -> None:
        private = ["unshare", "--user", "--map-current-user", "--keep-caps", "--mount", "sh", "-c"]
        mount = "mount -t tmpfs none local"
        (self.folder / "local").mkdir()
        if subprocess.run([*private, mount], cwd=self.folder, capture_output=True, check=False).returncode != 0:
            self.skipTest("this user cannot have a mount namespace")
        self.problem("true", 3)
        for line, complaint in [
            ('exec "$0" tune p.json --work-dir local/work', "local/work: the nodes cannot see this work folder"),
            ('cp p.json work local && exec "$0" tune local/p.json', "local/p.json: the nodes cannot see this input"),
        ]:
            process = self.start([*self.slurm.salloc(), *private, f"{mount} && {line}", LAMARCK])
            self.assertIn(complaint, self.finish(process, status=2))
        self.assertFalse((self.folder / "lamarck.db").exists())


class SeveralNodes(ClusterCase):
    def test_launchers_stay_on_the_nodes_of_their_stage(self) -> None:
        stage = {"shell": "srun --ntasks-per-node=1 {problem_dir}/work {x} run", "nodes": "{n}"}
        body = LOGGED + '; echo $1 $SLURMD_NODENAME >> "$TEST/ranks"'
        self.problem(body, 7, stages=[stage], derived={"n": "4 if x == 7 else x % 3 + 1"})
        self.allocated("tune", "p.json")
        self.assert_alone("log")
        for trial in self.trials():
            nodes = sorted({node for x, node in self.lines("ranks") if x == trial["x"]})
            if trial["x"] == "7":
                self.assertEqual((trial["status"], nodes), ("run_failed", []))
            else:
                self.assertEqual((trial["status"], trial["node"]), ("ok", ",".join(nodes)))
                self.assertEqual(len(nodes), int(trial["x"]) % 3 + 1)

    def test_a_printed_host_name_is_no_result(self) -> None:
        self.problem('sleep 0.3; echo "on $SLURMD_NODENAME"; echo sum $(($1 / 9 + 70))', 9, baseline={"x": 1})
        self.allocated("tune", "p.json", "--seed", "1")
        trials = self.trials()
        self.assertEqual({trial["x"] for trial in trials if trial["status"] != "ok"}, {"9"})
        self.assertGreater(len({trial["node"] for trial in trials}), 1)

    def test_an_mpi_program_takes_two_nodes(self) -> None:
        source = """#include <mpi.h>
            #include <stdio.h>
            #include <stdlib.h>
            int main(int argc, char** argv) {
                int node = 1 << (getenv("SLURMD_NODENAME")[1] - '1'), nodes = 0;
                MPI_Init(&argc, &argv);
                MPI_Allreduce(&node, &nodes, 1, MPI_INT, MPI_BOR, MPI_COMM_WORLD);
                printf("nodes %d\\n", nodes);
                return MPI_Finalize();
            }"""
        (self.folder / "ranks.c").write_text(source)
        self.finish(self.start(["mpicc", "ranks.c", "-o", "ranks"]))
        # The nodes share this host, with its one /tmp and its loopback interface.
        self.environment |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        self.environment |= {f"OMPI_MCA_{part}_tcp_if_include": "lo" for part in ("btl", "oob")}
        self.environment |= {"OMPI_MCA_btl": "tcp,self", "OMPI_MCA_pml": "ob1"}
        body = 'if [ $1 = 1 ]; then srun --mpi=pmix -n 2 "$TEST/ranks"; else mpirun -N 1 "$TEST/ranks"; fi'
        self.problem(body, 2, {"nodes": 2, "timeout": 100, "metrics": {"mask": {"regex": r"nodes (\d+)"}}})
        self.assertIn("takes 2 nodes", self.lamarck("tune", "p.json", status=2))
        self.allocated("tune", "p.json")
        self.assert_all_ok(2)
        for trial in self.trials():
            mask = sum(1 << self.slurm.nodes.index(node) for node in trial["node"].split(","))
            self.assertEqual((float(trial["mask"]), mask.bit_count()), (mask, 2))
        self.problem('"$TEST/ranks"', 1)
        self.allocated("check", "p.json", "--try")

    def test_limits_and_clean_up_reach_the_other_nodes(self) -> None:
        body = """[ $SLURM_PROCID = 0 ] && exit; (setsid sleep 600 <&- >&- 2>&- & echo $! >> "$TEST/orphans")
            case $1 in 1) trap '' TERM; sleep 600;; 2) (head -c 100M /dev/zero; sleep 600) | tail;; esac"""
        run = ["srun", "-n", "2", "{problem_dir}/work", "{x}"]
        self.problem(body, 3, {"run": run, "nodes": 2, "timeout": 6, "memory": "60M"})
        self.allocated("tune", "p.json")
        statuses = {trial["x"]: trial["status"] for trial in self.trials()}
        self.assertEqual(statuses, {"1": "timeout", "2": "out_of_memory", "3": "ok"})
        self.await_gone([pid for (pid,) in self.lines("orphans")])
