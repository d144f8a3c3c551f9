# E-card as one move: each side puts its hand in order before the first round.
# Citizens only tie, so all that matters is the round in which the special card lies.
# The value is that of the built-in ecard, which is played round by round.
params = {"citizens": 4, "win": 1.0, "loss": 5.0}
players = ["Emperor", "Slave"]

def actions(p, player):
    return ["round %d" % (i + 1) for i in range(p.citizens + 1)]

def payoff(p, choices):
    # Unless the two meet, either the Emperor takes a Citizen or a Citizen takes the Slave.
    gain = -p.loss if choices[0] == choices[1] else p.win
    return [gain, -gain]
