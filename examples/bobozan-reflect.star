# bobozan.star with one more move: reflect costs energy and kills an attacker.
params = {"target": 3, "mine": 0, "theirs": 0}

GAIN = {"charge": 1, "attack": -1, "defend": 0, "reflect": -1}
KILLS = [("attack", "charge"), ("reflect", "attack")]

def start(p):
    return go((p.mine, p.theirs))

def actions(p, energy, player):
    return [move for move in GAIN if energy[player] + GAIN[move] >= 0]

def step(p, energy, a, b):
    if (a, b) in KILLS:
        return end(1)
    if (b, a) in KILLS:
        return end(-1)
    mine, theirs = energy[0] + GAIN[a], energy[1] + GAIN[b]
    if max(mine, theirs) >= p.target:
        return end(int(mine >= p.target) - int(theirs >= p.target))
    return go((mine, theirs))
