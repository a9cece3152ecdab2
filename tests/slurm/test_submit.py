"""`lamarck submit`, and the chain of jobs that it starts."""

import os
import signal

import cluster
from case import TIMED, ClusterCase

LOGS_JOB = 'echo $1 $SLURM_JOB_ID $$ >> "$TEST/runs"'
# While the file `hold` exists, a job finishes only its first three runs. In a tool's cache, that file is no input.
HOLD = ".ccache/hold"
HOLDS = f"""{LOGS_JOB}
    if [ -e "$TEST/{HOLD}" ] && [ $(grep -c " $SLURM_JOB_ID " "$TEST/runs") -gt 3 ]; then exec sleep 600; fi
    echo time $1"""
# Slurm's shortest limit is a minute.
SHORT_JOBS = ["--job-time", "1m", "--margin", "48s"]


class Submit(ClusterCase):
    def submit(self, *arguments: str) -> str:
        return self.lamarck("submit", *arguments).removeprefix("Submitted job ").split()[0]

    def await_end(self) -> None:
        cluster.wait_until(lambda: not self.slurm.jobs(), "the chain has ended")

    def logs(self) -> list[str]:
        return [file.read_text() for file in sorted(self.folder.glob("lamarck-*.out"), key=lambda f: f.stat().st_mtime)]

    def state_of(self, job: str) -> str:
        return self.slurm.ask("squeue", "-h", "-t", "all", "-j", job, "-o", "%T")

    def start_held(self, *options: str) -> str:
        (self.folder / HOLD).parent.mkdir()
        (self.folder / HOLD).touch()
        self.problem(HOLDS, 100, TIMED)
        job = self.submit("p.json", "--budget", "6", *options)
        self.await_lines("runs", 4)
        return job

    def test_follow_up_jobs_spend_the_budget(self) -> None:
        first = self.start_held(*SHORT_JOBS)
        self.await_end()
        self.assert_all_ok(6)
        jobs = {job for _, job, _ in self.lines("runs")}
        self.assertEqual({self.state_of(job) for job in jobs}, {"COMPLETED"})
        self.assertIn(f"Job {min(jobs - {first}, key=int)} follows", self.logs()[0])
        self.assertIn("the budget is spent", self.logs()[-1])
        self.assertEqual(len(self.json_of("status", "--json")["searches"]), 1)

    def test_no_job_follows_one_without_progress(self) -> None:
        self.problem("sleep 600", 5)
        job = self.submit("p.json", "--job-time", "1", "--margin", "56s")
        self.await_end()
        (log,) = self.logs()
        self.assertIn("finished no trial", log)
        self.assertEqual(self.state_of(job), "FAILED")

    def test_a_cancelled_job_ends_the_chain_and_can_be_resumed(self) -> None:
        job = self.start_held()
        self.assertIn(f"job {job} is running", self.lamarck("submit", "p.json", status=1))
        self.slurm.ask("scancel", job)
        self.await_end()
        self.await_gone([pid for _, _, pid in self.lines("runs")])
        self.assertEqual(len(self.logs()), 1)
        self.assert_all_ok(3)
        (self.folder / HOLD).unlink()
        self.assertIn("lamarck submit --resume", self.lamarck("resume", status=2))
        self.submit("--resume", "--budget", "12", "--nodes", "3")
        self.await_end()
        self.assert_all_ok(12)
        self.assertEqual({trial["node"] for trial in self.trials()}, set(self.slurm.nodes))

    def test_a_requeued_job_goes_on_with_its_search(self) -> None:
        job = self.start_held()
        (self.folder / HOLD).unlink()
        self.slurm.ask("scontrol", "requeue", job)
        cluster.wait_until(lambda: self.state_of(job) == "PENDING", "the job is queued again")
        # Slurm would wait two minutes. Started again at once, the job is often lost before its script runs.
        self.slurm.ask("scontrol", "update", f"jobid={job}", "starttime=now+4")
        self.await_end()
        self.assert_all_ok(6)

    def test_stop_ends_a_running_chain_and_a_waiting_one(self) -> None:
        self.start_held()
        self.lamarck("stop")
        self.await_end()
        self.assertEqual(len(self.logs()), 1)
        self.assert_all_ok(3)
        waiting = self.submit("--resume", "--sbatch=--hold")
        self.assertIn(f"Slurm job {waiting} is pending", self.lamarck("status"))
        self.assertIn(waiting, self.lamarck("stop"))
        self.assertEqual(self.state_of(waiting), "CANCELLED")

    def test_a_first_job_can_be_seen_and_stopped_before_there_is_a_database(self) -> None:
        self.problem("true", 3)
        job = self.submit("p.json", "--sbatch=--hold")
        self.assertEqual(self.json_of("status", "--json")["slurm"], {"job": job, "state": "pending"})
        self.assertEqual(self.json_of("stop", "--json")["cancelled_job"], job)
        self.assertEqual(self.slurm.jobs(), [])

    def test_a_job_follows_a_search_that_was_killed(self) -> None:
        self.start_held()
        (self.folder / HOLD).unlink()
        os.kill(int(self.json_of("status", "--json")["searches"][0]["process"].split()[1]), signal.SIGKILL)
        self.await_end()
        self.assert_all_ok(6)
        self.assertEqual(len(self.logs()), 2)

    def test_texts_stay_text_in_the_script(self) -> None:
        odd = """a b'c"d$(touch made)`touch made`\\n #%j;"""
        self.problem("true", 3)
        (self.folder / "p.json").rename(self.folder / f"{odd}.json")
        options = [f"{odd}.json", "--db", f"{odd}.db", "--partition", "all", "--sbatch", f"comment={odd}"]
        script = self.printed("submit", *options, "--print")
        self.assertEqual(self.slurm.jobs(), [])
        job = self.submit(*options)
        self.assertEqual((self.folder / f"{odd}.db.sbatch").read_text(), script)
        self.await_end()
        self.assertEqual(self.slurm.ask("squeue", "-h", "-t", "all", "-j", job, "-o", "%k"), odd)
        self.assertEqual(self.json_of("status", "--db", f"{odd}.db", "--json")["trials"], 3)
        self.assertFalse((self.folder / "made").exists())

    def test_mistakes_show_before_anything_is_queued(self) -> None:
        self.problem("true", 3)
        mistakes: list[tuple[list[str], str]] = [
            (["missing.json"], "missing.json"),
            ([], "PROBLEM"),
            (["--resume"], "no such database"),
            (["p.json", "--partition", "none"], "invalid partition"),
            (["p.json", "--sbatch", "comment=a\n#SBATCH --hold"], "line breaks"),
            (["p.json", "--sbatch=--array=1-3"], "cannot have --array"),
            (["p.json", "--job-time", "soon"], "give a time"),
        ]
        for arguments, complaint in mistakes:
            self.assertIn(complaint, self.lamarck("submit", *arguments, status=2))
        self.assertEqual(self.slurm.jobs(), [])
