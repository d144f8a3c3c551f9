# A two-player zero-sum game of simultaneous moves, in states that both see.
# This is Starlark, which reads like Python. Replace the penalty shoot-out with your own game.
#
#   nashlab simulate FILE --strategy uniform --trace 3    whole matches, to check the rules
#   nashlab solve FILE:kicks=5                            the equilibrium, with a parameter changed

# Defaults, read as p.kicks. A default of 0.9 takes fractions; one of 3 takes whole numbers.
params = {"kicks": 3, "aim": 0.9}
players = ["Kicker", "Keeper"]

# start and step return an outcome, which is one of:
#   go(state, reward = 0)               play goes on
#   end(payoff)                         the match is over
#   chance([(weight, outcome), ...])    one is drawn, in proportion to the weights
# Rewards and payoffs add up. They are the first player's; the second gets the opposite.
# A state is a number, a string, or a tuple or struct of those. Equal states are one state.
def start(p):
    return go((p.kicks, 0))  # kicks left, goals so far

# What a player can do: a list of strings or numbers. Players count from 0.
def actions(p, state, player):
    return ["left", "right"]

# What follows when the first player does a and the second does b.
def step(p, state, a, b):
    kicks, goals = state
    if a == b:
        return after(p, kicks - 1, goals)
    scores = p.aim if a == "left" else p.aim / 2  # the right is the kicker's weak side
    return chance([(scores, after(p, kicks - 1, goals + 1)), (1 - scores, after(p, kicks - 1, goals))])

def after(p, kicks, goals):
    if kicks > 0:
        return go((kicks, goals))
    return end(1 if 2 * goals > p.kicks else -1)
