"""Run a student's code in one process, and decide what it earns in another.

Read in this order: trial, running, marking, session, process, worker; then sandbox, forking,
forkserver, launcher, probe, home and watchdog.
"""
