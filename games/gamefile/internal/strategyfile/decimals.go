package strategyfile

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
)

// A script may name states and actions after results of math.exp, whose last bit differs between numerics versions.
// So does which states merge, where two paths give one number up to rounding. This file fits the names in a file that
// was saved under another version to those of the game.

var decimal = regexp.MustCompile(`\d+\.\d+(e[-+]\d+)?`)

// roundDecimals cuts each decimal in a name to 11 significant digits.
func roundDecimals(name string) string {
	return decimal.ReplaceAllStringFunc(name, func(digits string) string {
		x, err := strconv.ParseFloat(digits, 64)
		if err != nil {
			return digits
		}
		return strconv.FormatFloat(x, 'g', 11, 64)
	})
}

// decisionName names a decision among those of all players.
type decisionName struct {
	player int
	name   string
}

func (d decisionName) rounded() decisionName { return decisionName{d.player, roundDecimals(d.name)} }

// refit gives each decision of the game the lines saved under its name, or else under the first name that rounds to
// the same. Lines that fit no decision even so are kept as they are.
func refit[Line any](
	g *engine.Game, lines []Line, nameOf func(Line) decisionName, rename func(Line, *engine.Decision) Line,
) (fitted []Line) {
	saved := map[decisionName][]Line{}
	spelling := map[decisionName]decisionName{} // by rounded name
	for _, line := range lines {
		name := nameOf(line)
		saved[name] = append(saved[name], line)
		if _, ok := spelling[name.rounded()]; !ok {
			spelling[name.rounded()] = name
		}
	}
	inGame := map[decisionName]bool{} // by rounded name
	for i := range g.Decisions {
		d := &g.Decisions[i]
		name := decisionName{d.Player, d.Name}
		inGame[name.rounded()] = true
		if near, ok := spelling[name.rounded()]; ok && saved[name] == nil {
			name = near
		}
		for _, line := range saved[name] {
			fitted = append(fitted, rename(line, d))
		}
	}
	for _, line := range lines {
		if !inGame[nameOf(line).rounded()] {
			fitted = append(fitted, line)
		}
	}
	return fitted
}

// actionSpellings returns the function that gives a decision's own spelling of an action.
func actionSpellings() func(d *engine.Decision, action string) string {
	byList := map[*string]map[string]string{} // by the first of a list of actions, as decisions share their lists
	return func(d *engine.Decision, action string) string {
		spellings := byList[&d.Actions[0]]
		if spellings == nil {
			spellings = map[string]string{}
			for _, own := range d.Actions {
				spellings[roundDecimals(own)] = own
			}
			for _, own := range d.Actions {
				spellings[own] = own
			}
			byList[&d.Actions[0]] = spellings
		}
		return cmp.Or(spellings[action], spellings[roundDecimals(action)], action)
	}
}

// refitRows is refit for the rows of a JSON file.
func refitRows(rows []games.Row, g *engine.Game) []games.Row {
	spell := actionSpellings()
	nameOf := func(row games.Row) decisionName { return decisionName{row.Player, row.Decision} }
	return refit(g, rows, nameOf, func(row games.Row, d *engine.Decision) games.Row {
		row.Decision = d.Name
		row.Actions = slices.Clone(row.Actions)
		for a, action := range row.Actions {
			row.Actions[a] = spell(d, action)
		}
		return row
	})
}

// refitEntries is refit for the entries of a CSV file. It leaves alone those that do not name their player.
func refitEntries(entries []entry, g *engine.Game) []entry {
	spell := actionSpellings()
	nameOf := func(e entry) decisionName { return decisionName{slices.Index(g.Players, e.player), e.decision} }
	return refit(g, entries, nameOf, func(e entry, d *engine.Decision) entry {
		e.decision = d.Name
		e.action = spell(d, e.action)
		return e
	})
}
