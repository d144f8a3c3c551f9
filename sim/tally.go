package sim

import "github.com/nashlab/nashlab/internal/engine"

type verdict uint8

const (
	win verdict = iota
	draw
	loss
)

// judge compares a player's payoff at an outcome with the best of the others'. A lone player is held against 0.
func judge(numbers *engine.Numbers, payoff [][]int32, outcome, player int) verdict {
	rival, first := int32(0), true
	for p, ids := range payoff {
		if p != player && (first || numbers.Less(rival, ids[outcome])) {
			rival, first = ids[outcome], false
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

// zeroSumVerdicts judges both players of a markov game by the first one's total.
func zeroSumVerdicts(total float64) [2]verdict {
	switch {
	case total > 0:
		return [2]verdict{win, loss}
	case total < 0:
		return [2]verdict{loss, win}
	}
	return [2]verdict{draw, draw}
}

// tally sums up some matches. Payoffs are leads, in the game's Unit, so that their squares cannot overflow.
type tally struct {
	matches, moves, endless int64
	seats                   []seatTally
}

type seatTally struct {
	mean, squares float64 // squares is the sum of squared distances from the mean
	verdicts      [3]int64
}

func (t *tally) reset(players int) {
	*t = tally{seats: append(t.seats[:0], make([]seatTally, players)...)}
}

// add counts n matches that had the given verdicts, and gave the given estimates of the mean.
func (t *tally) add(n int64, verdicts []verdict, estimates []float64) {
	for p := range t.seats {
		t.seats[p].pool(t.matches, n, estimates[p], 0)
		t.seats[p].verdicts[verdicts[p]] += n
	}
	t.matches += n
}

func (t *tally) merge(other *tally) {
	for p, s := range other.seats {
		t.seats[p].pool(t.matches, other.matches, s.mean, s.squares)
		for v, n := range s.verdicts {
			t.seats[p].verdicts[v] += n
		}
	}
	t.matches, t.moves, t.endless = t.matches+other.matches, t.moves+other.moves, t.endless+other.endless
}

// pool joins a sample of size n to the present one of size had, by the formula of Chan, Golub and LeVeque.
func (s *seatTally) pool(had, n int64, mean, squares float64) {
	distance, share := mean-s.mean, float64(n)/float64(had+n)
	s.mean += float64(distance * share)
	s.squares += squares + float64(distance*distance*share*float64(had))
}
