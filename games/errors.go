package games

import "github.com/nashlab/nashlab/internal/fault"

// InputError is the type of every error in nashlab that the caller's input causes: mistaken rules, files,
// parameters or options, and work past a limit. Find it with errors.As. Any other error is a failure of the run,
// or the error of a cancelled context.
//
// Its method Options() []string returns the fields of an Options struct that the message suggests changing,
// such as "MaxMemory".
type InputError = fault.InputError
