def start(p):
    return go((0, 1.0))

def actions(p, state, player):
    return [1, 2, 3]

def step(p, state, a, b):
    n, size = state
    if n == 2:
        return end(size if a == b else -size)
    return go((n + 1, size * math.exp((a - 2 * b) / 7)))
