package sheet

import (
	"context"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
)

// matrix is the layout with a row for each action of the first player, and a column for each of the second's.
type matrix struct {
	*reader
	labelled string // Options.Labels, or "both" once the table has shown that its labels are numbers

	header      *Row  // nil if the columns have no labels
	body        []Row // one for each of the first player's actions
	labelColumn int   // negative if the rows have no labels
	from, to    int   // the columns of payoffs
	headerShift int   // 1 if the header has no cell above the labels of the rows, and so stands a column to the left

	emptyCorner bool // a row and a column of summaries meet in an empty cell
}

func findMatrix(r *reader) (layout, error) {
	m, err := newMatrix(r)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// newMatrix finds the payoffs and their labels among titles and notes.
func newMatrix(r *reader) (*matrix, error) {
	m := &matrix{reader: r, labelled: r.options.Labels}
	if err := m.findRows(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(m.body, Row.hasPayoff) {
		return nil, errNoPayoffs
	}
	m.dropIndex()
	if err := m.findColumns(); err != nil {
		return nil, err
	}
	if err := m.dropRemarks(); err != nil {
		return nil, err
	}
	if err := m.checkLabels(); err != nil {
		return nil, err
	}
	m.warnOfOtherLayouts()
	m.fillCorner()
	if err := m.checkFull(); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *matrix) hasHeader() bool    { return m.header != nil }
func (m *matrix) hasRowLabels() bool { return m.labelColumn >= 0 }
func (m *matrix) width() int         { return m.to - m.from }

// place names the first payoff in a message.
func (m *matrix) place() string { return m.body[0].place(m.from) }

// labels returns the names of both players' actions, or nil where the table has none.
func (m *matrix) labels() (rows, cols []string) {
	if m.hasRowLabels() {
		for _, row := range m.body {
			rows = append(rows, label(row.At(m.labelColumn)))
		}
	}
	if m.hasHeader() {
		for c := m.from; c < m.to; c++ {
			cols = append(cols, label(m.header.At(c-m.headerShift)))
		}
	}
	return rows, cols
}

func (m *matrix) payoffCells() block {
	return block{
		rows:                m.body,
		from:                m.from,
		to:                  m.to,
		firstRowMayLabel:    !m.hasHeader(),
		firstColumnMayLabel: !m.hasRowLabels(),
	}
}

func (m *matrix) review(p payoffs) (payoffs, error) {
	if err := m.checkRepeatedLabels(p); err != nil {
		return payoffs{}, err
	}
	p, err := m.dropSummaries(p)
	if err != nil {
		return payoffs{}, err
	}
	m.warnOfStrayRows(p)
	rows, cols := m.labels()
	return m.settleSecondPlayer(p, rows, cols)
}

func (m *matrix) compile(ctx context.Context, p payoffs) (*games.Game, error) {
	rows, cols := m.labels()
	if m.options.Cells == cellsSymmetric && rows == nil {
		rows = cols
	}
	if m.options.Cells == cellsSymmetric && cols == nil {
		cols = rows
	}
	table := games.Table{Rows: rows, Columns: cols, First: p[0], Second: p[1]}
	game, err := games.NewTable(ctx, table, m.options.Options)
	if err == nil && len(m.options.Players) == 0 {
		engine.Unwrap(game).DisplayNames = m.cornerNames()
	}
	return game, err
}

// cornerNames returns the players that the corner names, or nil.
func (m *matrix) cornerNames() []string {
	if !m.hasHeader() || m.headerShift != 0 {
		return nil
	}
	return cornerNames(m.header.At(m.labelColumn))
}
