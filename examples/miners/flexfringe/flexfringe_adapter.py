"""Runs FlexFringe's command line. minerbench reads the JSON that it writes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def main() -> None:
    traces_path, model_path, *settings = sys.argv[1:]
    parameters = dict(setting.split("=", 1) for setting in settings)
    program = shutil.which(parameters.get("program", "flexfringe"))
    ini = Path(parameters.get("ini", ""))
    if program is None:
        raise SystemExit("FlexFringe was not found; set `program` to its whole path")
    if not ini.is_file():
        raise SystemExit("set `ini` to the whole path of a file of settings")
    # FlexFringe writes beside its input and into its working folder.
    with TemporaryDirectory() as folder:
        traces = shutil.copyfile(traces_path, Path(folder, "traces.dat"))
        command = [os.path.abspath(program), "--ini", str(ini.resolve()), str(traces)]
        subprocess.run(command, cwd=folder, check=True)
        shutil.copyfile(f"{traces}.ff.final.json", model_path)


if __name__ == "__main__":
    main()
