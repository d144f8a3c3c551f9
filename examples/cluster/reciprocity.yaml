# A larger field than that of "nashlab run reciprocity", at 12 levels of noise: 3,072 jobs of a million matches.
#   nashlab submit examples/cluster/reciprocity.yaml --shards 100 --cpus 4
# Each level leaves a payoffs-N.csv, which solve and evolve take as a game.
games:
  - game: ../dilemma.csv@repeated:rounds=200,memory=2
    noise: [0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3]
tournament:
  agents:
    - cooperate
    - defect
    - tit-for-tat
    - tit-for-two-tats
    - grim
    - win-stay-lose-shift
    - {agent: generous, forgive: [0.05, 0.1, 0.2, 1/3, 0.5, 0.7]}
    - {agent: extort, factor: [1.5, 2, 3, 5]}
  matches: 1M
