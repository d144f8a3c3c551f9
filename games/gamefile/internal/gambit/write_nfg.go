package gambit

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/text"
)

// maxWork bounds the profiles of a tree's normal form times the tree's nodes.
const maxWork = 100_000_000

// WriteNormal writes an .nfg file in the outcome version, which has the actions' names.
// A tree becomes its reduced normal form, with a whole plan for each action.
func WriteNormal(ctx context.Context, to io.Writer, game *games.Game) error {
	g := engine.Unwrap(game)
	if g.Markov != nil {
		return fault.Inputf("%s moves through states, which .nfg cannot hold; export it to .efg", g.Name)
	}
	if g.Tree != nil {
		return writePlans(ctx, to, game)
	}
	w := newWriter(ctx, to, game, "NFG 1")
	var actions [][]string
	for _, d := range g.Decisions {
		actions = append(actions, d.Actions)
	}
	return w.table(actions, func(choices []int) []games.Number {
		profile := 0
		for p, a := range choices {
			profile = profile*g.Normal.Shape[p] + a
		}
		return w.lookUp(g.Normal.Payoff, profile)
	})
}

// table writes the actions, the outcomes, and the outcome of each profile with the first player's action changing fastest.
func (w *writer) table(actions [][]string, payoffs func(choices []int) []games.Number) error {
	w.print("\n{ ")
	for _, names := range actions {
		w.print(list(names), "\n")
	}
	w.print("}\n\"\"\n\n{\n")
	var profiles strings.Builder
	choices := make([]int, len(actions))
	for done := false; !done && !w.failed() && w.out.ctx.Err() == nil; {
		number, written, isNew := w.outcome(payoffs(choices))
		if isNew {
			w.print(`{ "" `, written, " }\n")
		}
		p := 0
		for ; p < len(choices) && choices[p] == len(actions[p])-1; p++ {
			choices[p] = 0
		}
		if done = p == len(choices); !done {
			choices[p]++
		}
		if p == 0 {
			profiles.WriteString(number + " ")
		} else {
			profiles.WriteString(number + "\n")
		}
	}
	w.print("}\n", profiles.String())
	return w.Flush()
}

// plan has an action for each of a player's decisions, or -1 where the plan itself never leads.
type plan []int32

func writePlans(ctx context.Context, to io.Writer, game *games.Game) error {
	g := engine.Unwrap(game)
	if profiles := countProfiles(g); profiles*float64(len(g.Tree.Nodes)) > maxWork {
		return fault.Inputf("the normal form of %s has %s cells, more than the limit of %s for a tree of its size; export it to .efg",
			g.Name, text.Short(min(profiles, 1e300)), text.Short(float64(maxWork/len(g.Tree.Nodes))))
	}
	w := newWriter(ctx, to, game, "NFG 1")
	plans, names := make([][]plan, len(g.Players)), make([][]string, len(g.Players))
	for p := range plans {
		plans[p], names[p] = listPlans(g, p)
	}
	return w.table(names, func(choices []int) []games.Number {
		payoffs := make([]games.Number, len(plans))
		var walk func(n engine.Node, chance games.Number)
		walk = func(n engine.Node, chance games.Number) {
			for n.Player >= 0 {
				n = g.Tree.Nodes[n.First+plans[n.Player][choices[n.Player]][int(n.Ref)-g.First[n.Player]]]
			}
			for i := range n.Count {
				walk(g.Tree.Nodes[n.First+i], chance.Mul(w.numbers[g.Tree.Chance[n.Ref+i]]))
			}
			for p := 0; n.Player == engine.TerminalNode && p < len(payoffs); p++ {
				payoffs[p] = payoffs[p].Add(chance.Mul(w.numbers[g.Tree.Payoff[p][n.Ref]]))
			}
		}
		walk(g.Tree.Nodes[0], games.Int(1))
		return payoffs
	})
}

// countProfiles multiplies the players' numbers of plans, which it works out from the last decisions up.
func countProfiles(g *engine.Game) float64 {
	profiles, after := 1.0, slices.Repeat([]float64{1}, g.Size)
	for i, d := range slices.Backward(g.Decisions) {
		plans := 0.0
		for _, n := range d.Of(after) {
			plans += n
		}
		if parent := g.Tree.Parent[i]; parent >= 0 {
			after[parent] *= plans
		} else {
			profiles *= plans
		}
	}
	return profiles
}

func listPlans(g *engine.Game, player int) (plans []plan, names []string) {
	decisions := g.Decisions[g.First[player]:g.First[player+1]]
	current, taken := make(plan, len(decisions)), make([]bool, g.Size)
	var extend func(i int, moves []string)
	extend = func(i int, moves []string) {
		if i == len(decisions) {
			plans, names = append(plans, slices.Clone(current)), append(names, cmp.Or(strings.Join(moves, "; "), "wait"))
			return
		}
		if parent := g.Tree.Parent[g.First[player]+i]; parent >= 0 && !taken[parent] {
			current[i] = -1
			extend(i+1, moves)
			return
		}
		d := decisions[i]
		for a, action := range d.Actions {
			if len(decisions) > 1 {
				action = d.Name + ": " + action
			}
			current[i], taken[d.Offset+a] = int32(a), true
			extend(i+1, append(moves, action))
			taken[d.Offset+a] = false
		}
	}
	extend(0, nil)
	return plans, names
}
