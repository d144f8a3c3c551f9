package agents

import (
	"math"

	"github.com/nashlab/nashlab/internal/num/portable"
	"github.com/nashlab/nashlab/internal/num/random"
)

// evenShare is how often regret matching explores, which keeps its importance weights bounded.
const evenShare = 0.15

// bandit is one player's choice at a node of the search tree.
//
// A player who chooses alone uses UCT (Kocsis and Szepesvári, 2006). UCT does not learn to mix, so players who choose
// at the same time use regret matching on sampled payoffs, as Lanctot, Lisý and Winands (2013) propose.
type bandit struct {
	player         int
	firstArm, arms int
	simultaneous   bool
	visits         float64
	mean           float64 // of the payoffs of all visits
}

// arm is one action of a bandit.
type arm struct {
	visits float64
	// score is the mean payoff under UCT, and the sum of regrets under regret matching.
	score float64
	// weight is 1/√visits under UCT, and the arm's part of the average strategy under regret matching.
	weight float64
}

// choose returns the action to try. Exploration is the factor of UCT's bonus, in payoff units.
func (b *bandit) choose(arms []arm, exploration float64, stream *random.Stream) int {
	switch {
	case b.simultaneous && stream.Float64() < evenShare:
		return stream.IntN(len(arms))
	case b.simultaneous:
		return drawArm(arms, stream, arm.positiveRegret)
	case b.visits < float64(len(arms)):
		return nthUntried(arms, stream.IntN(len(arms)-int(b.visits)))
	}
	factor := exploration * rootOfLog(b.visits)
	best := 0
	highest := math.Inf(-1)
	for a, arm := range arms {
		if bound := arm.score + float64(factor*arm.weight); bound > highest {
			best = a
			highest = bound
		}
	}
	return best
}

// update learns the payoff that followed an action.
func (b *bandit) update(arms []arm, action int, payoff float64) {
	b.visits++
	tried := &arms[action]
	tried.visits++
	if !b.simultaneous {
		tried.score += (payoff - tried.score) / tried.visits
		tried.weight = 1 / math.Sqrt(tried.visits)
		return
	}
	if b.visits > 1 {
		b.updateRegrets(arms, action, payoff-b.mean)
	}
	b.mean += (payoff - b.mean) / b.visits
}

// updateRegrets takes the advantage of a payoff over the mean. Divided by the chance that the action was tried, that
// estimates the action's advantage without bias, with 0 for the other actions.
func (b *bandit) updateRegrets(arms []arm, action int, advantage float64) {
	even := 1 / float64(len(arms))
	total := sumOver(arms, arm.positiveRegret)
	prob := func(a arm) float64 {
		if total == 0 {
			return even
		}
		return a.positiveRegret() / total
	}
	chosen := prob(arms[action])
	estimate := advantage / (float64((1-evenShare)*chosen) + float64(evenShare*even))
	for a := range arms {
		arms[a].weight += float64(b.visits * prob(arms[a])) // later strategies count for more
		arms[a].score -= float64(chosen * estimate)
	}
	arms[action].score += estimate
}

// recommend returns the move to make: the one most tried, or one drawn from the average strategy.
func (b *bandit) recommend(arms []arm, stream *random.Stream) int {
	if b.simultaneous {
		return drawArm(arms, stream, func(a arm) float64 { return a.weight })
	}
	best := 0
	for a, arm := range arms {
		if arm.visits > arms[best].visits || arm.visits == arms[best].visits && arm.score > arms[best].score {
			best = a
		}
	}
	return best
}

func (a arm) positiveRegret() float64 { return max(a.score, 0) }

// nthUntried returns the untried arm that has n others before it.
func nthUntried(arms []arm, n int) int {
	for a := range arms {
		n -= 1 - min(int(arms[a].visits), 1)
		if n < 0 {
			return a
		}
	}
	panic("agents: every arm has been tried")
}

// rootsOfLogs holds √(ln n) for the small counts that most nodes have.
var rootsOfLogs = func() (table [1024]float64) {
	for n := 1; n < len(table); n++ {
		table[n] = math.Sqrt(portable.Log(float64(n)))
	}
	return table
}()

func rootOfLog(n float64) float64 {
	if n < float64(len(rootsOfLogs)) {
		return rootsOfLogs[int(n)]
	}
	return math.Sqrt(portable.Log(n))
}

func sumOver(arms []arm, weight func(arm) float64) (total float64) {
	for _, a := range arms {
		total += weight(a)
	}
	return total
}

// drawArm draws in proportion to the weights, or evenly if all are 0.
func drawArm(arms []arm, stream *random.Stream, weight func(arm) float64) int {
	total := sumOver(arms, weight)
	if total == 0 {
		return stream.IntN(len(arms))
	}
	left := float64(stream.Float64() * total)
	drawn := 0
	for a, arm := range arms {
		if w := weight(arm); w > 0 && left >= 0 {
			drawn = a
			left -= w
		}
	}
	return drawn
}
