# The grid of "nashlab run collusion", finer and with 100 runs a cell: 10,000 jobs, for a cluster.
#   nashlab submit examples/cluster/collusion.yaml
# In summary.csv, with p the mean of the two long-run payoffs, a run's profit gain is (p - 0.222927) / 0.114564.
games: ["logit-bertrand@repeated:discount=0.95"]
learners:
  - learner: q-learning
    alpha: [0.025, 0.05, 0.075, 0.1, 0.125, 0.15, 0.175, 0.2, 0.225, 0.25]
    beta: [2e-6, 4e-6, 6e-6, 8e-6, 1e-5, 1.2e-5, 1.4e-5, 1.6e-5, 1.8e-5, 2e-5]
iterations: 1e7
seeds: 100
checkpoints: 2 # for each factor of ten
matches: 0
