"""The `genesift` command, as the package installs it."""

import os
import subprocess
import sys

import pytest


@pytest.mark.skipif(os.name != "posix", reason="Slurm's scripts need a shell")
def test_slurm_tasks_start_the_command_through_this_python(tmp_path):
    def run(*words, **variables):
        subprocess.run(words, cwd=tmp_path, env=os.environ | variables, check=True)

    sbatch = tmp_path / "sbatch"
    sbatch.write_text("#!/bin/sh\necho 1\n")
    sbatch.chmod(0o755)
    command = (sys.executable, "-m", "genesift")
    run(*command, "compare", "example:wdbc", "--methods", "anova,ig", "--runs", "2", "--out", "first")
    run(*command, "run", "first/experiment.toml", "--out", "queued", "--slurm", "1", PATH=str(tmp_path))
    run(tmp_path / "queued/slurm/shard.sh", SLURM_ARRAY_TASK_ID="1", PATH="")
    run(tmp_path / "queued/slurm/report.sh", PATH="")
    assert "anova" in (tmp_path / "queued/report.html").read_text()
