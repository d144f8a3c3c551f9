# Which equilibrium do learners find when there are several? The report counts where the runs end.
games: [battle-of-the-sexes, stag-hunt.csv]
learners:
  - {learner: [fp, rm, hedge], start: random}
iterations: 2000
seeds: 30
matches: 0
