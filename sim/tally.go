package sim

import "github.com/nashlab/nashlab/internal/engine"

// verdict is how a match went for one player, from best to worst; see [Result].
type verdict uint8

const (
	win verdict = iota
	draw
	loss
)

// verdictAt compares a player's payoff at an outcome with the best of the others', exactly.
// A lone player's is compared with 0.
func verdictAt(numbers *engine.Numbers, payoff [][]int32, outcome, player int) verdict {
	rival := int32(0) // the index of the number 0
	found := false
	for p, ids := range payoff {
		if p != player && (!found || numbers.Less(rival, ids[outcome])) {
			rival = ids[outcome]
			found = true
		}
	}
	switch own := payoff[player][outcome]; {
	case numbers.Less(rival, own):
		return win
	case numbers.Less(own, rival):
		return loss
	}
	return draw
}

// tally holds the statistics of some matches. Payoffs are scaled as in playGraph, so that their squares
// cannot overflow.
type tally struct {
	matches, moves, endless int64
	players                 []playerTally
}

type playerTally struct {
	mean     float64
	squares  float64  // the sum of squared distances from the mean
	verdicts [3]int64 // the number of matches with each

	endlessDraws int64 // the draws in matches that could never end
}

func (t *tally) reset(players int) {
	*t = tally{players: append(t.players[:0], make([]playerTally, players)...)}
}

// add counts n matches that each had the given verdicts, and gave the given estimates of the mean.
func (t *tally) add(n int64, verdicts []verdict, estimates []float64, endless bool) {
	for p := range t.players {
		t.players[p].pool(t.matches, n, estimates[p], 0)
		t.players[p].verdicts[verdicts[p]] += n
		if endless && verdicts[p] == draw {
			t.players[p].endlessDraws += n
		}
	}
	t.matches += n
	t.endless += n * indicator(endless)
}

func (t *tally) merge(other *tally) {
	for p, theirs := range other.players {
		t.players[p].pool(t.matches, other.matches, theirs.mean, theirs.squares)
		for v, n := range theirs.verdicts {
			t.players[p].verdicts[v] += n
		}
		t.players[p].endlessDraws += theirs.endlessDraws
	}
	t.matches += other.matches
	t.moves += other.moves
	t.endless += other.endless
}

// pool joins a sample of size n to the present one of size m, by the pairwise update of Chan, Golub and
// LeVeque (1979). With δ the new sample's mean minus the present one:
//
//	mean    += δ·n/(m+n)
//	squares += the new sample's squares + δ²·m·n/(m+n)
func (t *playerTally) pool(m, n int64, mean, squares float64) {
	delta := mean - t.mean
	share := float64(n) / float64(m+n)
	t.mean += float64(delta * share)
	t.squares += squares + float64(delta*delta*share*float64(m))
}

// indicator returns 1 for true and 0 for false. It compiles to no branch.
func indicator(yes bool) int64 {
	if yes {
		return 1
	}
	return 0
}
