package markovtest

import "github.com/nashlab/nashlab/games"

var waiting = []string{"wait"}

// Pig is the dice game: roll and add, or hold and bank; a 1 loses the turn's points.
type Pig struct{ Goal int }

// PigState is a position in [Pig].
type PigState struct {
	Score       [2]int
	Turn, Mover int
}

// Start is part of [games.MarkovRules].
func (Pig) Start() games.Outcome[PigState] { return games.Go(PigState{}) }

// Actions is part of [games.MarkovRules].
func (Pig) Actions(s PigState, player int) []string {
	if player != s.Mover {
		return waiting
	}
	return []string{"hold", "roll"}
}

// Step is part of [games.MarkovRules].
func (p Pig) Step(s PigState, a, b int) games.Outcome[PigState] {
	passed := PigState{Score: s.Score, Mover: 1 - s.Mover}
	if a+b == 0 {
		passed.Score[s.Mover] += s.Turn
		return games.Go(passed)
	}
	faces := []games.Branch[PigState]{{Weight: games.Int(1), Outcome: games.Go(passed)}}
	for face := 2; face <= 6; face++ {
		outcome := games.Go(PigState{s.Score, s.Turn + face, s.Mover})
		if s.Score[s.Mover]+s.Turn+face >= p.Goal {
			outcome = games.End[PigState](games.Int(1 - 2*s.Mover))
		}
		faces = append(faces, games.Branch[PigState]{Weight: games.Int(1), Outcome: outcome})
	}
	return games.Chance(faces...)
}

// Chase is a game of turns in a corridor of Size squares. The first player wins when the two
// meet, which takes a long walk in which every step ties with standing still.
type Chase struct{ Size int }

// ChaseState is a position in [Chase].
type ChaseState struct {
	At    [2]int
	Mover int
}

// Start is part of [games.MarkovRules].
func (c Chase) Start() games.Outcome[ChaseState] {
	return games.Go(ChaseState{At: [2]int{0, c.Size / 2}})
}

// Actions is part of [games.MarkovRules].
func (Chase) Actions(s ChaseState, player int) []string {
	if player != s.Mover {
		return waiting
	}
	return []string{"stay", "left", "right"}
}

// Step is part of [games.MarkovRules].
func (c Chase) Step(s ChaseState, a, b int) games.Outcome[ChaseState] {
	s.At[s.Mover] = min(max(s.At[s.Mover]+[]int{0, -1, 1}[a+b], 0), c.Size-1)
	s.Mover = 1 - s.Mover
	if s.At[0] == s.At[1] {
		return games.End[ChaseState](games.Int(1))
	}
	return games.Go(s)
}
