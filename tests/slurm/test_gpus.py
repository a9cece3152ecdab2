"""Allocations with made-up GPUs, and the variables by which a user's shell steers Slurm's commands."""

import unittest

import cluster
from case import LAMARCK, ClusterCase

LOGGED = 'echo $CUDA_VISIBLE_DEVICES >> "$TEST/gpus"; sleep 0.2'


class Gpus(ClusterCase):
    gpus = 2

    def tune(self, request: list[str], *options: str, status: int = 0) -> str:
        for name in ("gpus", "lamarck.db"):
            (self.folder / name).unlink(missing_ok=True)
        return self.finish(self.start([*self.slurm.salloc(request), LAMARCK, "tune", "p.json", *options]), status)

    def seen(self) -> set[str]:
        return {"".join(line) for line in self.lines("gpus")}

    def test_a_run_sees_all_gpus_of_its_node_however_they_were_asked_for(self) -> None:
        self.problem(LOGGED, 4)
        for request in (["--gpus=6"], ["--gpus-per-task=1", "--ntasks=6"], ["--gres=gpu:2"]):
            self.tune(request)
            self.assertEqual(self.seen(), {"0,1"}, request)

    def test_a_stage_with_its_own_srun_gets_them_too(self) -> None:
        self.problem(LOGGED, 2, {"run": ["srun", "--ntasks=1", "{problem_dir}/work", "{x}"], "nodes": 1})
        self.tune(["--gpus=6"])
        self.assertEqual(self.seen(), {"0,1"})

    def test_two_slots_of_a_node_never_share_a_gpu(self) -> None:
        self.problem(LOGGED, 12)
        self.tune(["--gpus=6"], "--runs-per-node=2")
        self.assertEqual(self.seen(), {"0", "1"})

    def test_variables_neither_overrule_the_options_nor_hide_the_job(self) -> None:
        self.problem("true", 2)
        self.environment |= {"SBATCH_TIMELIMIT": "99", "SBATCH_PARTITION": "other"}
        self.environment |= {"SQUEUE_PARTITION": "other", "SCANCEL_PARTITION": "other"}
        self.lamarck("submit", "p.json", "--job-time=7m", "--partition=all", "--sbatch=--begin=now+1hour")
        self.assertEqual(self.slurm.ask("squeue", "-h", "-o", "%l %P"), "7:00 all")
        self.lamarck("stop")
        cluster.wait_until(lambda: not self.slurm.jobs(), "the job is cancelled")

    def test_an_old_slurm_is_refused_before_a_step_can_hang(self) -> None:
        self.script("bin/srun", "echo slurm 21.08.8")
        self.environment["PATH"] = f"{self.folder}/bin:{self.environment['PATH']}"
        self.problem("true", 2)
        self.assertIn("before Slurm 22.05", self.tune([], status=1))


if __name__ == "__main__":
    unittest.main()
