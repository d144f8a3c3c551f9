# Three herders share a pasture. Each season, each grazes lightly or heavily.
# Heavy grazing earns more now, but if two or more do it the grass does not recover.
params = {"patience": 0.9}
players = ["Ada", "Ben", "Cy"]

YIELD = {"lush": 4, "worn": 1}

def start(p):
    return go("lush")

def actions(p, grass, player):
    return ["light", "heavy"]

def step(p, grass, *moves):
    income = [YIELD[grass] * (2 if move == "heavy" else 1) for move in moves]
    after = "worn" if moves.count("heavy") >= 2 else "lush"
    return go(after, income, discount = p.patience)
