# An agent for the repeated prisoner's dilemma. It cooperates while the others have defected no more often than it
# has, give or take its tolerance, so a slip under noise starts no feud.
#   nashlab simulate pd@repeated:rounds=20,noise=0.05 --strategy examples/grudge.star --against tit-for-tat

params = {"tolerance": 1}

def act(p, view):
    own = len([moves for moves in view.history if moves[0] == "defect"])
    theirs = len([moves for moves in view.history if "defect" in moves[1:]])
    return "cooperate" if theirs - own <= p.tolerance else "defect"
