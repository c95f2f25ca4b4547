"""The agents, in each framework. They run in the contestants' own processes, never in the driver.

`weather` is the one that is measured, and `office` the one that faults happen to.
"""
