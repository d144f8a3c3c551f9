# One learner that sweeps the whole tree against two that sample it.
games: [kuhn]
learners: [cfr+, mccfr-es, mccfr-os]
iterations: 1e4
seeds: 20
matches: 0
