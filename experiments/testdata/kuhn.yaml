games: [kuhn]
learners: [cfr+]
iterations: 1000
matches: 1000
checks: {nash_conv: 1e-3}
