# Does a stag hunt's population settle on stag or on hare?
games: [stag-hunt.csv]
evolve:
  - {dynamics: fermi, selection: [0.01, 0.1, 1], population: [10, 30]}
  - {dynamics: replicator, start: [[0.5, 0.5], [0.9, 0.1]]}
