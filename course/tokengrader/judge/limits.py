"""What one submission may use. Set any of them in nbgrader_config.py, as `c.Limits.NAME`."""

from traitlets import Float, Int
from traitlets.config import Configurable

KB = 1024
MB = 1024 * KB


class Limits(Configurable):
    """The settings under `c.Limits`: the time, memory and output that a submission may use.

    Seconds are spent computing or sleeping. Waiting for a busy processor is free.
    """

    call_seconds = Float(10, min=0.1, help="Seconds for one call of a function.").tag(config=True)
    cell_seconds = Float(20, min=0.1, help="Seconds for one cell.").tag(config=True)
    submission_seconds = Float(600, min=1, help="Seconds for all calls and cells.").tag(config=True)
    memory_mb = Int(2048, min=256, help="Resident memory of all processes.").tag(config=True)
    processes = Int(32, min=4, help="Processes that may run at one time.").tag(config=True)
    disk_mb = Int(256, min=1, help="Total size of the files written.").tag(config=True)
    cell_text_kb = Int(64, min=1, help="Text kept from one cell's output.").tag(config=True)
    output_mb = Int(5, min=1, help="Output kept from all cells.").tag(config=True)
    reply_mb = Int(16, min=1, help="Size of one returned value, encoded.").tag(config=True)
    notebook_mb = Int(50, min=1, help="Size of the notebook handed in.").tag(config=True)
