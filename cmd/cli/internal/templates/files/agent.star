# An agent: it takes one seat of any game. Try it with
#   nashlab simulate pd@repeated:rounds=20 --strategy THIS_FILE --against tit-for-tat

# Change these from the command line, as in THIS_FILE:patience=3.
params = {"patience": 2}

# act returns an action, or a dict that gives actions their weights.
#   view.player    the seat, counted from 0
#   view.decision  the name of all that the seat can see
#   view.actions   the names of the actions on offer
#   view.history   in a repeated game, the moves of each round, the agent's own first;
#                  elsewhere, its earlier (decision, action) pairs
# Names are strings, even those of numbers.
def act(p, view):
    if "deny" not in view.actions or "confess" not in view.actions:
        return {action: 1 for action in view.actions}  # some other game: play evenly

    confessions = len([moves for moves in view.history if "confess" in moves[1:]])
    if confessions < p.patience:
        return "deny"
    return {"deny": 1, "confess": 9}
