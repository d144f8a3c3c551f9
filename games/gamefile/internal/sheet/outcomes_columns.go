package sheet

import (
	"regexp"
	"slices"
	"strings"
)

var (
	payoffHeading = regexp.MustCompile(`(?i)pay-?off|payout|utilit|profit|reward|auszahlung|nutzen|收益|支付|效用|利得|` +
		`(^|[^\pL])(gains?|score|u|pi|π)([^\pL]|$)`)
	actionWords  = regexp.MustCompile(`(?i)(['’]s)?[ _](action|strategy|move|choice)$|^(action|strategy|move|choice)[ _](of )?`)
	headingWords = regexp.MustCompile(`\p{Han}|[^\PL\p{Han}]+|\d+`)
)

// maxWordColumns bounds the search for actions right of the payoffs. No list has the 2^64 lines of more players.
const maxWordColumns = 64

// findColumns sets the columns of actions and of payoffs, and reports whether they fit two or more players.
func (o *outcomeList) findColumns() bool {
	left, _, to := extent(o.body)
	if o.startsWithIndex(left) {
		left++
	}
	if o.header != nil {
		// Columns of words right of the numbers are actions if the headings call for them, and otherwise remarks.
		for end := to; end <= min(len(o.header.Cells), to+maxWordColumns) && !o.headed; end++ {
			o.headed = !isPayoffHeading(o.heading(end)) && o.divideByHeadings(o.usedColumns(left, end))
		}
	}
	if !o.headed && !o.divideByPlace(o.usedColumns(left, to)) {
		return false
	}
	to = 1 + slices.Max(slices.Concat(o.actionColumns, o.payoffColumns))
	o.matchPayoffsToPlayers()
	if slices.ContainsFunc(o.body, func(r Row) bool { return len(r.Cells) > to }) {
		o.warn("the text from column %d on has no payoffs, and is left out", to+1)
	}
	return true
}

// usedColumns returns the columns in [from, to) that have a heading or a cell.
func (o *outcomeList) usedColumns(from, to int) []int {
	return slices.DeleteFunc(span(from, to), func(c int) bool {
		return o.heading(c) == "" && !slices.ContainsFunc(o.body, func(r Row) bool { return r.At(c) != "" })
	})
}

// startsWithIndex reports whether column c only numbers the lines.
func (o *outcomeList) startsWithIndex(c int) bool {
	return len(o.body) > 2 && isIndex(column(o.body, c)) && !isPayoffHeading(o.heading(c)) && o.header != nil
}

func (o *outcomeList) heading(c int) string {
	if o.header == nil {
		return ""
	}
	return label(o.header.At(c))
}

// isPayoffHeading reports whether a heading speaks of payoffs. A lone U is more often the action Up.
func isPayoffHeading(heading string) bool {
	return payoffHeading.MatchString(heading) && !strings.EqualFold(heading, "u")
}

// divideByHeadings takes the columns whose headings speak of payoffs for payoffs, wherever they stand.
func (o *outcomeList) divideByHeadings(columns []int) bool {
	var actions, payoffs []int
	for _, c := range columns {
		switch heading := o.heading(c); {
		case heading == "":
			return false
		case isPayoffHeading(heading):
			payoffs = append(payoffs, c)
		default:
			actions = append(actions, c)
		}
	}
	return o.setColumns(actions, payoffs)
}

// divideByPlace takes the right half of the columns for payoffs, or the last of three.
func (o *outcomeList) divideByPlace(columns []int) bool {
	half := (len(columns) + 1) / 2
	return o.setColumns(columns[:half], columns[half:])
}

func (o *outcomeList) setColumns(actions, payoffs []int) (fits bool) {
	o.actionColumns = actions
	o.payoffColumns = payoffs
	if len(actions) == 2 && len(payoffs) == 1 {
		return true
	}
	// Only a header or the options make a list of so few lines that some player can have no choice.
	hasEnoughLines := len(o.body)>>(max(len(actions), 1)-1) > 0
	isDeclared := o.options.Layout == layoutOutcomes || len(payoffs) > 0 && isPayoffHeading(o.heading(payoffs[0]))
	return len(actions) >= 2 && len(actions) == len(payoffs) && (hasEnoughLines || isDeclared)
}

// matchPayoffsToPlayers puts the columns of payoffs into the players' order, if their headings name each player.
func (o *outcomeList) matchPayoffsToPlayers() {
	var matched []int
	for _, name := range o.playerNames() {
		words := wordsOf(name)
		if n := len(words); n > 0 && isDigits(words[n-1]) { // "Player 1" goes with "payoff 1"
			words = words[n-1:]
		}
		naming := slices.DeleteFunc(slices.Clone(o.payoffColumns), func(c int) bool {
			heading := wordsOf(o.heading(c))
			return !all(words, func(word string) bool { return slices.Contains(heading, word) })
		})
		if len(naming) != 1 || slices.Contains(matched, naming[0]) {
			return
		}
		matched = append(matched, naming[0])
	}
	o.payoffColumns = matched
}

func wordsOf(heading string) []string {
	return headingWords.FindAllString(strings.ToLower(heading), -1)
}

// playerNames returns the headings of the actions, less a word such as "action". A name may be empty.
func (o *outcomeList) playerNames() []string {
	names := make([]string, len(o.actionColumns))
	for p, c := range o.actionColumns {
		names[p] = actionWords.ReplaceAllString(o.heading(c), "")
		if isDigits(names[p]) {
			names[p] = "Player " + names[p]
		}
	}
	return names
}
