# Pig: roll a die as often as you dare. A one loses what this turn has gathered; holding banks it.
# The first to reach the goal wins. The usual game has goal=100, and nearly a million states.
params = {"goal": 20}

def start(p):
    return go((0, 0, 0, 0))  # who moves, their score, the other's score, this turn's points

def turn(p, state):
    return state[0]

def actions(p, state, player):
    return ["roll", "hold"] if state[3] > 0 else ["roll"]

def step(p, state, action):
    mover, own, other, points = state
    if action == "hold":
        return go((1 - mover, other, own + points, 0))
    rolls = [(1, go((1 - mover, other, own, 0)))]
    for face in range(2, 7):
        if own + points + face >= p.goal:
            rolls.append((1, end(1 if mover == 0 else -1)))
        else:
            rolls.append((1, go((mover, own, other, points + face))))
    return chance(rolls)
