package analysis

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/sim"
)

// payoffRows lays out the game among the agents as a payoff table: a matrix for two players, and otherwise a line for
// each outcome.
func payoffRows(t *sim.Tournament, payoffs [][]float64) [][]string {
	cells := payoffCells(payoffs)
	if len(t.Players) != 2 {
		rows := [][]string{slices.Concat(byPlayer(t, "Player "), byPlayer(t, "payoff "))}
		for i, seating := range t.Seatings {
			rows = append(rows, append(actionCells(seating.Agents), cells[i]...))
		}
		return rows
	}
	agents := actionCells(t.Agents)
	rows := [][]string{append([]string{`Player 1\Player 2`}, agents...)}
	for i, agent := range agents {
		row := []string{agent}
		for _, pair := range cells[i*len(agents):][:len(agents)] {
			row = append(row, "("+pair[0]+", "+pair[1]+")")
		}
		rows = append(rows, row)
	}
	return rows
}

// actionCells puts a space before a name that would start a comment in a payoff table. The reader trims it.
func actionCells(names []string) []string {
	cells := textCells(names)
	for i, cell := range cells {
		if strings.HasPrefix(cell, "#") {
			cells[i] = " " + cell
		}
	}
	return cells
}

// payoffCells writes payoffs to 13 digits. A table is solved exactly, so rounding error in the last digits would break
// its ties, and with them its equilibria.
func payoffCells(payoffs [][]float64) [][]string {
	largest := 0.0
	for _, payoff := range slices.Concat(payoffs...) {
		largest = max(largest, math.Abs(payoff))
	}
	cells := make([][]string, len(payoffs))
	for i, outcome := range payoffs {
		for _, payoff := range outcome {
			if math.Abs(payoff) <= 1e-14*largest {
				payoff = 0
			}
			cells[i] = append(cells[i], strconv.FormatFloat(payoff, 'g', 13, 64))
		}
	}
	return cells
}

func rankingRows(ranking []sim.Standing) [][]string {
	rows := [][]string{{"rank", "agent", "score", "stderr", "expected"}}
	for _, s := range ranking {
		rank := strconv.Itoa(s.Rank)
		row := []string{rank, text.Cell(s.Agent), floatCell(&s.Score), floatCell(&s.Stderr), floatCell(s.Expected)}
		rows = append(rows, row)
	}
	return rows
}

func seatingRows(t *sim.Tournament) [][]string {
	rows := [][]string{slices.Concat(byPlayer(t, "agent_"), []string{"matches", "endless"},
		byPlayer(t, "mean_"), byPlayer(t, "stderr_"), byPlayer(t, "expected_"))}
	for _, s := range t.Seatings {
		row := append(textCells(s.Agents), strconv.FormatInt(s.Matches, 10), floatCell(&s.Endless))
		for _, values := range [][]float64{s.Mean, s.Stderr, s.Expected} {
			cells := make([]string, len(t.Players))
			for p := range values {
				cells[p] = floatCell(&values[p])
			}
			row = append(row, cells...)
		}
		rows = append(rows, row)
	}
	return rows
}

// byPlayer returns a heading for each player, numbered from 1.
func byPlayer(t *sim.Tournament, prefix string) (headings []string) {
	for p := range t.Players {
		headings = append(headings, prefix+strconv.Itoa(p+1))
	}
	return headings
}

func textCells(labels []string) (cells []string) {
	for _, label := range labels {
		cells = append(cells, text.Cell(label))
	}
	return cells
}
