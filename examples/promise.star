# The prisoner's dilemma with a binding promise: "I deny if you promise too, and otherwise I confess."
# With conditional=false the promise is to deny whatever the other does, and it helps nobody.
params = {"conditional": True}
players = ["Prisoner A", "Prisoner B"]

YEARS = {  # mine, given what I do and what the other does
    ("confess", "confess"): 8,
    ("confess", "deny"): 0,
    ("deny", "confess"): 10,
    ("deny", "deny"): 1,
}

def actions(p, player):
    return ["confess", "deny", "promise"]

def deed(p, mine, theirs):
    if mine != "promise":
        return mine
    return "confess" if p.conditional and theirs != "promise" else "deny"

def payoff(p, choices):
    a, b = deed(p, choices[0], choices[1]), deed(p, choices[1], choices[0])
    return [-YEARS[a, b], -YEARS[b, a]]
