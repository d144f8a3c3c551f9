package analysis

import (
	"slices"

	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/plots"
	"github.com/nashlab/nashlab/sim"
)

// maxShownSeats is the most seats that get a heat map of their own.
const maxShownSeats = 6

// crossPlayFigure shows what each agent earns when all other seats hold one opponent, in the order of the ranking.
// It has a panel for each seat, or just one if the seats are alike.
func crossPlayFigure(
	game string, t *sim.Tournament, ranking []sim.Standing, payoffs [][]float64, pooled bool,
) plots.Figure {
	var best []string
	for _, s := range ranking {
		best = append(best, s.Agent)
	}
	figure := plots.Figure{Title: game + ": payoff of each agent against each", Caption: crossPlayCaption(t, pooled)}
	if pooled {
		figure.Panels = []plots.Panel{crossPlayMap(t, best, payoffs, 0)}
		return figure
	}
	for seat, player := range t.Players[:min(len(t.Players), maxShownSeats)] {
		panel := crossPlayMap(t, best, payoffs, seat)
		panel.Title = "As " + player
		figure.Panels = append(figure.Panels, panel)
	}
	return figure
}

func crossPlayMap(t *sim.Tournament, best []string, payoffs [][]float64, seat int) plots.HeatMap {
	m := plots.HeatMap{XLabel: "Opponent", YLabel: "Agent", Columns: best, Scale: plots.Axis{Label: "Payoff"}}
	if len(t.Players) > 2 {
		m.XLabel = "Agent in every other seat"
	}
	for _, agent := range slices.Backward(best) { // rows go from the bottom up
		var row []float64
		for _, opponent := range best {
			seating := 0
			for p := range t.Players {
				seated := opponent
				if p == seat {
					seated = agent
				}
				seating = seating*len(t.Agents) + slices.Index(t.Agents, seated)
			}
			row = append(row, payoffs[seating][seat])
		}
		m.Rows = append(m.Rows, agent)
		m.Values = append(m.Values, row)
	}
	return m
}

func crossPlayCaption(t *sim.Tournament, pooled bool) string {
	means := "means of " + text.CountOf(t.Seatings[0].Matches, "match", "matches") + " for each seating"
	if pooled {
		means += ", with mirrored seatings pooled"
	}
	exact := 0
	for _, s := range t.Seatings {
		if s.Expected != nil {
			exact++
		}
	}
	const order = "Agents are in the order of the ranking. Payoffs are "
	switch exact {
	case 0:
		return order + means + "."
	case len(t.Seatings):
		return order + "exact expectations."
	}
	return order + "exact between strategies, and otherwise " + means + "."
}
