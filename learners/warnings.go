package learners

import (
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// Warnings returns, in sentences, what a reader should know about a run of the
// method that ended in the given average strategy.
func (s Spec) Warnings(average games.Strategy) (warnings []string) {
	game := average.Game()
	g := engine.Unwrap(game)
	if slices.ContainsFunc(s.seats, seat.isFixed) {
		return []string{"NashConv counts what a seat with a fixed strategy could gain, so it need not fall to 0. " +
			"A learner does its best when its payoff reaches that of a best response."}
	}
	if s.hasQLearning() {
		return qLearningWarnings(g)
	}
	if len(g.Players) > 1 && !g.TwoPlayerConstantSum() {
		warnings = append(warnings, "Outside two-player constant-sum games no learner is promised to reach a Nash equilibrium.")
	}
	if s.allStartUniform() && game.Uniform().Evaluate().NashConv <= 1e-14*g.Range {
		warnings = append(warnings, "Uniform play, where learning starts, is already an equilibrium; start=random gives it something to learn.")
	}
	if g.Cyclic {
		warnings = append(warnings, cycleWarnings(average)...)
	}
	return warnings
}

// cycleWarnings is for a markov game with cycles.
func cycleWarnings(average games.Strategy) (warnings []string) {
	g := engine.Unwrap(average.Game())
	advice := "More iterations may not help; solve handles such games."
	if g.Markov().Rewards != nil && canLastForEver(g.Markov()) {
		advice = "More iterations may not help; a discount would."
		if len(g.Players) > 1 && !g.TwoPlayerConstantSum() {
			warnings = append(warnings, "Play can go on for ever, so there may be no equilibrium in strategies that look only at the state, "+
				"which are all that a learner plays. With a discount there is one.")
		}
	}
	if errorsAccumulate(average) {
		warnings = append(warnings, "The average looks nearly optimal state by state, but not over a whole match: a small chance of a bad move adds up "+
			"where play stalls or lasts very long. "+advice)
	}
	return warnings
}

// canLastForEver reports whether the players together can keep a match from ending.
func canLastForEver(m *engine.Markov) bool {
	_, stays := m.EndComponents()
	return slices.Contains(stays, true)
}

// errorsAccumulate reports whether NashConv is large, and more than 100 times the most that a deviation at a single
// decision gains. That takes a match which meets its decisions very many times.
func errorsAccumulate(average games.Strategy) bool {
	g := engine.Unwrap(average.Game())
	gap := average.Evaluate().NashConv
	if gap < 0.01*g.Range {
		return false
	}
	values, _ := average.ActionValues()
	probs := average.Probs()
	singleGain := 0.0
	for _, d := range g.Decisions {
		own := d.Of(values)
		singleGain = max(singleGain, slices.Max(own)-vec.DotInOrder(d.Of(probs), own))
	}
	return gap > 100*singleGain
}
