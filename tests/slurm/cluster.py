"""A private Slurm cluster on this host: the real daemons, on free ports of 127.0.0.1, with no rights needed.

It trusts every local user while it lives, so it is for tests only.
"""

import getpass
import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

PATH = os.environ["PATH"] + ":/usr/sbin"
PATIENCE = 120
SETTINGS = """
ClusterName=private
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={port}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthType=auth/none
CredType=cred/none
SlurmUser={user}
SlurmdUser={user}
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/slurmctld.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdSpoolDir={folder}/%n/spool
SlurmdPidFile={folder}/%n/slurmd.pid
SlurmdLogFile={folder}/%n/slurmd.log
TmpFS={folder}/%n/tmp
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=400
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,requeue_delay=1
EnforcePartLimits=ALL
KillWait=10
ReturnToService=2
MailProg=/bin/true
MpiDefault=none
PartitionName=all Nodes=ALL Default=YES State=UP
"""


def is_installed() -> bool:
    return all(shutil.which(program, path=PATH) for program in ("slurmctld", "slurmd", "srun"))


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain until {what}")
        time.sleep(0.1)


def free_ports(count: int) -> list[int]:
    servers = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [server.getsockname()[1] for server in servers]
    for server in servers:
        server.close()
    return ports


def end_step_daemons(folder: Path) -> None:
    """Those of a node that went down outlive the cluster. Ours are known by the log that they hold open."""
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            is_step = (process / "comm").read_text() == "slurmstepd\n"
            if is_step and any(file.readlink().is_relative_to(folder.resolve()) for file in (process / "fd").iterdir()):
                os.kill(int(process.name), signal.SIGKILL)


class Cluster:
    def __init__(self, folder: Path, size: int, gpus: int = 0) -> None:
        self.nodes = [f"n{number}" for number in range(1, size + 1)]
        self.daemons: dict[str, subprocess.Popen[bytes]] = {}
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("SLURM", "SBATCH", "SALLOC", "SRUN"))}
        self.environment = inherited | {"PATH": PATH, "SLURM_CONF": str(folder / "slurm.conf")}
        host = socket.gethostname().split(".")[0]
        # The daemons listen on the address of the host's name.
        if not socket.gethostbyname(host).startswith("127."):
            raise RuntimeError(f"{host} must resolve to a loopback address, or the cluster would be open to others")
        port, *node_ports = free_ports(size + 1)
        text = "GresTypes=gpu\n" if gpus else ""
        # Slurm takes any device file for a GPU.
        devices = ["/dev/null", "/dev/zero"][:gpus]
        (folder / "gres.conf").write_text("".join(f"Name=gpu File={device}\n" for device in devices))
        for node, node_port in zip(self.nodes, node_ports, strict=True):
            text += f"NodeName={node} NodeHostname={host} NodeAddr=127.0.0.1 Port={node_port} CPUs=2 RealMemory=1000"
            text += f" Gres=gpu:{gpus}\n" if gpus else "\n"
            for name in ("spool", "tmp"):
                (folder / node / name).mkdir(parents=True)
        (folder / "state").mkdir()
        text += SETTINGS.format(host=host, port=port, user=getpass.getuser(), folder=folder)
        (folder / "slurm.conf").write_text(text)

    def ask(self, *command: str) -> str:
        """The output of one of Slurm's commands; empty if it fails."""
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False).stdout.strip()

    def start(self) -> None:
        """Starts the daemons that do not run, and waits until all nodes are idle."""
        commands = {"controller": ["slurmctld", "-D", "-c"]} | {n: ["slurmd", "-D", "-N", n] for n in self.nodes}
        for name, command in commands.items():
            if name not in self.daemons:
                quiet = subprocess.DEVNULL
                self.daemons[name] = subprocess.Popen(command, env=self.environment, stdout=quiet, stderr=quiet)
        idle = ["idle"] * len(self.nodes)
        wait_until(lambda: self.ask("sinfo", "-hN", "-o", "%T").split() == idle, "all nodes are idle")

    def kill(self, name: str) -> None:
        daemon = self.daemons.pop(name)
        daemon.kill()
        daemon.wait()

    def jobs(self) -> list[str]:
        return self.ask("squeue", "-h", "-o", "%i").split()

    def cancel_all(self) -> None:
        if jobs := self.jobs():
            self.ask("scancel", *jobs)
        wait_until(lambda: not self.jobs(), "all jobs have ended")

    def salloc(self, options: Sequence[str] = ()) -> list[str]:
        """What goes before a command to run it in an allocation of all nodes."""
        return ["salloc", "--quiet", "--exclusive", "--no-kill", f"--nodes={len(self.nodes)}", *options]


@contextmanager
def running_cluster(folder: Path, size: int = 3, gpus: int = 0) -> Iterator[Cluster]:
    cluster = Cluster(folder, size, gpus)
    try:
        cluster.start()
        yield cluster
    finally:
        try:
            cluster.cancel_all()
        finally:
            for name in list(cluster.daemons):
                cluster.kill(name)
            end_step_daemons(folder)
