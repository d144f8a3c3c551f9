package cli

import (
	"cmp"
	"errors"

	"github.com/nashlab/nashlab/internal/fault"
)

// flagNames gives the flag that sets each option which an error of the library can name.
var flagNames = map[fault.Option]string{
	"All":          "--all",
	"Cells":        "--cells",
	"Dir":          "--out",
	"Encoding":     "--encoding",
	"Labels":       "--labels",
	"MaxMemory":    "--max-memory",
	"MaxMoves":     "--max-moves",
	"MaxStates":    "--max-states",
	"Pure":         "--pure",
	"SaveStrategy": "--save",
}

// withFlags returns an error's message, with flags in place of the library's options.
func withFlags(err error) string {
	return fault.Reword(err, func(option fault.Option) string { return cmp.Or(flagNames[option], option.String()) })
}

// interruptedError is a command's own account of where Ctrl-C stopped it, such as "interrupted; the jobs go on".
type interruptedError struct{ account string }

func (e interruptedError) Error() string { return e.account }

// interruption returns what to say after Ctrl-C.
func interruption(err error) string {
	if stopped, ok := errors.AsType[interruptedError](err); ok {
		return stopped.account
	}
	return "interrupted"
}
