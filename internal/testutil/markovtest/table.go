// Package markovtest makes markov games for tests, and judges strategies for the
// small ones by brute force, from the rules alone and in exact arithmetic.
package markovtest

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/nashlab/nashlab/games"
)

// End is the Next of a branch that ends the game.
const End = -1

// Branch is one way that a cell can go.
type Branch struct {
	Weight, Reward games.Number
	Next           int
}

// Cell is what a pair of actions leads to.
type Cell []Branch

// Table is a game written out by state, row and column. It starts in a random
// state, so the compiled game has all its states, in the same order.
type Table [][][]Cell

// Go is a cell that leads to a state.
func Go(state int) Cell { return Cell{{Weight: games.Int(1), Next: state}} }

// Pay is a cell that ends the game.
func Pay(payoff int) Cell { return Cell{{games.Int(1), games.Int(payoff), End}} }

// Start is part of [games.MarkovRules].
func (t Table) Start() games.Outcome[int] {
	var all Cell
	for s := range t {
		all = append(all, Go(s)...)
	}
	return all.outcome()
}

// Actions is part of [games.MarkovRules].
func (t Table) Actions(state, player int) []string {
	return numbered(t.actionCount(state, player))
}

// Step is part of [games.MarkovRules].
func (t Table) Step(state, a, b int) games.Outcome[int] { return t[state][a][b].outcome() }

func (t Table) actionCount(state, player int) int {
	if player == 0 {
		return len(t[state])
	}
	return len(t[state][0])
}

func (c Cell) outcome() games.Outcome[int] {
	branches := make([]games.Branch[int], len(c))
	for i, b := range c {
		branches[i] = games.Branch[int]{Weight: b.Weight, Outcome: games.Go(b.Next, b.Reward)}
		if b.Next == End {
			branches[i].Outcome = games.End[int](b.Reward)
		}
	}
	return games.Chance(branches...)
}

func numbered(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	return names
}

// Map returns the table with every cell changed.
func (t Table) Map(change func(Branch) Branch) Table {
	changed := make(Table, len(t))
	for s, rows := range t {
		for _, row := range rows {
			cells := make([]Cell, len(row))
			for b, cell := range row {
				for _, branch := range cell {
					cells[b] = append(cells[b], change(branch))
				}
			}
			changed[s] = append(changed[s], cells)
		}
	}
	return changed
}

// Swapped returns the same game with the players in each other's seats.
func (t Table) Swapped() Table {
	swapped := make(Table, len(t))
	for s, rows := range t.Map(func(b Branch) Branch { return Branch{b.Weight, b.Reward.Neg(), b.Next} }) {
		swapped[s] = make([][]Cell, len(rows[0]))
		for _, row := range rows {
			for b, cell := range row {
				swapped[s][b] = append(swapped[s][b], cell)
			}
		}
	}
	return swapped
}

// Compile compiles rules, or fails the test.
func Compile[S comparable](t testing.TB, rules games.MarkovRules[S]) *games.Game {
	t.Helper()
	game, err := games.NewMarkov(t.Context(), rules, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return game
}

// Shape says what kind of game to draw. Payoffs are -2 to 2, so ties abound.
type Shape struct {
	States, Actions int
	Acyclic         bool
	Turns           bool         // in each state only one player has a choice
	Ending          float64      // the share of branches that end the game
	Discount        games.Number // if positive, every move pays and has a branch of this weight that ends the game
	Rare            games.Number // if positive, the weight of some branches
}

// Draw returns a random game.
func (shape Shape) Draw(r *rand.Rand) Table {
	t := make(Table, shape.States)
	for s := range t {
		size := [2]int{1 + r.IntN(shape.Actions), 1 + r.IntN(shape.Actions)}
		if shape.Turns {
			size[r.IntN(2)] = 1
		} else if r.IntN(2) == 0 {
			size = [2]int{shape.Actions, shape.Actions}
		}
		t[s] = make([][]Cell, size[0])
		for a := range t[s] {
			for range size[1] {
				t[s][a] = append(t[s][a], shape.cell(r, s))
			}
		}
	}
	return t
}

func (shape Shape) cell(r *rand.Rand, s int) Cell {
	cell := make(Cell, 1+r.IntN(3)/2)
	ends := shape.Acyclic || shape.Discount.Sign() > 0
	for i := range cell {
		cell[i] = Branch{Weight: games.Int(1 + i*r.IntN(3)), Next: r.IntN(shape.States)}
		if shape.Acyclic {
			cell[i].Next = s + 1 + r.IntN(shape.States-s)
		}
		if cell[i].Next == shape.States || r.Float64() < shape.Ending {
			cell[i].Next = End
			ends = true
		}
	}
	for i := range cell {
		if cell[i].Next == End || ends && r.IntN(2) == 0 {
			cell[i].Reward = games.Int(r.IntN(5) - 2)
		}
	}
	if shape.Rare.Sign() > 0 && r.IntN(3) == 0 {
		cell = append(cell, Branch{shape.Rare, games.Int(r.IntN(5) - 2), End})
	}
	if shape.Discount.Sign() > 0 {
		cell = append(cell, Branch{Weight: shape.Discount, Next: End})
	}
	return cell
}

// Strategy returns a random strategy, in which many actions have probability 0 and some about rare.
func (t Table) Strategy(r *rand.Rand, rare float64) (probs []float64) {
	for player := range 2 {
		for s := range t {
			mix := make([]float64, t.actionCount(s, player))
			total := 0.0
			for a := range mix {
				mix[a] = []float64{0, 0, rare, rare, rare * r.Float64(), 1, r.Float64()}[r.IntN(7)]
			}
			mix[r.IntN(len(mix))] = 1
			for _, x := range mix {
				total += x
			}
			for _, x := range mix {
				probs = append(probs, x/total)
			}
		}
	}
	return probs
}
