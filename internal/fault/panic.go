package fault

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// Catch, when deferred, turns a panic into a one-line error that says what panicked and where.
func Catch(what string, err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	*err = fmt.Errorf("%s panicked%s: %v", what, panicSite(), cause)
}

func panicSite() string {
	callers := make([]uintptr, 32)
	const skip = 3 // runtime.Callers, panicSite and Catch
	frames := runtime.CallersFrames(callers[:runtime.Callers(skip, callers)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.HasPrefix(strings.TrimPrefix(frame.Function, "internal/"), "runtime") {
			return fmt.Sprintf(" at %s:%d", path.Base(frame.File), frame.Line)
		}
	}
	return ""
}
