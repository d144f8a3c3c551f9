package sheet

import (
	"slices"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

// Options settle what a table leaves open, and limit its size. An empty one is worked out from the table.
type Options struct {
	games.Options
	Cells  string // one of cellChoices
	Labels string // one of labelChoices
}

// The options, as errors name them.
const (
	cellsOption  = fault.Option("Cells")
	labelsOption = fault.Option("Labels")
)

// The values of Options.Cells.
const (
	cellsPairs        = "pairs"
	cellsNumbers      = "numbers"
	cellsDecimalPoint = "decimal-point"
	cellsDecimalComma = "decimal-comma"
)

// The values of Options.Labels.
const (
	labelsBoth    = "both"
	labelsRows    = "rows"
	labelsColumns = "columns"
	labelsNone    = "none"
)

var (
	cellChoices  = []string{cellsPairs, cellsNumbers, cellsDecimalPoint, cellsDecimalComma}
	labelChoices = []string{labelsBoth, labelsRows, labelsColumns, labelsNone}
)

// normalize puts the options into lower case, and refuses an unknown value.
func (o *Options) normalize() error {
	o.Cells = strings.ToLower(o.Cells)
	o.Labels = strings.ToLower(o.Labels)
	if err := checkChoice(cellsOption, o.Cells, cellChoices); err != nil {
		return err
	}
	return checkChoice(labelsOption, o.Labels, labelChoices)
}

func checkChoice(option fault.Option, value string, choices []string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	advice := "choose from " + strings.Join(choices, ", ")
	if near := parse.Suggest(value, choices); near != "" {
		advice = "did you mean " + parse.Quote(near) + "?"
	}
	return fault.Inputf("unknown %s value %s; %s", option, parse.Quote(value), advice)
}
