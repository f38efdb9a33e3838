"""Running a job on this machine, in a process of its own."""
