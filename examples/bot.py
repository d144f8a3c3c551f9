"""An agent in a program of its own. It copies the other's last move where it can, and otherwise plays at random.

    nashlab simulate pd@repeated:rounds=20 --strategy "exec:python3 examples/bot.py" --against grim
"""
import json
import random
import sys

sys.stdin.reconfigure(encoding="utf-8")
sys.stdout.reconfigure(encoding="utf-8")
random.seed(1)

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] != "act":
        continue  # "end" has the payoffs of a match, and gets no answer
    actions = message["actions"]
    history = message["history"]
    if history and history[-1][-1] in actions:
        action = history[-1][-1]
    else:
        action = random.choice(actions)
    print(action, flush=True)
