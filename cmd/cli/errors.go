package cli

import (
	"cmp"

	"github.com/nashlab/nashlab/internal/fault"
)

// flagNames gives the flag that sets each option which an error of the library can name.
var flagNames = map[fault.Option]string{
	"All":       "--all",
	"Cells":     "--cells",
	"Dir":       "--out",
	"Encoding":  "--encoding",
	"Labels":    "--labels",
	"MaxMemory": "--max-memory",
	"MaxMoves":  "--max-moves",
	"MaxStates": "--max-states",
	"Pure":      "--pure",
}

// withFlags returns an error's message, with flags in place of the library's options.
func withFlags(err error) string {
	return fault.Reword(err, func(option fault.Option) string { return cmp.Or(flagNames[option], option.String()) })
}
