package cli

import (
	"math/big"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
)

// solveReport is the result of solve, as JSON.
type solveReport struct {
	Game       string              `json:"game"`
	Players    []string            `json:"players"`
	Method     string              `json:"method"`
	Seconds    float64             `json:"seconds"`
	Complete   bool                `json:"complete"`
	Bounds     []float64           `json:"bounds,omitempty"`
	Score      []float64           `json:"score,omitempty"`
	Notes      []string            `json:"notes,omitempty"`
	ClosedForm *closedFormReport   `json:"closed_form,omitempty"`
	Equilibria []equilibriumReport `json:"equilibria"`
	Quantal    *quantalReport      `json:"quantal,omitempty"`
	Commitment *commitmentReport   `json:"commitment,omitempty"`
	reasoning
}

type equilibriumReport struct {
	Payoffs      []float64     `json:"payoffs"`
	PayoffsExact []*big.Rat    `json:"payoffs_exact,omitempty"`
	NashConv     float64       `json:"nash_conv"`
	Strategy     []games.Row   `json:"strategy"`
	States       []stateReport `json:"state_values,omitempty"`
	ESS          *bool         `json:"ess,omitempty"`
	*exact.Refinements
}

type stateReport struct {
	State      string   `json:"state"`
	Value      float64  `json:"value"`
	ValueExact *big.Rat `json:"value_exact,omitempty"`

	Values      []float64  `json:"values,omitempty"`
	ValuesExact []*big.Rat `json:"values_exact,omitempty"`
}

// setScore takes the first player's score in a game that is won, lost or drawn.
func (r *solveReport) setScore(first amount) { r.Score = []float64{first.float, 1 - first.float} }

func (s *solvedGame) report() solveReport {
	report := solveReport{
		Game:       s.name,
		Players:    s.players,
		Method:     s.Method,
		Seconds:    s.seconds,
		Complete:   s.Complete,
		Bounds:     s.Bounds,
		Notes:      s.Notes,
		ClosedForm: newClosedFormReport(s.known),
		Equilibria: []equilibriumReport{},
		Quantal:    newQuantalReport(s.quantal),
		Commitment: newCommitmentReport(s.commitment),
		reasoning:  s.reasoning,
	}
	if stakes, ok := s.game.Stakes(); ok && s.hasValue() {
		report.setScore(s.value().score(stakes))
	}
	for _, e := range s.Equilibria {
		rows := e.Strategy.Rows()
		entry := equilibriumReport{
			Payoffs:      e.Payoffs,
			PayoffsExact: e.ExactPayoffs,
			NashConv:     e.NashConv,
			Strategy:     rows,
			ESS:          e.ESS,
			Refinements:  e.Refinements,
		}
		for state := range e.StateValues {
			value := stateValuesOf(e).at(state)
			all := playerValuesOf(e, state)
			entry.States = append(entry.States,
				stateReport{rows[state].Decision, value.float, value.exact, all.floats, all.exact})
		}
		report.Equilibria = append(report.Equilibria, entry)
	}
	return report
}
