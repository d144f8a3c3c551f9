// Package fault tells mistakes in a user's input apart from failures of a run,
// so that the command line can give each its own exit status.
package fault

import (
	"errors"
	"fmt"
)

type input struct{ error }

func (e input) Unwrap() error { return e.error }

// Input marks err as caused by what the user gave. It keeps nil as nil.
func Input(err error) error {
	if err == nil {
		return nil
	}
	return input{err}
}

// Inputf is fmt.Errorf for a mistake in what the user gave.
func Inputf(format string, args ...any) error {
	return input{fmt.Errorf(format, args...)}
}

// IsInput reports whether err, or an error that it wraps, was marked by [Input].
func IsInput(err error) bool {
	return errors.As(err, new(input))
}
