# How the size of a hand in E-card changes what learners need. Run it with
#   nashlab run examples/sweep.yaml
games:
  - kuhn
  - {game: ecard, citizens: [2, 4, 8], loss: 5} # a list sweeps
  - high-card.star # relative to this file
learners:
  - cfr+
  - {learner: dcfr, alpha: [1, 1.5]}
  - {learner: mccfr-os, iterations: 1e5}
iterations: 1e4
seeds: 5 # a learner that draws nothing runs once
matches: 10k # at each checkpoint
checks: {nash_conv: 0.5}
