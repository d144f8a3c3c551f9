# Public goods: everyone puts some coins in a pot, which grows and is then shared equally.
# A coin given comes back as growth/people, so nobody gives while growth is below people.
params = {"people": 4, "coins": 2, "growth": 1.6}

def players(p):
    return ["Neighbour %d" % (i + 1) for i in range(p.people)]

def actions(p, player):
    return range(p.coins + 1)

def payoff(p, given):
    share = sum(given) * p.growth / p.people
    return [p.coins - own + share for own in given]
