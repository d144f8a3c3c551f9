def actions(p, player):
    return [math.exp(k / 7) for k in range(1, 9)]

def payoff(p, choices):
    x, y = choices
    gain = math.tanh(x - y) * math.cosh(y) - pow(x, 1.3) + math.sinh(y / 2)
    return [gain, -gain]
