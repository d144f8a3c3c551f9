# An agent for the repeated prisoner's dilemma. It denies while the other has confessed no more often than it
# has, give or take its tolerance, so a slip under noise starts no feud.
#   nashlab simulate pd@repeated:rounds=20,noise=0.05 --strategy examples/grudge.star --against tit-for-tat

params = {"tolerance": 1}

def act(p, view):
    own = len([moves for moves in view.history if moves[0] == "confess"])
    theirs = len([moves for moves in view.history if "confess" in moves[1:]])
    return "deny" if theirs - own <= p.tolerance else "confess"
