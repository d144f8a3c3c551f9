# The whole E-card match, after Kaiji: twelve rounds, with the sides swapped after every three.
# Before each round Kaiji stakes some millimetres of the gap between a drill and his eardrum.
# A win pays him for each millimetre, five times over on the Slave side. A loss advances the drill.
# Tonegawa cares only for the money, so the game is not zero-sum.
params = {"rounds": 12, "gap": 30, "citizens": 4, "odds": 5.0, "pain": 1.0, "ear": 50.0}
players = ["Kaiji", "Tonegawa"]

def before_round(p, number, gap):
    return struct(round = number, gap = gap, stake = 0, citizens = p.citizens)

def has_emperor(state, player):
    return (state.round - 1) // 3 % 2 == player

def start(p):
    return go(before_round(p, 1, p.gap))

def actions(p, state, player):
    if state.stake == 0:
        return range(1, state.gap + 1) if player == 0 else ["wait"]
    special = "Emperor" if has_emperor(state, player) else "Slave"
    return [special, "Citizen"] if state.citizens > 0 else [special]

def step(p, state, a, b):
    if state.stake == 0:
        return go(struct(round = state.round, gap = state.gap, stake = a, citizens = state.citizens))
    if a == "Citizen" and b == "Citizen":
        return go(struct(round = state.round, gap = state.gap, stake = state.stake, citizens = state.citizens - 1))

    if (a, b) in [("Emperor", "Citizen"), ("Citizen", "Slave"), ("Slave", "Emperor")]:
        money = state.stake * (1 if has_emperor(state, 0) else p.odds)
        gap, reward = state.gap, [money, -money]
    else:
        gap, reward = state.gap - state.stake, [-p.pain * state.stake, 0]
    if gap == 0:
        return end([reward[0] - p.ear, 0])
    if state.round == p.rounds:
        return end(reward)
    return go(before_round(p, state.round + 1, gap), reward)
